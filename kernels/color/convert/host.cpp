#include <algorithm>
#include <memory>

#include "common/exec/stage.hpp"
#include "kernels/color/convert/packing_simd.hpp"

HIPCV_SIMD_BEGIN(convert)

/// The two rows that share a row of chroma. For a loop that takes one row at a time, both are the same row.
struct RowPair {
  std::array<Row, 2> in;
  std::array<Row, 2> out;
};

// Arithmetic is on 16-bit lanes of (sample - 128) * 256, so that one rounding multiply is a MixRow::term().
// A vector of bytes gives two such vectors, its even and its odd pixels, with no shuffle.

HWY_INLINE I16 even_samples(U8 bytes) {
  return hn::ShiftLeft<8>(hn::BitCast(kI16, bytes ^ hn::Set(kU8, 0x80)));
}
HWY_INLINE I16 odd_samples(U8 bytes) {
  return hn::BitCast(kI16, bytes ^ hn::Set(kU8, 0x80)) & hn::Set(kI16, -256);
}

struct VectorMixRow {
  std::array<I16, 3> factors;
  I16 offset;

  HWY_INLINE explicit VectorMixRow(const MixRow& row)
      : factors{set(row.factors[0]), set(row.factors[1]), set(row.factors[2])}, offset(set(row.offset)) {}

  HWY_INLINE I16 term(int component, I16 samples) const {
    return hn::MulFixedPoint15(samples, factors[component]);
  }

  /// Only this last sum can overflow, and then the result is clipped anyway.
  static HWY_INLINE I16 finish(I16 first, I16 rest) {
    return hn::ShiftRight<kSumBits>(hn::SaturatedAdd(first, rest));
  }

  HWY_INLINE I16 operator()(I16 a, I16 b, I16 c) const {
    return finish(term(0, a), term(1, b) + term(2, c) + offset);
  }

  HWY_INLINE U8 operator()(const FullPixels& v) const {
    return narrow_alternating((*this)(even_samples(v[0]), even_samples(v[1]), even_samples(v[2])),
                              (*this)(odd_samples(v[0]), odd_samples(v[1]), odd_samples(v[2])));
  }

 private:
  static HWY_INLINE I16 set(int value) { return hn::Set(kI16, static_cast<std::int16_t>(value)); }
};

using VectorMix = std::array<VectorMixRow, 3>;

template <bool Mixes>
HWY_INLINE void full_to_full(const Recipe& recipe, const VectorMix& mix, const RowPair& rows, int x) {
  FullPixels v = read_full(recipe.in, rows.in[0], x);
  if (!recipe.keeps_alpha) v[kAlpha] = hn::Set(kU8, 255);
  if constexpr (Mixes) {
    if (recipe.out.packing == Packing::gray) {
      v[0] = mix[0](v);
    } else {
      v = {mix[0](v), mix[1](v), mix[2](v), v[kAlpha]};
    }
  }
  write_full(recipe.out, v, rows.out[0], x);
}

template <bool Mixes>
HWY_INLINE void subsampled_to_full(const Recipe& recipe, const VectorMix& mix, const RowPair& rows, int x) {
  auto in = read_subsampled(recipe.in, rows.in[0], x);
  FullPixels v{in.luma, in.chroma, in.chroma, hn::Set(kU8, 255)};
  if constexpr (Mixes) {
    const I16 even = mix[0].term(0, even_samples(in.luma));
    const I16 odd = mix[0].term(0, odd_samples(in.luma));
    const auto with_luma = [&](I16 rest) HIPCV_INLINE {
      return narrow_alternating(VectorMixRow::finish(even, rest), VectorMixRow::finish(odd, rest));
    };
    const I16 u = even_samples(in.chroma);
    const I16 w = odd_samples(in.chroma);
    v[0] = with_luma(mix[0].term(2, w) + mix[0].offset);
    if (recipe.out.packing != Packing::gray) {
      v[1] = with_luma(mix[1].term(1, u) + mix[1].term(2, w) + mix[1].offset);
      v[2] = with_luma(mix[2].term(1, u) + mix[2].offset);
    }
  } else {
    v[1] = hn::TableLookupBytes(in.chroma, table<std::uint8_t, [](int i) { return i % 16 & ~1; }>());
    v[2] = hn::TableLookupBytes(in.chroma, table<std::uint8_t, [](int i) { return i % 16 | 1; }>());
  }
  write_full(recipe.out, v, rows.out[0], x);
}

