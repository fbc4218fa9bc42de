#include "kernels/color/recolor/colors_simd.hpp"
#include "kernels/color/recolor/integer_simd.hpp"
#include "kernels/color/recolor/recipe.hpp"

HIPCV_SIMD_BEGIN(recolor)

constexpr int kSpan = 512;  ///< Groups to process at a time, so that their floats fit the L1 cache

/// A run of groups. A group is the pixels that share their second and third channels: one pixel, or with
/// subsampling two or four.
struct Groups {
  std::array<float*, 4> firsts{};
  float* second = nullptr;
  float* third = nullptr;
  int pixels = 1;  ///< Pixels in each group
  int count = 0;
};

template <Path Way, int Pixels>
void recolor_groups(const Recipe& shared_recipe, const Groups& shared_groups) {
  const Recipe recipe = shared_recipe;  // Local copies, which stores cannot alias
  const Groups groups = shared_groups;
  const auto finish = [&](F32 values, int c, float* to) HIPCV_INLINE {
    store(clamp_within(values, all(recipe.low[c]), all(recipe.high[c])), to);
  };
  const int pixels = Pixels != 0 ? Pixels : groups.pixels;
  for (int x = 0; x < groups.count; x += kLanes<float>) {
    const F32 second = load(kF32, groups.second + x);
    const F32 third = load(kF32, groups.third + x);
    std::array sums{hn::Zero(kF32), hn::Zero(kF32)};
    repeat<Pixels>(pixels, [&](int i) HIPCV_INLINE {
      Colors colors = recolored<Way>(recipe, {load(kF32, groups.firsts[i] + x), second, third});
      finish(colors[0], 0, groups.firsts[i] + x);
      unrolled<2>([&](auto c) HIPCV_INLINE { sums[c] = i == 0 ? colors[c + 1] : sums[c] + colors[c + 1]; });
    });
    if constexpr (Pixels != 1) {
      unrolled<2>([&](auto c) HIPCV_INLINE { sums[c] *= all(1.0F / static_cast<float>(pixels)); });
    }
    finish(sums[0], 1, groups.second + x);
    finish(sums[1], 2, groups.third + x);
  }
}

/// The functions that convert a run of one plane's groups to floats and back.
struct FloatConverter {
  void (*unpack)(const std::uint8_t*, int, int, FloatRows);
  void (*pack)(FloatRows, int, int, std::uint8_t*);

  static FloatConverter of(const View& group) {
    return for_pixel_kind(group, [](auto kind) HWY_ATTR {
      return FloatConverter{unpack_pixels<decltype(kind)>, pack_pixels<decltype(kind)>};
    });
  }
};

constexpr int kOthers = 4;

struct Scratch {
  /// Rows below kOthers hold the first plane's samples, and the rest hold the other planes'.
  std::array<std::array<float, kSpan>, 6> floats;
  std::array<std::uint16_t, 2 * kSpan> luma;  ///< For spans that end in half a group
};

Stage::Traits traits_for(const Recipe& recipe, const Layout& layout, const Rect& area) {
  return {.cost = (recipe.path == Path::tables ? 20.0 : 4.0) * area.width / layout.width,
          .scratch_bytes = sizeof(Scratch),
          .row_multiple = 1 << (layout.interlaced ? 2 : 1) * layout.info().chroma.shift_y,
          .in_place = true};
}

/// Recolours one area of a frame.
class RecolorStage final : public Stage {
 public:
  RecolorStage(const Recipe& recipe, SharedTables tables, const Layout& layout, const Rect& area)
      : Stage(traits_for(recipe, layout, area)),
        recipe_(recipe),
        tables_(std::move(tables)),
        layout_(layout),
        area_(area) {
    const FormatInfo& format = layout.info();
    for (int p = 0; p < format.planes(); ++p) {
      View group = layout.plane(p);
      if (p == 0) group.channels <<= format.chroma.shift_x;
      converters_[p] = FloatConverter::of(group);
    }
    recolor_ = with_path(recipe.path, [&](auto way) HWY_ATTR {
      constexpr Path kWay = decltype(way)::value;
      if constexpr (kWay != Path::tables) {
        if (format.chroma.shift_y != 0) return &recolor_groups<kWay, 4>;
        if (!format.is_subsampled()) return &recolor_groups<kWay, 1>;
      }
      return &recolor_groups<kWay, 0>;
    });
  }

  std::optional<Narrowed> narrowed(const SampleMap& wanted) const override {
    if (!wanted.keeps_pixels_of(layout_)) return std::nullopt;
    const View shape = wanted.shape(layout_.shape())[0];
    Layout part = layout_;
    part.width = shape.width;
    part.height = shape.height;
    return Narrowed{std::make_shared<RecolorStage>(recipe_, tables_, part, part.bounds()), wanted};
  }

