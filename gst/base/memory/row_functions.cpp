#include "gst/base/memory/row_functions.hpp"

#include <cstring>
#include <utility>

#include "gst/base/memory/frames.hpp"

namespace hipcv::gst {
namespace {

/// Row functions work on whole groups of pixels, and so may touch this many past a line's end.
constexpr int kLineSlack = 64;

/// A line holds A, then Y, U, V or R, G, B, with 8 or 16 bits for each.
constexpr int place_in_line(int component) { return (component + 1) % kMaxComponents; }

bool has_deep_lines(const GstVideoFormatInfo& format) {
  return gst_video_format_get_info(format.unpack_format)->bits > 8;
}

Driver::Job job_for(const Layout& layout, int line_pixels) {
  constexpr double kCost = 8;
  constexpr int kRowsOfChroma = 4;  // The most rows that share their chroma, which one thread must write
  return {{0, layout.height},
          kCost * static_cast<double>(dense_bytes(layout)),
          sizeof(std::uint16_t) * kMaxComponents * (line_pixels + kLineSlack),
          kRowsOfChroma};
}

/// Calls `visit(samples, place, shift_x, plane_width)` for each component's row that serves row `y`.
template <class Sample, class Visit>
void for_each_component(const Frame& frame, const FormatInfo& format, int y, const Visit& visit) {
  for (int c = 0; c < kMaxComponents; ++c) {
    if (!format.has(c)) continue;
    const View& plane = frame[format.components[c].plane];
    const auto [shift_x, shift_y] = format.subsampling(c);
    visit(reinterpret_cast<Sample*>(plane.row(y >> shift_y)), place_in_line(c), shift_x, plane.width);
  }
}

template <class Sample>
void scatter(const std::uint8_t* bytes, const Frame& to, const FormatInfo& format, int y) {
  const auto* line = reinterpret_cast<const Sample*>(bytes);
  const int unused_bits = 8 * int{sizeof(Sample)} - format.depth;
  for_each_component<Sample>(to, format, y, [&](Sample* row, int place, int shift, int width) {
    if (shift != 0 && (y & format.chroma.shift_y) != 0) return;
    for (int x = 0; x < width; ++x) row[x] = line[(x << shift) * kMaxComponents + place] >> unused_bits;
  });
}

template <class Sample>
void gather(const Frame& from, const FormatInfo& format, int y, std::uint8_t* bytes) {
  auto* line = reinterpret_cast<Sample*>(bytes);
  const int unused_bits = 8 * int{sizeof(Sample)} - format.depth;
  const int pixels = from[0].width;
  if (!format.has_alpha) std::fill_n(line, pixels * kMaxComponents, std::numeric_limits<Sample>::max());
  for_each_component<Sample>(from, format, y, [&](const Sample* row, int place, int shift, int /*width*/) {
    for (int x = 0; x < pixels; ++x) {
      line[x * kMaxComponents + place] = static_cast<Sample>(row[x >> shift] << unused_bits);
    }
  });
  for (int i = pixels * kMaxComponents; i < (pixels + kLineSlack) * kMaxComponents; ++i) {
    line[i] = line[i - kMaxComponents];
  }
}

/// GStreamer unpacks the highest 2-bit alpha as three quarters. This makes it opaque.
void widen_alpha(std::uint16_t* line, int pixels) {
  for (int x = 0; x < pixels; ++x) line[x * kMaxComponents] = (line[x * kMaxComponents] >> 14) * 0x5555;
}

/// Finds the nearest entries of a palette. It remembers recent colours, since a picture has few.
class PaletteSearch {
 public:
  explicit PaletteSearch(const Palette& palette) : palette_(palette) { recent_.fill({palette[0], 0}); }

  std::uint8_t index_of(std::uint32_t argb) {
    auto& [color, index] = recent_[argb * 0x9e3779b1U >> 20];
    if (std::exchange(color, argb) == argb) return index;
    const auto distance = [&](std::uint32_t entry) {
      int sum = 0;
      for (int bit = 0; bit < 32; bit += 8) {
        const int gap = static_cast<int>(entry >> bit & 255) - static_cast<int>(argb >> bit & 255);
        sum += gap * gap;
      }
      return sum;
    };
    return index =
               static_cast<std::uint8_t>(std::ranges::min_element(palette_, {}, distance) - palette_.begin());
  }

