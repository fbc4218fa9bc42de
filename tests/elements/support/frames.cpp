// Frames into and out of buffers, by GStreamer's format table and not the plugin's.
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "tests/elements/support/support.hpp"

namespace elements {
namespace {

constexpr std::uint8_t kPadding = 0xaa;
constexpr int kExtraStride = 61;
constexpr int kCropX = 4;
constexpr int kCropY = 2;

struct Extent {
  gsize row_bytes;
  gsize rows;

  gsize bytes() const { return row_bytes * rows; }
};

/// Of the top-left `width` by `height` pixels.
Extent extent_of(const GstVideoInfo& info, guint plane, int width, int height) {
  std::array<gint, GST_VIDEO_MAX_COMPONENTS> components{};
  gst_video_format_info_component(info.finfo, plane, components.data());
  const gint last = *std::ranges::max_element(components);  // In packed 4:2:2, this counts whole pairs
  return {static_cast<gsize>(GST_VIDEO_FORMAT_INFO_SCALE_WIDTH(info.finfo, last, width)) *
              info.finfo->pixel_stride[last],
          static_cast<gsize>(GST_VIDEO_FORMAT_INFO_SCALE_HEIGHT(info.finfo, last, height))};
}

Extent extent_of(const GstVideoInfo& info, guint plane) {
  return extent_of(info, plane, info.width, info.height);
}

/// The frame that the buffer holds, with its strides and offsets.
GstVideoInfo stored_as(const GstVideoInfo& info, Packing packing) {
  GstVideoInfo stored = info;
  if (packing == Packing::cropped) {
    gst_video_info_set_format(&stored, info.finfo->format, info.width + 3 * kCropX, info.height + 3 * kCropY);
  } else if (packing != Packing::usual && packing != Packing::plane_by_plane) {
    stored.size = 0;
    for (guint p = 0; p < info.finfo->n_planes; ++p) {
      const Extent extent = extent_of(info, p);
      stored.stride[p] =
          packing == Packing::padded ? info.stride[p] + kExtraStride : static_cast<gint>(extent.row_bytes);
      stored.offset[p] = stored.size;
      stored.size += stored.stride[p] * (extent.rows - 1) + extent.row_bytes;
    }
  }
  return stored;
}

void append_memory(GstBuffer* buffer, const std::uint8_t* bytes, gsize size) {
  gpointer copy = g_memdup2(bytes, size);
  gst_buffer_append_memory(buffer, gst_memory_new_wrapped({}, copy, size, 0, size, copy, g_free));
}

void append_guarded_memory(GstBuffer* buffer, const std::uint8_t* bytes, gsize size, bool is_read_only) {
  using Mapping = std::pair<std::uint8_t*, gsize>;
  const auto page = static_cast<gsize>(getpagesize());
  const gsize inner = GST_ROUND_UP_N(size, page);
  auto* all = static_cast<std::uint8_t*>(
      mmap(nullptr, inner + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  std::uint8_t* data = all + page + (is_read_only ? inner - size : 0);
  EXPECT(mprotect(all + page, inner, PROT_READ | PROT_WRITE) == 0);
  std::copy_n(bytes, size, data);
  EXPECT(!is_read_only || mprotect(all + page, inner, PROT_READ) == 0);
  const auto release = [](gpointer mapping) {
    const std::unique_ptr<Mapping> owned(static_cast<Mapping*>(mapping));
    munmap(owned->first, owned->second);
  };
  gst_buffer_append_memory(
      buffer, gst_memory_new_wrapped(is_read_only ? GST_MEMORY_FLAG_READONLY : GstMemoryFlags{}, data, size,
                                     0, size, new Mapping(all, inner + 2 * page), release));
}

double as_number(const GValue* value) {
  GValue number = G_VALUE_INIT;
  EXPECT(value != nullptr && g_value_transform(value, g_value_init(&number, G_TYPE_DOUBLE)));
  return g_value_get_double(&number);
}

}  // namespace

std::string video(const std::string& format, int width, int height, const std::string& more) {
  return printed("video/x-raw,format=%s,width=%d,height=%d,framerate=25/1%s", format.c_str(), width, height,
                 more.c_str());
}

GstVideoInfo info_of(const std::string& caps) {
  GstVideoInfo info;
  EXPECT(gst_video_info_from_caps(&info, Owned<GstCaps>(gst_caps_from_string(caps.c_str())).get()));
  return info;
}

Bytes flat(const std::string& caps, const Bytes& values) {
  const GstVideoInfo info = info_of(caps);
  Bytes pixels;
  for (guint p = 0; p < info.finfo->n_planes; ++p) {
    pixels.insert(pixels.end(), extent_of(info, p).bytes(), values.at(p));
  }
  return pixels;
}

Bytes repeated(const Bytes& pixel, int times) {
  Bytes pixels(pixel.size() * times);
  for (std::size_t i = 0; i < pixels.size(); ++i) pixels[i] = pixel[i % pixel.size()];
  return pixels;
}

Bytes noise(const std::string& caps, unsigned seed) {
  const GstVideoFormatInfo& format = *info_of(caps).finfo;
  const unsigned valid_bits = format.depth[0] > 8 ? ((1U << format.depth[0]) - 1) << format.shift[0] : 0xffff;
  Bytes pixels = flat(caps, Bytes(GST_VIDEO_MAX_PLANES));
  GRand* random = g_rand_new_with_seed(seed);
  for (std::size_t i = 0; i < pixels.size(); ++i) pixels[i] = g_rand_int(random) & valid_bits >> i % 2 * 8;
  g_rand_free(random);
  return pixels;
}

Buffer frame(const std::string& caps, const Bytes& pixels, Packing packing) {
  const GstVideoInfo info = info_of(caps);
  GstVideoInfo stored = stored_as(info, packing);
  const guint planes = info.finfo->n_planes;
  Bytes bytes(stored.size, kPadding);
  const std::uint8_t* next = pixels.data();
  for (guint p = 0; p < planes; ++p) {
    const Extent extent = extent_of(info, p);
    const Extent margin = packing == Packing::cropped ? extent_of(info, p, kCropX, kCropY) : Extent{};
    if (packing == Packing::bottom_up) {
      stored.offset[p] += (extent.rows - 1) * stored.stride[p];
      stored.stride[p] = -stored.stride[p];
    }
    for (gsize y = 0; y < extent.rows; ++y, next += extent.row_bytes) {
      std::copy_n(next, extent.row_bytes,
                  &bytes[stored.offset[p] + (margin.rows + y) * stored.stride[p] + margin.row_bytes]);
    }
  }
  EXPECT(next == pixels.data() + pixels.size());

  Buffer buffer(gst_buffer_new());
  const bool is_guarded = packing == Packing::read_only || packing == Packing::after_guard;
  const guint memories = packing == Packing::plane_by_plane || is_guarded ? planes : 1;
  for (gsize m = 0, start = 0; m < memories; ++m) {
    const gsize end = m + 1 < memories ? stored.offset[m + 1] : stored.size;
    is_guarded
        ? append_guarded_memory(buffer.get(), &bytes[start], end - start, packing == Packing::read_only)
        : append_memory(buffer.get(), &bytes[start], end - start);
    start = end;
  }
  if (packing != Packing::usual) {
    gst_buffer_add_video_meta_full(buffer.get(), GST_VIDEO_FRAME_FLAG_NONE, info.finfo->format, stored.width,
                                   stored.height, planes, stored.offset, stored.stride);
  }
  if (packing == Packing::cropped) {
    GstVideoCropMeta* crop = gst_buffer_add_video_crop_meta(buffer.get());
    *crop = {crop->meta, kCropX, kCropY, static_cast<guint>(info.width), static_cast<guint>(info.height)};
  }
  return buffer;
}

Buffer busy_frame(const std::string& caps, unsigned seed, Packing packing) {
  const GstVideoInfo info = info_of(caps);
  Buffer buffer = frame(caps, noise(caps, seed), packing);
  add_region(buffer, info.width / 4, info.height / 4, (info.width + 1) / 2, (info.height + 1) / 2);
  return buffer;
}

Bytes pixels_of(GstBuffer* buffer, const std::string& caps) {
  if (caps.starts_with("other/tensors")) {
    Bytes bytes(gst_buffer_get_size(buffer));
    gst_buffer_extract(buffer, 0, bytes.data(), bytes.size());
    return bytes;
  }
  const GstVideoInfo info = info_of(caps);
  const GstVideoCropMeta* crop = gst_buffer_get_video_crop_meta(buffer);
  GstVideoFrame mapped;
  EXPECT(gst_video_frame_map(&mapped, &info, buffer, GST_MAP_READ));
  Bytes pixels;
  for (guint p = 0; p < info.finfo->n_planes; ++p) {
    const Extent extent = extent_of(info, p);
    const Extent margin =
        crop != nullptr ? extent_of(info, p, static_cast<int>(crop->x), static_cast<int>(crop->y)) : Extent{};
    for (gsize y = 0; y < extent.rows; ++y) {
      const std::uint8_t* row = static_cast<std::uint8_t*>(mapped.data[p]) +
                                static_cast<gssize>(margin.rows + y) * mapped.info.stride[p] +
                                margin.row_bytes;
      pixels.insert(pixels.end(), row, row + extent.row_bytes);
    }
  }
  gst_video_frame_unmap(&mapped);
  return pixels;
}

GstVideoRegionOfInterestMeta* add_region(const Buffer& buffer, int x, int y, int width, int height,
                                         const char* label) {
  return gst_buffer_add_video_region_of_interest_meta(buffer.get(), label, x, y, width, height);
}

void add_param(GstVideoRegionOfInterestMeta* region, const char* text) {
  gst_video_region_of_interest_meta_add_param(region, gst_structure_from_string(text, nullptr));
}

const GstStructure* meta_fields(const Buffer& buffer, const char* name) {
  GstCustomMeta* meta = gst_buffer_get_custom_meta(buffer.get(), name);
  EXPECT(meta != nullptr);
  return gst_custom_meta_get_structure(meta);
}

const GstStructure* item_of(const GstStructure* fields, const char* list, guint index) {
  return gst_value_get_structure(gst_value_array_get_value(gst_structure_get_value(fields, list), index));
}

double number_in(const GstStructure* fields, const char* name) {
  return as_number(gst_structure_get_value(fields, name));
}

std::vector<double> numbers_in(const GstStructure* fields, const char* list) {
  const GValue* array = gst_structure_get_value(fields, list);
  std::vector<double> numbers(gst_value_array_get_size(array));
  for (guint i = 0; i < numbers.size(); ++i) numbers[i] = as_number(gst_value_array_get_value(array, i));
  return numbers;
}

std::string regions_of(const Buffer& buffer) {
  std::string text;
  gpointer state = nullptr;
  while (GstMeta* meta = gst_buffer_iterate_meta_filtered(buffer.get(), &state,
                                                          GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE)) {
    const auto* region = reinterpret_cast<GstVideoRegionOfInterestMeta*>(meta);
    text += printed("(%u,%u,%u,%u)", region->x, region->y, region->w, region->h);
  }
  return text;
}

}  // namespace elements