/// A fast path for the commonest case of subsampled_to_full(): 4:2:0 to packed RGB. Both rows share the
/// chroma terms of each sum.
template <Packing To>
HWY_INLINE void packed_from_420(const Recipe& recipe, const VectorMix& mix, const RowPair& rows, int x) {
  const U8 chroma = read_chroma(recipe.in, rows.in[0], x);
  const I16 u = even_samples(chroma);
  const I16 w = odd_samples(chroma);
  std::array rests{mix[0].term(2, w) + mix[0].offset, mix[1].term(1, u) + mix[1].term(2, w) + mix[1].offset,
                   mix[2].term(1, u) + mix[2].offset};
  if (recipe.out.reversed) std::swap(rests[0], rests[2]);
  const Side out{.packing = To, .chroma = {}, .color_last = recipe.out.color_last};
  unrolled<2>([&](auto r) HIPCV_INLINE {
    const U8 luma = read(rows.in[r][0], x)[0];
    const I16 even = mix[0].term(0, even_samples(luma));
    const I16 odd = mix[0].term(0, odd_samples(luma));
    const auto channel = [&](int c) HIPCV_INLINE {
      return narrow_alternating(VectorMixRow::finish(even, rests[c]), VectorMixRow::finish(odd, rests[c]));
    };
    write_full(out, {channel(0), channel(1), channel(2), hn::Set(kU8, 255)}, rows.out[r], x);
  });
}

template <bool Mixes>
HWY_INLINE void full_to_subsampled(const Recipe& recipe, const VectorMix& mix, const RowPair& rows, int x) {
  FullPixels upper = read_full(recipe.in, rows.in[0], x);
  auto sums = array_of<3>([&](auto c) HIPCV_INLINE { return add_byte_pairs(upper[c]); });
  const U8 luma = Mixes ? mix[0](upper) : upper[0];
  if (recipe.out.chroma.shift_y != 0) {
    FullPixels lower = read_full(recipe.in, rows.in[1], x);
    write(rows.out[1][0], x, Mixes ? mix[0](lower) : lower[0]);
    unrolled<3>([&](auto c) HIPCV_INLINE { sums[c] = sums[c] + add_byte_pairs(lower[c]); });
  } else {
    unrolled<3>([&](auto c) HIPCV_INLINE { sums[c] = sums[c] + sums[c]; });
  }
  const auto centered = [&](int c)
                            HIPCV_INLINE { return hn::ShiftLeft<6>(sums[c] - hn::Set(kI16, 4 * 128)); };
  const auto chroma = [&](int c) HIPCV_INLINE {
    return Mixes ? mix[c](centered(0), centered(1), centered(2))
                 : hn::ShiftRight<2>(sums[c] + hn::Set(kI16, 2));
  };
  write_subsampled(recipe.out, {luma, narrow_alternating(chroma(1), chroma(2))}, rows.out[0], x);
}