  std::optional<DeviceStep> on_device() const override {
    return plain_step(std::bind_front(copy_to_device, recipe_, layout_));
  }

  void fill(const Band& band) const noexcept override {
    const Rect groups = samples_of(area_, layout_, layout_.info().planes() - 1);
    const Rows rows = band.rows.in_plane(layout_.info().chroma.shift_y);
    for (int y = rows.begin; y < rows.end; ++y) {
      if (recipe_.is_integer) {
        recolor_integer_row(recipe_, layout_.info(), band.in, band.out, {area_.x, y, area_.width, 1});
        continue;
      }
      for (int x = groups.x; x < groups.right(); x += kSpan) {
        run_span({band.in, band.out, area_, x, y, std::min(groups.right() - x, kSpan),
                  *reinterpret_cast<Scratch*>(band.scratch)});
      }
    }
  }

 private:
  struct Span {
    const Frame& in;
    const Frame& out;
    const Rect& area;
    int x;  ///< `x`, `y` and `count` are in groups
    int y;
    int count;
    Scratch& scratch;

    FloatRows floats(int first) const { return {scratch.floats[first].data(), kSpan}; }
  };

  /// Reads each pair of luma pixels as two channels. At an odd right edge, the last pixel is duplicated.
  void read_luma(const Span& span, int y, FloatRows to) const {
    const int size = span.in[0].pixel_bytes();
    const std::uint8_t* from = span.in[0].pixel(2 * span.x, y);
    if (const int bytes = (2 * span.count - 1) * size; 2 * (span.x + span.count) > layout_.width) {
      auto* padded = static_cast<std::uint8_t*>(std::memcpy(span.scratch.luma.data(), from, bytes));
      std::memcpy(padded + bytes, from + bytes - size, size);
      from = padded;
    }
    converters_[0].unpack(from, span.count, layout_.info().low_padding, to);
  }

  void write_luma(const Span& span, int y, FloatRows from) const {
    const Rect inside = intersect(span.area, {2 * span.x, y, 2 * span.count, 1});
    if (inside.empty()) return;
    std::uint8_t* to = span.out[0].pixel(inside.x, y);
    if (inside.width == 2 * span.count) {
      return converters_[0].pack(from, span.count, layout_.info().low_padding, to);
    }
    const int size = span.out[0].pixel_bytes();
    auto* whole = reinterpret_cast<std::uint8_t*>(span.scratch.luma.data());
    converters_[0].pack(from, span.count, layout_.info().low_padding, whole);
    std::memcpy(to, whole + inside.x % 2 * size, inside.width * size);
  }

  void run_span(const Span& span) const {
    const FormatInfo& format = layout_.info();
    const int luma_count = format.is_subsampled() ? 1 << format.chroma.shift_y : 0;
    const std::array rows =
        luma_count == 2 ? luma_rows(span.y, layout_.height, layout_.interlaced) : std::array{span.y, span.y};
    const auto floats_of = [&](int plane) { return span.floats(plane == 0 ? 0 : kOthers + plane - 1); };
    const int first_plain = luma_count == 0 ? 0 : 1;

    for (int i = 0; i < luma_count; ++i) read_luma(span, rows[i], span.floats(2 * i));
    for (int p = first_plain; p < format.planes(); ++p) {
      converters_[p].unpack(span.in[p].pixel(span.x, span.y), span.count, format.low_padding, floats_of(p));
    }
    const FloatRows firsts = span.floats(format.has(kAlpha) && format.components[kAlpha].offset == 0 ? 1 : 0);
    const FloatRows others = format.planes() == 1 ? FloatRows{firsts[1], kSpan} : span.floats(kOthers);
    recolor_(recipe_, {{firsts[0], firsts[1], firsts[2], firsts[3]},
                       others[0],
                       others[1],
                       std::max(2 * luma_count, 1),
                       span.count});
    for (int i = 0; i < luma_count; ++i) write_luma(span, rows[i], span.floats(2 * i));
    for (int p = first_plain; p < format.planes(); ++p) {
      converters_[p].pack(floats_of(p), span.count, format.low_padding, span.out[p].pixel(span.x, span.y));
    }
  }

  Recipe recipe_;
  SharedTables tables_;
  Layout layout_;
  Rect area_;
  std::array<FloatConverter, kMaxPlanes> converters_{};
  void (*recolor_)(const Recipe&, const Groups&) = nullptr;
};

OwnedStage host_stage(const Recipe& recipe, const SharedTables& tables, const Layout& layout,
                      const Rect& area) {
  return std::make_unique<RecolorStage>(recipe, tables, layout, area);
}

HIPCV_SIMD_END
HIPCV_SIMD_EXPORT(recolor, host_stage)
