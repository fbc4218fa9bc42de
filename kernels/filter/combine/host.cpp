#include "common/simd/samples.hpp"
#include "kernels/filter/combine/combine.hpp"

HIPCV_SIMD_BEGIN(combine)

template <class T>
class HostCombiner final : public Stage {
 public:
  HostCombiner(const Recipe& recipe, const PlaneSpec& plane)
      : Stage({.cost = 1.5, .in_place = true, .can_skip_rows = true}), recipe_(recipe), plane_(plane) {}

  void fill(const Band& band) const noexcept override {
    const Planes planes{band.in[0], band.in[1], band.out[0], band.rows};
    switch (recipe_.operation) {
      case Operation::difference:
      case Operation::sum:
      case Operation::distance: return arithmetic(planes);
      case Operation::product:
      case Operation::magnitude: return quadratic(planes);
      case Operation::unsharp: return unsharp(planes);
      case Operation::choice: return planes.b.height != 0 ? choice(planes) : fixed_choice(planes);
      default: return selection(planes);
    }
  }

 private:
  static constexpr hn::ScalableTag<T> kD{};
  using V = hn::Vec<hn::ScalableTag<T>>;

  struct Planes {
    View a, b, out;
    Rows rows;
  };

  HWY_INLINE V stored(int value) const {
    return hn::Set(kD, static_cast<T>(clamped(value, 0, plane_.max_value) << plane_.low_padding));
  }

  template <bool HasB = true, class Combine>
  HWY_INLINE void apply(const Planes& planes, const Combine& combine) const {
    const bool keeps_some = plane_.kept_bits() != 0;
    const U8 kept = repeat_word(plane_.kept_bits());
    const V significant = hn::Set(kD, static_cast<T>(0xffff << plane_.low_padding));
    const auto values = [&](U8 bytes) HIPCV_INLINE {
      return sizeof(T) == 1 ? hn::BitCast(kD, bytes) : hn::BitCast(kD, bytes) & significant;
    };
    for (int y = planes.rows.begin; y < planes.rows.end; ++y) {
      const std::uint8_t* a = planes.a.row(y);
      const std::uint8_t* b = HasB ? planes.b.row(y) : a;
      std::uint8_t* out = planes.out.row(y);
      for_each_vector<kVectorBytes>(planes.out.row_bytes(), [&](int x, auto extent) HIPCV_INLINE {
        prefetch(a + x);
        if (HasB) prefetch(b + x);
        prefetch(out + x);
        const U8 first = load(kU8, a + x, extent);
        const U8 second = load(kU8, b + x, extent);
        const U8 result = hn::BitCast(kU8, combine(values(first), values(second)));
        store(keeps_some ? select_bits(kept, first, result) : result, out + x, extent);
      });
    }
  }

  void arithmetic(const Planes& planes) const {
    const V black = stored(plane_.black);
    const V white = stored(plane_.white);
    const V zero = stored(plane_.black + recipe_.zero_above_black);
    // Returns start + more - less, clamped. One of the two differences is 0, so saturation loses nothing.
    const auto moved = [&](V start, V more, V less) HIPCV_INLINE {
      const V exact = hn::SaturatedSub(hn::SaturatedAdd(start, hn::SaturatedSub(more, less)),
                                       hn::SaturatedSub(less, more));
      return hn::Min(hn::Max(exact, black), white);
    };
    if (recipe_.operation == Operation::difference) {
      apply(planes, [&](V a, V b) HIPCV_INLINE { return moved(zero, a, b); });
    } else if (recipe_.operation == Operation::sum) {
      apply(planes, [&](V a, V b) HIPCV_INLINE { return moved(a, b, zero); });
    } else {
      apply(planes, [&](V a, V b) HIPCV_INLINE {
        return hn::Min(hn::SaturatedAdd(zero, absolute_difference(a, b)), white);
      });
    }
  }

  void quadratic(const Planes& planes) const {
    const int padding = plane_.low_padding;
    const V zero = stored(plane_.black + recipe_.zero_above_black);
    const F32 room = hn::Set(kF32, plane_.white - plane_.black - recipe_.zero_above_black);
    const F32 amount = hn::Set(kF32, recipe_.amount);
    const bool is_product = recipe_.operation == Operation::product;
    apply(planes, [&](V a, V b) HIPCV_INLINE {
      auto results = array_of<kWidening<T>>([&](auto i) HIPCV_INLINE {
        const F32 x = to_floats(word_part<T, i>(hn::BitCast(kU8, hn::SaturatedSub(a, zero)), padding));
        const F32 y = to_floats(word_part<T, i>(hn::BitCast(kU8, hn::SaturatedSub(b, zero)), padding));
        return round_within(is_product ? x * y * amount : hn::Sqrt(x * x + y * y), hn::Zero(kF32), room);
      });
      return zero + hn::BitCast(kD, join_word_parts<T>(results, padding));
    });
  }