/// A fast path for the commonest case of full_to_subsampled(): packed RGB to 4:2:0.
template <int Size>
HWY_INLINE void packed_to_420(const Recipe& recipe, const VectorMix& mix, const RowPair& rows, int x) {
  const PackedReader<Size> reader(recipe.in);
  const U8 zero = hn::Zero(kU8);
  std::array<I16, 4> sums;  // The chroma sums: two vectors for each half of the pixels
  unrolled<2>([&](auto r) HIPCV_INLINE {
    const std::uint8_t* pixels = rows.in[r][0] + Size * x;
    prefetch<Size * kVectorBytes>(pixels);
    auto luma = array_of<2>([&](auto half) HIPCV_INLINE {
      auto v = reader.template read<half>(pixels);
      unrolled<2>([&](auto i) HIPCV_INLINE {
        const I16 pairs = add_signed_byte_pairs(v[i], 64);
        sums[2 * half + i] = r == 0 ? pairs : sums[2 * half + i] + pairs;
      });
      return mix[0](hn::BitCast(kI16, hn::InterleaveLower(kU8, zero, v[0])),
                    hn::BitCast(kI16, hn::InterleaveUpper(kU8, zero, v[0])),
                    hn::BitCast(kI16, hn::InterleaveLower(kU8, zero, v[1])));
    });
    write(rows.out[r][0], x, PackedReader<Size>::to_row_order(narrow_blocks(luma[0], luma[1])));
  });
  const hn::ScalableTag<std::uint64_t> d;
  auto runs = cast_each(d, sums);
  const I16 red = hn::BitCast(kI16, hn::InterleaveLower(d, runs[0], runs[2]));
  const I16 green = hn::BitCast(kI16, hn::InterleaveUpper(d, runs[0], runs[2]));
  const I16 blue = hn::BitCast(kI16, hn::InterleaveLower(d, runs[1], runs[3]));
  write_chroma(recipe.out,
               PackedReader<Size>::to_row_order(
                   narrow_alternating(mix[1](red, green, blue), mix[2](red, green, blue))),
               rows.out[0], x);
}

HWY_INLINE void subsampled_to_subsampled(const Recipe& recipe, const VectorMix& /*mix*/, const RowPair& rows,
                                         int x) {
  SubsampledPixels v = read_subsampled(recipe.in, rows.in[0], x);
  if (recipe.out.chroma.shift_y != 0) {
    auto lower = read_subsampled(recipe.in, rows.in[1], x);
    write(rows.out[1][0], x, lower.luma);
    v.chroma = hn::AverageRound(v.chroma, lower.chroma);
  }
  write_subsampled(recipe.out, v, rows.out[0], x);
}

/// Between planar and semi-planar formats, luma is only copied, which memcpy() does faster.
void change_chroma(const Recipe& shared_recipe, const RowPair& shared_rows, int begin, int end) {
  const Recipe recipe = shared_recipe;
  const RowPair rows = shared_rows;
  for (int r = 0; r <= recipe.out.chroma.shift_y; ++r) {
    std::memcpy(rows.out[r][0] + begin, rows.in[r][0] + begin, end - begin);
  }
  const bool averages = recipe.out.chroma.shift_y > recipe.in.chroma.shift_y;
  for (int x = begin; x < end; x += kVectorBytes) {
    U8 chroma = read_chroma(recipe.in, rows.in[0], x);
    if (averages) chroma = hn::AverageRound(chroma, read_chroma(recipe.in, rows.in[1], x));
    write_chroma(recipe.out, chroma, rows.out[0], x);
  }
}

/// Converts whole vectors, from pixel `begin` to `end`. It copies its arguments, so stores cannot alias them.
template <auto Step>
void convert_vectors(const Recipe& shared_recipe, const RowPair& shared_rows, int begin, int end) {
  const Recipe recipe = shared_recipe;
  const RowPair rows = shared_rows;
  const VectorMix mix{VectorMixRow(recipe.mix[0]), VectorMixRow(recipe.mix[1]), VectorMixRow(recipe.mix[2])};
  for (int x = begin; x < end; x += kVectorBytes) Step(recipe, mix, rows, x);
}

bool is_packed_from_420(const Recipe& recipe) {
  return recipe.mixes && recipe.in.chroma == Subsampling{1, 1} &&
         (recipe.out.packing == Packing::packed3 || recipe.out.packing == Packing::packed4);
}

