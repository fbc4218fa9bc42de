// Every raw format that videoconvert takes. Frames are packed and read by GStreamer's own row functions.
#include <algorithm>
#include <array>

#include "tests/elements/support/support.hpp"

namespace elements {
namespace {

constexpr int kWidth = 96;
constexpr int kHeight = 32;
constexpr int kBlock = 8;  // Chroma is flat within a block, whatever the subsampling.

/// Alpha and then the three colours, in 16 bits.
using Pixel = std::array<int, 4>;
using Pixels = std::vector<Pixel>;

Owned<GstCaps> sink_template_caps(const std::string& element) {
  const Owned<GstElementFactory> factory(gst_element_factory_find(element.c_str()));
  Owned<GstCaps> all(gst_caps_new_empty());
  for (const GList* item = gst_element_factory_get_static_pad_templates(factory.get()); item != nullptr;
       item = item->next) {
    auto* pad = static_cast<GstStaticPadTemplate*>(item->data);
    if (pad->direction == GST_PAD_SINK) {
      gst_caps_append(all.get(), gst_caps_make_writable(gst_static_pad_template_get_caps(pad)));
    }
  }
  return all;
}

Strings stock_formats() {
  const Owned<GstCaps> caps = sink_template_caps("videoconvert");
  const GValue* list = gst_structure_get_value(gst_caps_get_structure(caps.get(), 0), "format");
  Strings names;
  for (guint i = 0; i < gst_value_list_get_size(list); ++i) {
    names.emplace_back(g_value_get_string(gst_value_list_get_value(list, i)));
  }
  EXPECT(names.size() > 100);
  return names;
}

/// Fixes the colorimetry, so that no conversion changes the matrix unless it changes the family.
std::string caps_for(const std::string& format) {
  const GstVideoFormatInfo* info = gst_video_format_get_info(gst_video_format_from_string(format.c_str()));
  const char* colors = GST_VIDEO_FORMAT_INFO_IS_YUV(info) ? ",colorimetry=bt709" : "";
  return video(format, kWidth, kHeight, colors);
}

Buffer made_by_videoconvert(const Buffer& input, const std::string& from, const std::string& to) {
  return Rig("videoconvert dither=none chroma-mode=none", from, to).process(shared(input));
}

/// Returns blocks of random colours, none of them invisible.
Buffer blocks(const std::string& caps) {
  const std::string deep = video("ARGB64", kWidth, kHeight);
  const Bytes colors = noise(deep);
  const GstVideoInfo info = info_of(caps);
  const int least_alpha =
      GST_VIDEO_INFO_HAS_ALPHA(&info) ? 0x80 : 0xff;  // GStreamer takes padding for alpha.
  Bytes bytes(colors.size());
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    const std::size_t block = i / 8 / kWidth / kBlock * kWidth + i / 8 % kWidth / kBlock;
    bytes[i] = colors[block * 8 + i % 8] | (i % 8 < 2 ? least_alpha : 0);
  }
  return made_by_videoconvert(frame(deep, bytes), deep, caps);
}

Pixels unpacked(const Buffer& buffer, const std::string& caps) {
  const GstVideoInfo info = info_of(caps);
  const bool is_deep = gst_video_format_get_info(info.finfo->unpack_format)->bits == 16;
  // GStreamer's readers of Y210 and Y212 fill the unused low bits of only every other pixel.
  const int used_bits = 0xffff << (16 - info.finfo->depth[0]);
  GstVideoFrame mapped;
  EXPECT(gst_video_frame_map(&mapped, &info, buffer.get(), GST_MAP_READ));
  Pixels pixels;
  std::vector<std::uint16_t> line(std::size_t{4} * (info.width + 64));
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(line.data());
  for (int y = 0; y < info.height; ++y) {
    info.finfo->unpack_func(info.finfo, {}, line.data(), mapped.data, mapped.info.stride, 0, y, info.width);
    for (int x = 0; x < info.width; ++x) {
      Pixel& pixel = pixels.emplace_back();
      for (int c = 0; c < 4; ++c) pixel[c] = is_deep ? line[4 * x + c] & used_bits : bytes[4 * x + c] * 257;
    }
  }
  gst_video_frame_unmap(&mapped);
  return pixels;
}

/// Returns the largest difference, in 8-bit levels.
double gap_between(const Pixels& one, const Pixels& other, bool with_alpha = true) {
  EXPECT_EQ(one.size(), other.size());
  int largest = 0;
  for (std::size_t i = 0; i < one.size(); ++i) {
    for (int c = with_alpha ? 0 : 1; c < 4; ++c) {
      largest = std::max(largest, std::abs(one[i][c] - other[i][c]));
    }
  }
  return largest / 257.0;
}

GST_START_TEST(every_element_takes_every_format_of_videoconvert) {
  const Strings formats = stock_formats();
  for (int i = 0; i < count_elements(); ++i) {
    const std::string& name = subject(i).name;
    const Owned<GstCaps> taken = sink_template_caps(name);
    for (const std::string& format : formats) {
      note(printed("%s %s", name.c_str(), format.c_str()));
      EXPECT(gst_caps_can_intersect(taken.get(),
                                    Owned<GstCaps>(gst_caps_from_string(caps_for(format).c_str())).get()));
    }
  }
}
GST_END_TEST

GST_START_TEST(a_flip_of_any_format_loses_nothing) {
  for (const std::string& format : stock_formats()) {
    const std::string caps = caps_for(format);
    const Buffer input = blocks(caps);
    Pixels expected = unpacked(input, caps);
    std::ranges::reverse(expected);
    const Rig rig("hipcvflip video-direction=180" + kBackends[__i__], caps);
    const Buffer output = rig.process(shared(input));
    EXPECT_TEXT(rig.output_field("format"), format);
    EXPECT_EQ(gap_between(unpacked(output, caps), expected), 0);
  }
}
GST_END_TEST

GST_START_TEST(any_format_converts_as_with_videoconvert) {
  for (const std::string& format : stock_formats()) {
    const std::string caps = caps_for(format);
    const GstVideoFormatInfo& info = *info_of(caps).finfo;
    const std::string deep = caps_for(GST_VIDEO_FORMAT_INFO_IS_YUV(&info)   ? "AYUV64"
                                      : GST_VIDEO_FORMAT_INFO_IS_RGB(&info) ? "ARGB64"
                                                                            : "GRAY16_LE");
    // GStreamer widens a sample by repeating its bits and narrows it by cutting them off. Ours is rounded.
    const double level =
        std::max(256.0 / (1 << std::min(info.depth[0], info.depth[1] != 0 ? info.depth[1] : 16)), 1.0);
    for (const auto& [from, to] : {std::pair{caps, deep}, {deep, caps}}) {
      const Buffer input = made_by_videoconvert(blocks(caps), caps, from);
      const Buffer output = Rig("hipcvconvert" + kBackends[__i__], from, to).process(shared(input));
      // GStreamer reads opaque 2-bit alpha, or padding, as three quarters, so that is not compared.
      EXPECT_NEAR(gap_between(unpacked(output, to), unpacked(made_by_videoconvert(input, from, to), to),
                              info.depth[3] > 2),
                  0, 1.05 * level);
    }
  }
}
GST_END_TEST

GST_START_TEST(two_bits_of_alpha_span_the_whole_range) {
  const std::string rgba = video("RGBA", 4, 1);
  const Bytes pixels{9, 9, 9, 0, 9, 9, 9, 85, 9, 9, 9, 170, 9, 9, 9, 255};
  for (const char* format : {"Y410", "RGB10A2_LE", "BGR10A2_LE"}) {
    const Rig rig(printed("hipcvconvert ! capsfilter caps=video/x-raw,format=%s ! hipcvconvert", format),
                  rgba, rgba);
    const Bytes result = rig.pixels(frame(rgba, pixels));
    for (std::size_t i = 3; i < pixels.size(); i += 4) EXPECT_EQ(result[i], pixels[i]);
  }
}
GST_END_TEST

GST_START_TEST(a_colour_becomes_the_nearest_of_a_palette) {
  const std::string rgb = video("RGB", 4, 1);
  const Rig rig("hipcvconvert ! capsfilter caps=video/x-raw,format=RGB8P ! hipcvconvert", rgb, rgb);
  EXPECT(rig.pixels(frame(rgb, repeated({88, 80, 68}, 4))) == repeated({102, 102, 51}, 4));
}
GST_END_TEST

GST_START_TEST(any_format_works_at_tiny_and_odd_sizes) {
  for (const std::string& format : stock_formats()) {
    for (const auto& [width, height] : {std::pair{1, 1}, {7, 5}, {50, 3}}) {
      const std::string caps = video(format, width, height);
      Buffer input(gst_buffer_new_allocate(nullptr, info_of(caps).size, nullptr));
      gst_buffer_memset(input.get(), 0, 0, info_of(caps).size);
      const Rig rig("hipcvflip video-direction=90r ! hipcvgaussian ! hipcvborder left=1 ! hipcvconvertscale",
                    caps, caps);
      EXPECT_EQ(gst_buffer_get_size(rig.process(std::move(input)).get()), info_of(caps).size);
    }
  }
}
GST_END_TEST

/// There is one of each way to store samples, and of each way to reach the kernels.
GST_START_TEST(every_element_works_on_unusual_formats) {
  const Subject& it = subject(__i__);
  if (!it.touches_pixels()) return;
  for (const char* format : {"v210", "YVYU", "A420", "A444_10LE", "NV24", "VUYA", "RGBA64_LE", "BGR10A2_LE",
                             "I420_12BE", "Y41B", "RGB16", "GRAY16_BE", "NV12_4L4"}) {
    const std::string caps = caps_for(format);
    const Buffer input(gst_buffer_copy(blocks(caps).get()));
    add_region(input, 20, 8, 40, 16);
    std::vector<Bytes> results;
    for (const std::string& line : it.lines()) {
      const Rig rig(line, caps, it.output);
      const Buffer output = rig.process(shared(input));
      const std::string out = rig.output_caps();
      if (out.starts_with("other/")) {
        results.push_back(pixels_of(output.get(), out));
        continue;
      }
      EXPECT(it.output.find("format=") != std::string::npos || rig.output_field("format") == format);
      const Pixels pixels = unpacked(output, out);
      EXPECT_EQ(pixels == unpacked(input, caps), it.only_reads());
      const auto* first = reinterpret_cast<const std::uint8_t*>(pixels.data());
      results.emplace_back(first, first + pixels.size() * sizeof(Pixel));
    }
    EXPECT(results[0] == results[1]);
  }
}
GST_END_TEST

GST_START_TEST(a_source_that_can_choose_gives_a_format_that_needs_no_unpacking) {
  Pipeline pipeline("videotestsrc num-buffers=1 ! hipcvgaussian ! hipcvflip video-direction=horiz ! OUT");
  const Strings direct = Subject{"hipcvflip", {}, {}, {}, nullptr, false}.formats();
  const std::string chosen = info_of(pipeline.pull().caps).finfo->name;
  EXPECT(std::ranges::count(direct, chosen) == 1 && chosen != "YUY2" && chosen != "UYVY");
}
GST_END_TEST

GST_START_TEST(mixers_take_unusual_formats_on_every_pad) {
  for (const char* format : {"v210", "A420", "Y41B", "RGBA64_LE"}) {
    for (const char* mixer :
         {"hipcvcombine name=m", "hipcvcomposite name=m x=8 y=8", "hipcvbatch name=m width=16 height=16"}) {
      const std::string source = " videotestsrc num-buffers=2 ! " + caps_for(format) + " ! m.";
      const std::string line = printed("%s ! fakesink%s%s", mixer, source.c_str(), source.c_str());
      note(line);
      const Complaints complaints = launch(line);
      EXPECT_TEXT(joined(complaints.errors) + joined(complaints.warnings), "");
    }
  }
}
GST_END_TEST

void add_format_tests(TCase* tests) {
  tcase_add_test(tests, every_element_takes_every_format_of_videoconvert);
  tcase_add_loop_test(tests, a_flip_of_any_format_loses_nothing, 0, 2);
  tcase_add_loop_test(tests, any_format_converts_as_with_videoconvert, 0, 2);
  tcase_add_test(tests, two_bits_of_alpha_span_the_whole_range);
  tcase_add_test(tests, a_colour_becomes_the_nearest_of_a_palette);
  tcase_add_test(tests, any_format_works_at_tiny_and_odd_sizes);
  ADD_FOR_EACH_ELEMENT(tests, every_element_works_on_unusual_formats);
  tcase_add_test(tests, a_source_that_can_choose_gives_a_format_that_needs_no_unpacking);
  tcase_add_test(tests, mixers_take_unusual_formats_on_every_pad);
}

const TestGroup kFormatTests({.name = "formats", .add_tests = add_format_tests});

}  // namespace
}  // namespace elements
