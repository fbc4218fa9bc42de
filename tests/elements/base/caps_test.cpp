// Which output caps an element settles on.
#include "tests/elements/support/support.hpp"

namespace elements {
namespace {

/// The named fields of the output, joined by spaces.
std::string negotiated(const std::string& in, const std::string& line, const std::string& out,
                       std::initializer_list<const char*> fields) {
  const Rig rig(line, in, out.empty() ? "" : "video/x-raw," + out);
  std::string text;
  for (const char* field : fields) text += (text.empty() ? "" : " ") + rig.output_field(field);
  return text;
}

std::string shape(const std::string& in, const std::string& line, const std::string& out) {
  return negotiated(in, line, out, {"width", "height", "pixel-aspect-ratio"});
}

const std::string kPal = video("I420", 720, 576, ",pixel-aspect-ratio=64/45");

GST_START_TEST(other_fields_are_kept) {
  const Subject& it = subject(__i__);
  const Rig rig(it.lines()[0], video("NV12", 18, 10, ",camera=left"), it.output);
  rig.process(busy_frame(kSmall));  // Some elements send their caps only with the first frame.
  EXPECT_TEXT(rig.output_field("framerate"), "25/1");
  EXPECT_TEXT(rig.output_field("camera"), rig.output_caps().starts_with("video/") ? "left" : "");
}
GST_END_TEST

GST_START_TEST(caps_queries_respect_their_filter) {
  const Subject& it = subject(__i__);
  const Rig rig(it.lines()[0], "", it.output);
  const Owned<GstCaps> filter(gst_caps_from_string("video/x-raw,format={NV12,RGB},width=[10,20]"));
  const Owned<GstCaps> answer(gst_pad_peer_query_caps(rig.harness()->srcpad, filter.get()));
  EXPECT(!gst_caps_is_empty(answer.get()) && gst_caps_is_subset(answer.get(), filter.get()));
}
GST_END_TEST

GST_START_TEST(a_source_with_open_caps_negotiates) {
  const Subject& it = subject(__i__);
  const Complaints complaints = launch("videotestsrc num-buffers=2 ! " + it.lines()[0] +
                                       (it.output.empty() ? "" : " ! " + it.output) + " ! fakesink");
  EXPECT(complaints.errors.empty() && complaints.warnings.empty());
}
GST_END_TEST

GST_START_TEST(the_format_that_loses_least_is_chosen) {
  const auto chosen = [](const char* from, const std::string& offered) {
    return negotiated(video(from, 16, 16), "hipcvconvert", "format={" + offered + "}", {"format"});
  };
  EXPECT_TEXT(chosen("NV12", "RGB,I420,NV12"), "NV12");
  EXPECT_TEXT(chosen("NV12", "GRAY8,RGB,I420"), "I420");
  EXPECT_TEXT(chosen("NV12", "GRAY8,RGB"), "RGB");
  EXPECT_TEXT(chosen("RGBA", "RGB,BGRx,ARGB"), "ARGB");
  EXPECT_TEXT(chosen("RGB", "I420,Y42B,Y444"), "Y444");
  EXPECT_TEXT(chosen("P010_10LE", "NV12,I420_10LE"), "I420_10LE");
  EXPECT_TEXT(negotiated(video("BGR", 16, 16), "hipcvresize", "width=8", {"format"}), "BGR");
}
GST_END_TEST

GST_START_TEST(resizing_keeps_the_shape_on_screen) {
  const std::string wide = video("NV12", 1920, 1080);
  EXPECT_TEXT(shape(wide, "hipcvresize", "width=640"), "640 360 1/1");
  EXPECT_TEXT(shape(wide, "hipcvresize", "height=720"), "1280 720 1/1");
  EXPECT_TEXT(shape(wide, "hipcvresize", "width=[1,960],height=[1,960]"), "960 540 1/1");
  EXPECT_TEXT(shape(wide, "hipcvresize", "width=640,height=640"), "640 640 16/9");
  EXPECT_TEXT(shape(wide, "hipcvresize fit=letterbox", "width=640,height=640"), "640 640 1/1");
  EXPECT_TEXT(shape(kPal, "hipcvresize", "pixel-aspect-ratio=1/1"), "1024 576 1/1");
  EXPECT_TEXT(shape(kPal, "hipcvresize", ""), "720 576 64/45");
  EXPECT_TEXT(shape(kPal, "hipcvresize fit=cover", "width=640,height=640"), "640 640 1/1");
}
GST_END_TEST

GST_START_TEST(a_quarter_turn_swaps_sides_and_pixel_aspect) {
  for (const std::string direction : {"90r", "90l", "ul-lr", "ur-ll"}) {
    EXPECT_TEXT(shape(kPal, "hipcvflip video-direction=" + direction, ""), "576 720 45/64");
  }
  EXPECT_TEXT(shape(kPal, "hipcvflip video-direction=180", ""), "720 576 64/45");
}
GST_END_TEST

GST_START_TEST(one_fixed_side_does_not_make_a_turned_frame_square) {
  const std::string in = video("NV12", 320, 240);
  EXPECT_TEXT(shape(in, "hipcvresize", "width=120,height=120; video/x-raw,height=120"), "160 120 1/1");
  EXPECT_TEXT(shape(in, "hipcvresize ! hipcvflip video-direction=90r", "width=120"), "120 160 1/1");
  EXPECT_TEXT(shape(in, "videoscale ! hipcvflip video-direction=90r", "width=120,pixel-aspect-ratio=1/1"),
              "120 160 1/1");
  EXPECT_TEXT(shape(in, "hipcvresize ! video/x-raw,width=160 ! hipcvflip video-direction=90r", ""),
              "120 160 1/1");
}
GST_END_TEST

GST_START_TEST(implied_colorimetry_survives_a_change_of_height) {
  EXPECT_TEXT(
      negotiated(video("NV12", 1920, 1080), "hipcvresize", "height=360", {"colorimetry", "chroma-site"}),
      "bt709 mpeg2");
  EXPECT_TEXT(negotiated(video("NV12", 640, 360), "hipcvresize", "height=1080", {"colorimetry"}), "bt601");
  EXPECT_TEXT(negotiated(kPal, "hipcvflip video-direction=90r", "", {"colorimetry"}), "bt601");
}
GST_END_TEST

GST_START_TEST(primaries_and_transfer_are_kept_between_yuv_and_rgb) {
  const GstVideoColorimetry in = info_of(video("P010_10LE", 16, 16, ",colorimetry=bt2100-pq")).colorimetry;
  const GstVideoColorimetry out =
      info_of(
          Rig("hipcvconvert", video("P010_10LE", 16, 16, ",colorimetry=bt2100-pq"), "video/x-raw,format=RGB")
              .output_caps())
          .colorimetry;
  EXPECT(out.primaries == in.primaries && out.transfer == in.transfer);
  EXPECT(out.matrix == GST_VIDEO_COLOR_MATRIX_RGB && out.range == GST_VIDEO_COLOR_RANGE_0_255);
}
GST_END_TEST

GST_START_TEST(a_vertical_flip_swaps_the_fields_of_an_even_height) {
  for (const int height : {8, 9}) {
    const std::string caps =
        video("Y444", 8, height, ",interlace-mode=interleaved,field-order=top-field-first");
    const Rig rig("hipcvflip video-direction=vert", caps);
    Buffer input = busy_frame(caps);
    GST_BUFFER_FLAG_SET(input.get(), GST_VIDEO_BUFFER_FLAG_TFF);
    const Buffer output = rig.process(std::move(input));
    EXPECT_TEXT(rig.output_field("field-order"), height == 8 ? "bottom-field-first" : "top-field-first");
    EXPECT_EQ(GST_BUFFER_FLAG_IS_SET(output.get(), GST_VIDEO_BUFFER_FLAG_TFF), height != 8);
  }
}
GST_END_TEST

GST_START_TEST(a_change_of_settings_during_a_caps_query_does_not_empty_it) {
  const Owned<GstElement> pipeline = parse_pipeline(
      printed("hipcvflip name=it video-direction=%s ! fakesink", __i__ == 0 ? "90r" : "identity"));
  GstElement* flip = child_of(pipeline.get(), "it");
  const auto turn = [](GstPad* pad, GstPadProbeInfo* /*info*/, gpointer direction) {
    gst_util_set_object_arg(G_OBJECT(GST_PAD_PARENT(pad)), "video-direction", static_cast<char*>(direction));
    return GST_PAD_PROBE_REMOVE;
  };
  std::string next = __i__ == 0 ? "identity" : "90r";
  gst_pad_add_probe(GST_PAD(flip->srcpads->data), GST_PAD_PROBE_TYPE_QUERY_DOWNSTREAM, turn, next.data(),
                    nullptr);
  const Owned<GstCaps> wanted(gst_caps_from_string(video("NV12", 64, 48).c_str()));
  const Owned<GstCaps> answer(gst_pad_query_caps(GST_PAD(flip->sinkpads->data), wanted.get()));
  EXPECT(gst_caps_can_intersect(answer.get(), wanted.get()));
}
GST_END_TEST

GST_START_TEST(tensor_caps_are_nnstreamers) {
  const auto tensor = [](const std::string& settings) {
    return negotiated(video("NV12", 64, 48), "hipcvtensor " + settings, "",
                      {"format", "num_tensors", "types", "dimensions"});
  };
  EXPECT_TEXT(tensor(""), "static 1 float32 64:48:3:1");
  EXPECT_TEXT(tensor("width=20 height=10 layout=nhwc type=uint8"), "static 1 uint8 3:20:10:1");
  EXPECT_TEXT(tensor("width=20 order=gray type=float16"), "static 1 float16 20:48:1:1");
  EXPECT_TEXT(tensor("height=10 order=gray layout=nhwc type=int8"), "static 1 int8 1:64:10:1");
}
GST_END_TEST

void add_caps_tests(TCase* tests) {
  // The mixer makes its own caps, since its inputs' fields may disagree.
  ADD_FOR_EACH_ELEMENT_BUT(tests, other_fields_are_kept, Strings{"hipcvmix"});
  ADD_FOR_EACH_ELEMENT(tests, caps_queries_respect_their_filter);
  ADD_FOR_EACH_ELEMENT(tests, a_source_with_open_caps_negotiates);
  tcase_add_test(tests, the_format_that_loses_least_is_chosen);
  tcase_add_test(tests, resizing_keeps_the_shape_on_screen);
  tcase_add_test(tests, a_quarter_turn_swaps_sides_and_pixel_aspect);
  tcase_add_test(tests, one_fixed_side_does_not_make_a_turned_frame_square);
  tcase_add_test(tests, implied_colorimetry_survives_a_change_of_height);
  tcase_add_test(tests, primaries_and_transfer_are_kept_between_yuv_and_rgb);
  tcase_add_test(tests, a_vertical_flip_swaps_the_fields_of_an_even_height);
  tcase_add_loop_test(tests, a_change_of_settings_during_a_caps_query_does_not_empty_it, 0, 2);
  tcase_add_test(tests, tensor_caps_are_nnstreamers);
}

const TestGroup kCapsTests({.name = "caps", .add_tests = add_caps_tests});

}  // namespace
}  // namespace elements
