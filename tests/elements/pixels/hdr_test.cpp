// HDR and wide-gamut streams, and the caps that hipcvconvertscale chooses.

#include "tests/elements/support/support.hpp"

namespace elements {
namespace {

const std::string kMastered =
    ",mastering-display-info=(string)35400:14600:8500:39850:6550:2300:15635:16450:40000000:50";

std::string ten_bits(const std::string& colorimetry, const std::string& more = "") {
  return video("I420_10LE", 16, 16, ",colorimetry=" + colorimetry + more);
}

Buffer flat_ten_bits(int y, int u, int v) {
  Bytes pixels;
  for (const auto& [value, count] : {std::pair{y, 256}, {u, 64}, {v, 64}}) {
    const Bytes plane =
        repeated({static_cast<std::uint8_t>(value), static_cast<std::uint8_t>(value >> 8)}, count);
    pixels.insert(pixels.end(), plane.begin(), plane.end());
  }
  return frame(ten_bits("bt709"), pixels);
}

int first_ten_bits(const Bytes& pixels) { return pixels[0] | pixels[1] << 8; }

const std::string kSdr = "video/x-raw,format=I420,colorimetry=bt709";

/// Returns the 8-bit luma that a PQ grey becomes.
int mapped_grey(const std::string& line, const std::string& fields, int luma) {
  return Rig(line, ten_bits("bt2100-pq", fields), kSdr).pixels(flat_ten_bits(luma, 512, 512))[0];
}

GST_START_TEST(wide_gamut_is_converted_as_zimg_converts_it) {
  for (const char* element : {"hipcvconvert", "hipcvresize", "hipcvconvertscale"}) {
    for (const std::string& backend : kBackends) {
      const Bytes pixels =
          Rig(element + backend, ten_bits("bt2020-10"), kSdr).pixels(flat_ten_bits(500, 440, 620));
      EXPECT_NEAR(pixels[0], 120, 1);
      EXPECT_NEAR(pixels[256], 110, 1);
      EXPECT_NEAR(pixels[320], 172, 1);
    }
  }
  const Rig relabelling("hipcvconvert tone-mapping=none", ten_bits("bt2020-10"), kSdr);
  EXPECT_EQ(relabelling.pixels(flat_ten_bits(500, 440, 620))[320], 155);
}
GST_END_TEST

GST_START_TEST(the_peak_comes_from_the_caps_or_else_is_1000_nits) {
  constexpr int kThousandNits = 723;
  EXPECT_NEAR(mapped_grey("hipcvconvert", "", kThousandNits), 235, 1);
  const int with_headroom = mapped_grey("hipcvconvert", kMastered, kThousandNits);
  EXPECT(with_headroom > 215 && with_headroom < 234);
  EXPECT_NEAR(mapped_grey("hipcvconvert", kMastered + ",content-light-level=(string)1000:400", kThousandNits),
              235, 1);
  EXPECT_NEAR(mapped_grey("hipcvconvert tone-mapping=clip", kMastered, 573), 235, 1);
  for (const char* malformed :
       {",mastering-display-info=(string)bright", ",mastering-display-info=7",
        ",content-light-level=(string)0:0", ",content-light-level=(string)-1:x",
        ",content-light-level=(string)\"\"", ",mastering-display-info=(string)0:0:0:0:0:0:0:0:0:0"}) {
    EXPECT_EQ(mapped_grey("hipcvconvert", malformed, 600), mapped_grey("hipcvconvert", "", 600));
  }
}
GST_END_TEST

GST_START_TEST(hdr_fields_leave_the_caps_with_the_hdr) {
  const std::string hdr = ten_bits("bt2100-pq", kMastered + ",content-light-level=(string)1000:400");
  const auto output = [&](const std::string& line, const std::string& out) {
    const Rig rig(line, hdr, out);
    rig.process(flat_ten_bits(500, 512, 512));
    return rig.output_field("colorimetry") + " " + rig.output_field("content-light-level") +
           (rig.output_field("mastering-display-info").empty() ? "" : " mastered");
  };
  for (const char* element : {"hipcvconvert", "hipcvresize", "hipcvconvertscale"}) {
    EXPECT_TEXT(output(element, kSdr), "bt709 ");
    EXPECT_TEXT(output(element, "video/x-raw,format=P010_10LE"), "bt2100-pq 1000:400 mastered");
  }
  EXPECT_TEXT(output("hipcvconvertscale", "video/x-raw,format=NV12"), "bt709 ");
  EXPECT_TEXT(output("hipcvconvertscale", "video/x-raw,format=RGB"), "sRGB ");
  EXPECT_TEXT(output("hipcvconvert", "video/x-raw,format=NV12"), "bt2100-pq 1000:400 mastered");
}
GST_END_TEST

GST_START_TEST(white_graphics_on_hdr_are_203_nits) {
  for (const auto& [colorimetry, white] : {std::pair{"bt2100-pq", 573}, {"bt2100-hlg", 721}}) {
    const std::string hdr = ten_bits(colorimetry);
    for (const char* line :
         {"hipcvborder left=2 top=2 border-color=0xffffffff", "hipcvboxes color=0xffffffff labels=false",
          "hipcvredact method=fill color=0xffffffff"}) {
      Buffer input = flat_ten_bits(64, 512, 512);
      add_region(input, 0, 0, 8, 8);
      EXPECT_NEAR(first_ten_bits(Rig(line, hdr).pixels(std::move(input))), white, 1);
    }
    const std::string logo = video("BGRA", 8, 8);
    Pipeline pipeline(Pipeline::source("video", hdr) + "c.background " + Pipeline::source("logo", logo) +
                      "c.foreground hipcvcomposite name=c ! OUT");
    pipeline.push("logo", frame(logo, flat(logo, {255})), 0, 40);
    pipeline.push("video", flat_ten_bits(64, 512, 512), 0, 40);
    pipeline.end("logo");
    pipeline.end("video");
    EXPECT_NEAR(first_ten_bits(pipeline.pull().pixels()), white, 1);
  }
}
GST_END_TEST

GST_START_TEST(a_tensor_of_hdr_is_that_of_its_sdr_picture) {
  for (const char* colorimetry : {"bt2100-pq", "bt2100-hlg", "bt2020-10"}) {
    const std::string caps = ten_bits(colorimetry);
    const Bytes sdr = Rig("hipcvconvert", caps, "video/x-raw,format=RGB,colorimetry=1:1:5:1")
                          .pixels(flat_ten_bits(480, 480, 540));
    const Bytes tensor =
        Rig("hipcvtensor width=4 height=4 type=uint8 layout=nhwc", caps).pixels(flat_ten_bits(480, 480, 540));
    for (int c = 0; c < 3; ++c) EXPECT_NEAR(tensor[c], sdr[c], 1);
  }
}
GST_END_TEST

GST_START_TEST(convertscale_keeps_the_shape_with_square_pixels_and_even_sizes) {
  const auto output = [](const std::string& in, const std::string& out) {
    const Rig rig("hipcvconvertscale", in, "video/x-raw," + out);
    return rig.output_field("width") + "x" + rig.output_field("height") + " " +
           rig.output_field("pixel-aspect-ratio");
  };
  const std::string square = ",pixel-aspect-ratio=1/1";
  EXPECT_TEXT(output(video("I420", 1080, 1920, square), "height=720"), "406x720 1/1");
  EXPECT_TEXT(output(video("I420", 1920, 1080, square), "height=480"), "854x480 1/1");
  EXPECT_TEXT(output(video("I420", 1080, 1920, square), "width=1280,height=720"), "1280x720 1/1");
  EXPECT_TEXT(output(video("I420", 1080, 1920, square), "width=[2,1280],height=[2,1280]"), "720x1280 1/1");
  EXPECT_TEXT(output(video("I420", 1920, 1080, square), "width=[2,1280],height=[2,1280]"), "1280x720 1/1");
  EXPECT_TEXT(output(video("Y41B", 720, 480, ",pixel-aspect-ratio=8/9"), "height=360"), "480x360 1/1");
  EXPECT_TEXT(output(video("I420", 720, 480, ",pixel-aspect-ratio=8/9"), "format=I420"), "640x480 1/1");
  const std::string dv = video("Y41B", 720, 480, ",pixel-aspect-ratio=32/27");
  EXPECT_TEXT(output(dv, "format=I420,width=720,height=480"), "720x480 32/27");
  EXPECT_TEXT(output(dv, "format=I420,width=1440,height=1080; video/x-raw,format=I420,width=720,height=480"),
              "720x480 32/27");
  EXPECT_TEXT(output(video("I420", 321, 181, square), "format=I420"), "322x182 1/1");
  EXPECT_TEXT(output(video("I420", 321, 181, square), "width=321,height=181"), "321x181 1/1");
  EXPECT_TEXT(output(video("RGB", 321, 181, square), "format=RGB"), "321x181 1/1");
  EXPECT_TEXT(output(video("RGB", 641, 361, square), "format=I420"), "642x362 1/1");
}
GST_END_TEST

void add_hdr_tests(TCase* tests) {
  tcase_add_test(tests, wide_gamut_is_converted_as_zimg_converts_it);
  tcase_add_test(tests, the_peak_comes_from_the_caps_or_else_is_1000_nits);
  tcase_add_test(tests, hdr_fields_leave_the_caps_with_the_hdr);
  tcase_add_test(tests, white_graphics_on_hdr_are_203_nits);
  tcase_add_test(tests, a_tensor_of_hdr_is_that_of_its_sdr_picture);
  tcase_add_test(tests, convertscale_keeps_the_shape_with_square_pixels_and_even_sizes);
}

const TestGroup kHdrTests({.name = "hdr", .add_tests = add_hdr_tests});

}  // namespace
}  // namespace elements