 private:
  const Palette& palette_;
  std::array<std::pair<std::uint32_t, std::uint8_t>, 1 << 12> recent_;
};

/// Returns the least bytes that a plane needs with this stride, or nothing if its rows would overlap.
std::optional<std::size_t> plane_bytes(const GstVideoInfo& video, int plane, int stride) {
  const GstVideoFormatInfo* format = video.finfo;
  const int usual = video.stride[plane];
  if (GST_VIDEO_FORMAT_INFO_HAS_PALETTE(format) && plane == 1) return sizeof(Palette);
  if (GST_VIDEO_FORMAT_INFO_IS_TILED(format)) {
    const int across = GST_VIDEO_TILE_X_TILES(stride);
    const int down = GST_VIDEO_TILE_Y_TILES(stride);
    if (across < GST_VIDEO_TILE_X_TILES(usual) || down < GST_VIDEO_TILE_Y_TILES(usual)) return std::nullopt;
    return std::size_t{GST_VIDEO_FORMAT_INFO_TILE_SIZE(format, plane)} * across * down;
  }
  std::array<gint, GST_VIDEO_MAX_COMPONENTS> components{};
  gst_video_format_info_component(format, plane, components.data());
  const int first = components[0];
  const int pairs_of_pixels = format->w_sub[1] != 0 && format->n_planes == 1 ? 2 : 1;
  const int row = GST_VIDEO_INFO_COMP_PSTRIDE(&video, first) *
                  round_up(GST_VIDEO_INFO_COMP_WIDTH(&video, first), pairs_of_pixels);
  if (stride < (row != 0 ? row : usual)) return std::nullopt;
  return static_cast<std::size_t>(stride) * GST_VIDEO_INFO_COMP_HEIGHT(&video, first);
}

}  // namespace

Status check_rows(GstBuffer* buffer, const CapsInfo& info) {
  const GstVideoMeta* meta = gst_buffer_get_video_meta(buffer);
  if (meta == nullptr) return {};
  const Rect window = window_in(buffer, info.layout);
  GstVideoInfo video;
  gst_video_info_set_format(&video, meta->format, window.right(), window.bottom());
  const std::size_t size = gst_buffer_get_size(buffer);
  for (int p = 0; std::cmp_less(p, meta->n_planes); ++p) {
    const std::optional<std::size_t> bytes = plane_bytes(video, p, meta->stride[p]);
    if (bytes && meta->offset[p] <= size && *bytes <= size - meta->offset[p]) continue;
    return fail("a buffer's video meta puts plane ", p, " at offset ", meta->offset[p], " with stride ",
                meta->stride[p], ", which does not fit its ", size, " bytes");
  }
  return {};
}

Status unpack_rows(GstBuffer* from, const CapsInfo& info, const Frame& to, const Driver& driver) {
  MappedVideo mapped(from, info.video, GST_MAP_READ);
  if (!mapped) return fail("a frame's memory could not be mapped");
  GstVideoFrame& frame = mapped.frame();
  const GstVideoFormatInfo& format = *info.video.finfo;
  const Rect window = window_in(from, info.layout);
  const bool is_deep = has_deep_lines(format);
  driver.for_each_band(job_for(info.layout, window.right()), [&](Rows rows, std::uint8_t* line) {
    for (int y = rows.begin; y < rows.end; ++y) {
      // With no flag for interlacing, each row of chroma keeps its place, and so its field.
      format.unpack_func(&format, GST_VIDEO_PACK_FLAG_NONE, line, frame.data, frame.info.stride, 0,
                         window.y + y, window.right());
      if (format.depth[kAlpha] == 2) widen_alpha(reinterpret_cast<std::uint16_t*>(line), window.right());
      (is_deep ? scatter<std::uint16_t>
               : scatter<std::uint8_t>)(line + (window.x * kMaxComponents << (is_deep ? 1 : 0)), to,
                                        info.layout.info(), y);
    }
  });
  return {};
}

Result<Palette> palette_of(GstBuffer* buffer, const GstVideoInfo& video) {
  Palette palette;
  const GstVideoMeta* meta = gst_buffer_get_video_meta(buffer);
  const gsize found = gst_buffer_extract(buffer, meta != nullptr ? meta->offset[1] : video.offset[1],
                                         palette.data(), sizeof palette);
  if (found != sizeof palette) return fail("a frame's palette could not be read");
  return palette;
}

Status pack_rows(const Frame& from, GstBuffer* to, const CapsInfo& info, const Palette* palette,
                 const Driver& driver) {
  MappedVideo mapped(to, info.video, GST_MAP_WRITE);
  if (!mapped) return fail("a frame's memory could not be mapped");
  GstVideoFrame& frame = mapped.frame();
  const GstVideoFormatInfo& format = *info.video.finfo;
  if (GST_VIDEO_FORMAT_INFO_HAS_PALETTE(&format)) {
    gsize bytes = 0;
    if (palette == nullptr) {
      palette = static_cast<const Palette*>(gst_video_format_get_palette(format.format, &bytes));
    }
    std::memcpy(frame.data[1], palette, sizeof(Palette));
  }
  const auto gather_row = has_deep_lines(format) ? gather<std::uint16_t> : gather<std::uint8_t>;
  const int width = info.layout.width;
  driver.for_each_band(job_for(info.layout, width), [&](Rows rows, std::uint8_t* line) {
    std::optional<PaletteSearch> search;
    if (palette != nullptr) search.emplace(*palette);
    for (int y = rows.begin; y < rows.end; ++y) {
      gather_row(from, info.layout.info(), y, line);
      if (!search) {
        format.pack_func(&format, GST_VIDEO_PACK_FLAG_NONE, line, 0, frame.data, frame.info.stride,
                         info.video.chroma_site, y, width);
        continue;
      }
      auto* indexes = static_cast<std::uint8_t*>(frame.data[0]) + std::ptrdiff_t{y} * frame.info.stride[0];
      for (int x = 0; x < width; ++x) {
        indexes[x] = search->index_of(GST_READ_UINT32_BE(line + x * kMaxComponents));
      }
    }
  });
  return {};
}

}  // namespace hipcv::gst