auto choose_loop(const Recipe& recipe) {
  if (is_packed_from_420(recipe)) {
    return recipe.out.packing == Packing::packed3 ? convert_vectors<packed_from_420<Packing::packed3>>
                                                  : convert_vectors<packed_from_420<Packing::packed4>>;
  }
  if (recipe.in.chroma.shift_x != 0) {
    const bool is_packed =
        recipe.in.packing == Packing::packed422 || recipe.out.packing == Packing::packed422;
    if (recipe.out.chroma.shift_x != 0) {
      return is_packed ? convert_vectors<subsampled_to_subsampled> : change_chroma;
    }
    return recipe.mixes ? convert_vectors<subsampled_to_full<true>>
                        : convert_vectors<subsampled_to_full<false>>;
  }
  if (recipe.mixes && recipe.out.chroma.shift_y != 0) {
    if (recipe.in.packing == Packing::packed3) return convert_vectors<packed_to_420<3>>;
    if (recipe.in.packing == Packing::packed4) return convert_vectors<packed_to_420<4>>;
  }
  if (recipe.out.chroma.shift_x != 0) {
    return recipe.mixes ? convert_vectors<full_to_subsampled<true>>
                        : convert_vectors<full_to_subsampled<false>>;
  }
  return recipe.mixes ? convert_vectors<full_to_full<true>> : convert_vectors<full_to_full<false>>;
}

/// A padded copy of the last pixels of a row, in which a whole vector may be read and written.
class PaddedTail {
 public:
  PaddedTail(const FormatInfo& format, int x, int pixels) : format_(format), x_(x), pixels_(pixels) {}

  Row row() {
    const auto& c = format_.components;
    return {planes_[c[0].plane].data(), planes_[c[1].plane].data(), planes_[c[2].plane].data()};
  }

  /// Copies the tail in. An odd last pixel is duplicated, so that averaging the last pair gives that pixel.
  void fill_from(const Row& from) {
    for_each_plane(
        3, [&](int c, std::uint8_t* own, int start, int bytes) { std::memcpy(own, from[c] + start, bytes); });
    for (int c = 0; c < format_.colors() && pixels_ % 2 != 0; ++c) {
      const auto [plane, offset, step] = format_.components[c];
      if (format_.subsampling(c).shift_x == 0) {
        planes_[plane][offset + pixels_ * step] = planes_[plane][offset + (pixels_ - 1) * step];
      }
    }
  }

  /// Copies the tail out, but only the planes whose shaping_component() is below `components`.
  void copy_to(const Row& to, int components) {
    for_each_plane(components, [&](int c, std::uint8_t* own, int start, int bytes) {
      std::memcpy(to[c] + start, own, bytes);
    });
  }

 private:
  template <class Visit>
  void for_each_plane(int components, const Visit& visit) {
    for (int c = 0; c < std::min(components, format_.colors()); ++c) {
      const auto [plane, offset, step] = format_.components[c];
      const int shift = format_.subsampling(c).shift_x;
      if (format_.shaping_component(plane) == c) {
        visit(c, planes_[plane].data(), (x_ >> shift) * step, subsampled(pixels_, shift) * step);
      }
    }
  }

  const FormatInfo& format_;
  int x_;
  int pixels_;
  alignas(kVectorBytes) std::array<std::array<std::uint8_t, 4 * kVectorBytes>, kMaxPlanes> planes_{};
};

class Converter final : public Stage {
 public:
  /// `in` is the layout of the input as it was planned. The recipe has the size and subsampling to work with.
  Converter(const Recipe& recipe, const Layout& in, const Layout& out)
      : Stage(
            {.cost = 0.5 + 0.5 * static_cast<double>(dense_bytes(in)) / static_cast<double>(dense_bytes(out)),
             .row_multiple = 2,
             .layout = out}),
        recipe_(recipe),
        in_(in),
        out_(out),
        from_(without_alpha_plane(in).info()),
        loop_(choose_loop(recipe)) {
    from_.chroma = recipe.in.chroma;
  }

