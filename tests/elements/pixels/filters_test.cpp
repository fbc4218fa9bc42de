// Filters and tone, as elements: regions, work in place, state, files and mistakes.
#include "tests/elements/support/support.hpp"

namespace elements {
namespace {

const std::string kStrip = video("GRAY8", 8, 1);
const Bytes kRamp{10, 20, 30, 40, 50, 60, 70, 80};
const std::string kNegative = "hipcvlinear gain=-1 offset=255 ";

/// Two cats that overlap, a dog, and a cat that leaves the frame.
Buffer with_animals() {
  Buffer buffer = frame(kStrip, kRamp);
  add_region(buffer, 1, 0, 2, 1, "cat");
  add_region(buffer, 2, 0, 2, 1, "cat");
  add_region(buffer, 5, 0, 1, 1, "dog");
  add_region(buffer, 7, 0, 9, 9, "cat");
  return buffer;
}

GST_START_TEST(roi_and_roi_label_choose_the_pixels) {
  for (const std::string& backend : kBackends) {
    const auto made = [&](const char* settings) {
      return Rig(printed("%s%s%s", kNegative.c_str(), settings, backend.c_str()), kStrip)
          .pixels(with_animals());
    };
    EXPECT(made("roi=<1,0,2,1>") == Bytes{10, 235, 225, 40, 50, 60, 70, 80});
    EXPECT(made("roi=<1,0,3,0> roi-format=ltrb") == Bytes{10, 235, 225, 215, 50, 60, 70, 80});
    EXPECT(made("roi=<-5,-5,6,99>") == Bytes{245, 20, 30, 40, 50, 60, 70, 80});
    EXPECT(made("roi-label=cat") == Bytes{10, 235, 225, 215, 50, 60, 70, 175});
    EXPECT(made("roi-label=*") == Bytes{10, 235, 225, 215, 50, 195, 70, 175});
    EXPECT(made("roi-label=* roi=<3,0,3,1>") == Bytes{10, 20, 30, 215, 50, 195, 70, 80});
    // The region's own edge is its border.
    EXPECT(Rig("hipcvmorphology roi=<3,0,3,1>" + backend, kStrip).pixels(with_animals()) ==
           Bytes{10, 20, 30, 40, 40, 50, 70, 80});
  }
}
GST_END_TEST

GST_START_TEST(a_frame_with_nothing_to_filter_passes_untouched) {
  for (const char* settings : {"roi-label=bird", "roi=<8,0,4,4>", "roi=<2,0,0,1>"}) {
    const Buffer input = with_animals();
    EXPECT(Rig(printed("hipcvgaussian %s", settings), kStrip).process(shared(input)) == input);
  }
}
GST_END_TEST

GST_START_TEST(point_operators_work_in_place) {
  const std::string cube = write_file("negative.cube", "LUT_1D_SIZE 2\n1 1 1\n0 0 0\n");
  for (const std::string& line :
       Strings{"hipcvgamma gamma=2", kNegative, kNegative + "roi-label=thing", "hipcvbalance hue=0.5",
               "hipcvlut location=" + cube, "hipcvthreshold", "hipcvthreshold method=otsu",
               "hipcvequalize method=clahe"}) {
    const Rig rig(line, kSmall);
    const Buffer kept = busy_frame(kSmall);
    const Bytes copied = rig.pixels(shared(kept));
    EXPECT(pixels_of(kept.get(), kSmall) == noise(kSmall) && copied != noise(kSmall));
    Buffer input = busy_frame(kSmall);
    const GstMemory* memory = gst_buffer_peek_memory(input.get(), 0);
    const Buffer output = rig.process(std::move(input));
    EXPECT(gst_buffer_peek_memory(output.get(), 0) == memory && pixels_of(output.get(), kSmall) == copied);
  }
}
GST_END_TEST

GST_START_TEST(smoothing_blends_curves_over_time) {
  for (const std::string& backend : kBackends) {
    const std::string caps = video("GRAY8", 4, 1);
    const Rig rig("hipcvequalize smoothing=0.75" + backend, caps);
    EXPECT(rig.pixels(frame(caps, {1, 2, 3, 4})) == Bytes{0, 85, 170, 255});
    EXPECT(rig.pixels(frame(caps, {2, 2, 3, 3})) == Bytes{64, 64, 191, 191});  // By itself: 0 and 255
    EXPECT(rig.pixels(frame(caps, {2, 2, 3, 3})) == Bytes{48, 48, 207, 207});
  }
}
GST_END_TEST

GST_START_TEST(a_bad_file_while_playing_keeps_the_last_look) {
  const Rig rig("hipcvlut location=" + write_file("good.cube", "LUT_1D_SIZE 2\r\n1 1 1\r\n0 0 0\r\n"),
                kStrip);
  EXPECT_EQ(rig.pixels(with_animals())[0], 245);
  rig.set("strength=0.2");
  EXPECT_EQ(rig.pixels(with_animals())[0], 57);
  rig.set("location=" + write_file("bad.cube", "LUT_1D_SIZE 2\n1 1 1\n0 0\n"));
  EXPECT_EQ(rig.pixels(with_animals())[0], 57);
  EXPECT(is_one_with(rig.take_complaints().warnings, "bad.cube: line 3: there should be 3 numbers, not 2"));
}
GST_END_TEST

GST_START_TEST(filter_mistakes_are_named) {
  for (const auto& [line, words] : {
           std::pair{"hipcvboxblur size=4", "size is 4, but must be odd"},
           {"hipcvgaussian size=2", "size is 2, but must be odd"},
           {"hipcvmedian size=6", "size is 6, but must be odd"},
           {"hipcvmedian size=7", "size is 7, but GRAY16_LE has more than 8 bits"},
           {"hipcvbilateral diameter=8", "diameter is 8, but must be odd"},
           {"hipcvbilateral diameter=0 sigma-space=20", "makes a diameter of 61, and the limit is 31"},
           {"hipcvemboss size=4", "size is 4, but must be odd"},
           {"hipcvedges size=6", "size is 6, but must be odd"},
           {"hipcvedges method=scharr size=5", "method=scharr has only size 3"},
           {"hipcvmorphology size=2", "size is 2, but must be odd"},
           {"hipcvthreshold method=mean size=10", "size is 10, but must be odd"},
           {"hipcvconvolve kernel=<1,2,3>", "kernel has 3 numbers, which make no square; set kernel-width"},
           {"hipcvconvolve kernel=<1,2,3,4> kernel-width=3", "do not fill rows of kernel-width 3"},
           {"hipcvconvolve kernel=<1,2,3,4>", "the kernel's width is 2, but must be odd"},
           {"hipcvconvolve kernel=<1,2> kernel-width=1", "the kernel's height is 2, but must be odd"},
           {"hipcvconvolve kernel=<1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1> kernel-width=1",
            "kernel is 1x17, and the limit is 15x15"},
           {"hipcvconvolve kernel=<one>", "kernel holds something that is not a number"},
           {"hipcvlinear channel-gain=<1,2>", "channel-gain has 2 numbers, but needs 3"},
           {"hipcvbalance matrix=<1,0,0,0,1,0,0,0,1>", "matrix has 9 numbers, but needs 12"},
           {"hipcvlut location=no-such.cube", "location no-such.cube: the file does not exist"},
           {"hipcvequalize smoothing=0.5 roi-label=cat", "smoothing and roi-label are both set"},
           {"hipcvgamma roi=<1,2,3>", "roi has 3 numbers, but needs 4"},
           {"hipcvgamma roi=<1,2,3.5,4>", "not a whole number of pixels"},
           {"hipcvgamma roi=<1,2,-3,4>", "roi has a negative width or height"},
           {"hipcvgamma roi=<9,9,3,3> roi-format=ltrb", "roi ends before it starts"},
       }) {
    EXPECT(is_one_with(
        launch(printed("videotestsrc num-buffers=1 ! video/x-raw,format=GRAY16_LE ! %s ! fakesink", line))
            .errors,
        words));
  }
}
GST_END_TEST

void add_filter_tests(TCase* tests) {
  tcase_add_test(tests, roi_and_roi_label_choose_the_pixels);
  tcase_add_test(tests, a_frame_with_nothing_to_filter_passes_untouched);
  tcase_add_test(tests, point_operators_work_in_place);
  tcase_add_test(tests, smoothing_blends_curves_over_time);
  tcase_add_test(tests, a_bad_file_while_playing_keeps_the_last_look);
  tcase_add_test(tests, filter_mistakes_are_named);
}

const TestGroup kFilterTests({.name = "filters", .add_tests = add_filter_tests});

}  // namespace
}  // namespace elements