  /// Min, max and the bitwise operations are memory-bound, so one loop serves them all.
  void selection(const Planes& planes) const {
    const Operation operation = recipe_.operation;
    apply(planes, [&](V a, V b) HIPCV_INLINE {
      if (operation == Operation::least) return hn::Min(a, b);
      if (operation == Operation::greatest) return hn::Max(a, b);
      return operation == Operation::bits_and ? a & b : operation == Operation::bits_or ? a | b : a ^ b;
    });
  }

  void unsharp(const Planes& planes) const {
    const int padding = plane_.low_padding;
    const F32 amount = hn::Set(kF32, recipe_.amount);
    const F32 black = hn::Set(kF32, plane_.black);
    const F32 white = hn::Set(kF32, plane_.white);
    const V least = stored(recipe_.least);
    apply(planes, [&](V a, V b) HIPCV_INLINE {
      auto sharp = array_of<kWidening<T>>([&](auto i) HIPCV_INLINE {
        const F32 value = to_floats(word_part<T, i>(hn::BitCast(kU8, a), padding));
        const F32 blurred = to_floats(word_part<T, i>(hn::BitCast(kU8, b), padding));
        return round_within(value + amount * (value - blurred), black, white);
      });
      return hn::IfThenElse(absolute_difference(a, b) < least, a,
                            hn::BitCast(kD, join_word_parts<T>(sharp, padding)));
    });
  }

  /// Computes `choice` without a plane b, where each outcome is either the sample or a constant.
  void fixed_choice(const Planes& planes) const {
    const int limit = clamped(recipe_.bias, plane_.black, plane_.white);
    const auto constant = [&](const Outcome& outcome) HIPCV_INLINE { return stored(outcome.of(0, limit)); };
    const auto own = [](const Outcome& outcome) HIPCV_INLINE {
      return hn::Set(kD, static_cast<T>(outcome.kind == Outcome::Kind::sample ? -1 : 0));
    };
    const V bias = stored(recipe_.bias);
    if (recipe_.above.kind != Outcome::Kind::sample && recipe_.below.kind != Outcome::Kind::sample) {
      const V change = constant(recipe_.above) ^ constant(recipe_.below);
      const V otherwise = constant(recipe_.below);
      return apply<false>(planes, [&](V a, V /*b*/) HIPCV_INLINE {
        return otherwise ^ hn::IfThenElseZero(bias < a, change);
      });
    }
    std::array above{constant(recipe_.above), own(recipe_.above)};
    std::array below{constant(recipe_.below), own(recipe_.below)};
    apply<false>(planes, [&](V a, V /*b*/) HIPCV_INLINE {
      return hn::IfThenElse(bias < a, above[0] | (a & above[1]), below[0] | (a & below[1]));
    });
  }

  void choice(const Planes& planes) const {
    const V raise = stored(recipe_.bias);
    const V lower = stored(-recipe_.bias);
    const V black = stored(plane_.black);
    const V white = stored(plane_.white);
    // For each outcome: its constant, and masks for the sample and for the limit.
    auto parts = array_of<2>([&](auto i) HIPCV_INLINE {
      const Outcome& outcome = i == 0 ? recipe_.above : recipe_.below;
      const auto mask = [&](Outcome::Kind kind) HIPCV_INLINE {
        return hn::Set(kD, static_cast<T>(outcome.kind == kind ? -1 : 0));
      };
      return std::array{stored(outcome.value) & mask(Outcome::Kind::constant), mask(Outcome::Kind::sample),
                        mask(Outcome::Kind::limit)};
    });
    apply(planes, [&](V a, V b) HIPCV_INLINE {
      const V raised = hn::SaturatedAdd(b, raise);
      const V limit = hn::Min(hn::Max(hn::SaturatedSub(raised, lower), black), white);
      const auto outcome = [&](int i) HIPCV_INLINE {
        return parts[i][0] | (a & parts[i][1]) | (limit & parts[i][2]);
      };
      return hn::IfThenElse(hn::Or(raised < a, hn::SaturatedSub(raised, a) < lower), outcome(0), outcome(1));
    });
  }

  Recipe recipe_;
  PlaneSpec plane_;
};

OwnedStage host_stage(const Recipe& recipe, const PlaneSpec& plane) {
  if (plane.is_deep()) return std::make_unique<HostCombiner<std::uint16_t>>(recipe, plane);
  return std::make_unique<HostCombiner<std::uint8_t>>(recipe, plane);
}

HIPCV_SIMD_END
HIPCV_SIMD_EXPORT(combine, host_stage)