  std::optional<Narrowed> narrowed(const SampleMap& wanted) const override {
    Recipe recipe = recipe_;
    std::optional<SampleMap> input = narrow_recipe(recipe, wanted, in_, out_);
    if (!input) return std::nullopt;
    return Narrowed{std::make_shared<Converter>(recipe, in_, out_), std::move(*input)};
  }

  std::optional<DeviceStep> on_device() const override {
    const auto plan = [this](gpu::Stream& stream, const DeviceTables& tables) {
      return device_kernel(recipe_, tables, stream);
    };
    DeviceStep step{.plan = plan, .takes_tables = !out_.info().is_subsampled()};
    if (from_.family == Family::yuv && from_.is_planewise() && out_.info().family == Family::rgb &&
        out_.info().planes() == 1) {
      step.plan_gathering = [this](const SampleMap& map, gpu::Stream& stream, const DeviceTables& tables) {
        return gathering_kernel(recipe_, map, tables, stream);
      };
    }
    return step;
  }

 private:
  static Row row_of(const Side& side, const Frame& frame, int y) {
    const int chroma_y = y >> side.chroma.shift_y;
    return {frame[side.planes[0]].row(y), frame[side.planes[1]].row(chroma_y),
            frame[side.planes[2]].row(chroma_y)};
  }

  void fill(const Band& band) const noexcept override {
    const auto [width, height] = recipe_.size;
    const FormatInfo& to = out_.info();
    const int whole = width - width % kVectorBytes;
    // The last vector can overlap pixels that are done, unless that would split a chroma pair.
    const bool overlaps = whole > 0 && (width % 2 == 0 || !(from_.is_subsampled() || to.is_subsampled()));
    const int second = is_packed_from_420(recipe_) ? 1 : recipe_.out.chroma.shift_y;
    std::array in_tails{PaddedTail(from_, whole, width - whole), PaddedTail(from_, whole, width - whole)};
    std::array out_tails{PaddedTail(to, whole, width - whole), PaddedTail(to, whole, width - whole)};
    const RowPair tails{{in_tails[0].row(), in_tails[second].row()},
                        {out_tails[0].row(), out_tails[second].row()}};

    for (int y = band.rows.begin; y < band.rows.end; y += 1 + second) {
      const int lower = std::min(y + second, height - 1);
      const RowPair rows{{row_of(recipe_.in, band.in, y), row_of(recipe_.in, band.in, lower)},
                         {row_of(recipe_.out, band.out, y), row_of(recipe_.out, band.out, lower)}};
      if (whole == width || overlaps) {
        loop_(recipe_, rows, 0, whole);
        if (whole != width) loop_(recipe_, rows, width - kVectorBytes, width);
        continue;
      }
      // Copying the tail early and reading it late avoids a store-forwarding stall.
      for (int r = 0; r <= second; ++r) in_tails[r].fill_from(rows.in[r]);
      loop_(recipe_, rows, 0, whole);
      loop_(recipe_, tails, 0, kVectorBytes);
      for (int r = 0; r <= second; ++r) {
        out_tails[r].copy_to(rows.out[r], r == 0 || !to.is_subsampled() ? 3 : 1);
      }
    }
  }

  Recipe recipe_;
  Layout in_;
  Layout out_;
  FormatInfo from_;
  void (*loop_)(const Recipe&, const RowPair&, int, int);
};

OwnedStage host_stage(const Recipe& recipe, const Layout& in, const Layout& out) {
  return std::make_unique<Converter>(recipe, in, out);
}

HIPCV_SIMD_END
HIPCV_SIMD_EXPORT(convert, host_stage)
