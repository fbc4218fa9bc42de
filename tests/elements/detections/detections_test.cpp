// Elements that act on detections: labels, redaction, suppression and histograms.
#include <algorithm>

#include "tests/elements/support/support.hpp"

namespace elements {
namespace {

const std::string kCanvas = video("GRAY8", 200, 100);

Buffer with_box(const char* label, int x = 40, int y = 50, const char* param = nullptr) {
  Buffer input = frame(kCanvas, flat(kCanvas, {0}));
  GstVideoRegionOfInterestMeta* region = add_region(input, x, y, 10, 10, label);
  if (param != nullptr) add_param(region, param);
  return input;
}

/// The text is white, on a plate that is not.
long ink_of(const Rig& rig, Buffer input) {
  return std::ranges::count_if(rig.pixels(std::move(input)), [](int value) { return value > 128; });
}

GST_START_TEST(labels_are_text_and_stay_in_the_frame) {
  for (const std::string& backend : kBackends) {
    const Rig rig("hipcvboxes color=0xff202020" + backend, kCanvas);
    for (const char* label : {"Zo\u00eb", "\u65e5\u672c", "<b>&", "%s%n", "a\xff\xfe", "two\nlines"}) {
      note(label);
      const long ink = ink_of(rig, with_box(label));
      EXPECT(ink > 20);
      for (const int corner : {0, 1, 2, 3}) {
        EXPECT_EQ(ink_of(rig, with_box(label, corner % 2 * 195, corner / 2 * 95)), ink);
      }
    }
    EXPECT(ink_of(rig, with_box("<b>x</b>")) > 3 * ink_of(rig, with_box("x")));
    EXPECT(ink_of(rig, with_box(std::string(100000, 'W').c_str())) > 500);
    rig.set("labels=false");
    EXPECT_EQ(ink_of(rig, with_box("car")), 0);
  }
}
GST_END_TEST

GST_START_TEST(a_label_has_the_confidence_and_the_track) {
  const Rig rig("hipcvboxes color=0xff202020", kCanvas);
  const auto ink = [&](const char* label, const char* param = nullptr) {
    return ink_of(rig, with_box(label, 40, 50, param));
  };
  EXPECT_EQ(ink("car", "detection,confidence=0.934"), ink("car") + ink("0.93"));
  EXPECT_EQ(ink("car", "object_id,id=17"), ink("car") + ink("#17"));
  const long small = ink("car");
  rig.set("font=Sans Bold 22");
  EXPECT(ink("car") > 3 * small);
  rig.set("font=Sans 9000");
  EXPECT(ink("car") > 3 * small && is_one_with(rig.take_complaints().warnings, "font has a size of 9000"));
}
GST_END_TEST

long changed_by(const Rig& rig, Buffer input) {
  return std::ranges::count(rig.pixels(std::move(input)), 255);
}

GST_START_TEST(redaction_holds_over_missed_detections) {
  for (const std::string& backend : kBackends) {
    const Rig rig("hipcvredact method=fill color=0x00ffffff hold=3" + backend, kCanvas);
    for (int i = 0; i < 13; ++i) {
      if (i == 6) rig.set("n-threads=2");  // Which makes a new plan
      const bool is_found = i <= 4 || i == 8;
      EXPECT_EQ(changed_by(rig, is_found ? with_box("face") : frame(kCanvas, flat(kCanvas, {0}))),
                i <= 11 ? 12 * 12 : 0);
    }
    EXPECT_EQ(changed_by(rig, with_box("face")), 12 * 12);
    EXPECT_EQ(changed_by(rig, with_box("face", 150)), 2 * 12 * 12);
    const std::string larger = video("GRAY8", 400, 200);
    rig.set_input(larger);
    EXPECT_EQ(changed_by(rig, frame(larger, flat(larger, {0}))), 2 * 24 * 24);
    rig.send(gst_event_new_flush_start());
    rig.send(gst_event_new_flush_stop(TRUE));
    GstSegment segment;
    gst_segment_init(&segment, GST_FORMAT_TIME);
    rig.send(gst_event_new_segment(&segment));
    EXPECT_EQ(changed_by(rig, frame(larger, flat(larger, {0}))), 0);
    EXPECT(is_one_with(rig.take_complaints().warnings, "after a seek there are no boxes to hold"));
  }
}
GST_END_TEST

GST_START_TEST(redaction_fails_closed) {
  for (const std::string& backend : kBackends) {
    const Rig rig("hipcvredact method=fill color=0xffffffff" + backend, kCanvas);
    Buffer crowd = with_box("face");
    for (int i = 0; i < 10000; ++i) add_region(crowd, 0, 0, 1, 1);
    EXPECT_EQ(changed_by(rig, std::move(crowd)), 200 * 100);
    EXPECT(is_one_with(rig.take_complaints().warnings, "all of it is hidden"));

    Buffer broken = with_box("face");
    gst_buffer_set_size(broken.get(), 15000);
    EXPECT_EQ(rig.push(std::move(broken)), GST_FLOW_ERROR);
    EXPECT(gst_harness_buffers_in_queue(rig.harness()) == 0 &&
           is_one_with(rig.take_complaints().errors, "15000 bytes"));
  }
  EXPECT_EQ(changed_by(Rig("hipcvredact method=fill color=0xffffffff invert=true", kCanvas),
                       frame(kCanvas, flat(kCanvas, {0}))),
            200 * 100);
}
GST_END_TEST

GST_START_TEST(suppression_keeps_the_surest_in_their_order) {
  const Buffer input = frame(kCanvas, flat(kCanvas, {0}));
  add_param(add_region(input, 11, 10, 20, 20, "car"), "detection,confidence=0.5");
  add_param(add_region(input, 12, 10, 20, 20, "bus"), "detection,confidence=(float)0.25");
  add_param(add_region(input, 10, 10, 20, 20, "car"), "detection,confidence=0.75");
  add_region(input, 90, 10, 20, 20, "car");
  const auto kept = [&](const std::string& settings) {
    return Rig("hipcvnms " + settings, kCanvas).outcome(shared(input)).regions;
  };
  EXPECT_TEXT(kept(""), "(12,10,20,20)(10,10,20,20)(90,10,20,20)");
  EXPECT_TEXT(kept("per-label=false"), "(10,10,20,20)(90,10,20,20)");
  EXPECT_TEXT(kept("iou-threshold=0.95 min-confidence=0.5"), "(11,10,20,20)(10,10,20,20)(90,10,20,20)");
  EXPECT_TEXT(kept("max-boxes=1"), "(90,10,20,20)");
  EXPECT_EQ(gst_buffer_get_n_meta(input.get(), GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE), 4);
}
GST_END_TEST

GST_START_TEST(suppression_leaves_what_is_past_its_limit) {
  const Rig rig("hipcvnms", kCanvas);
  Buffer input = frame(kCanvas, flat(kCanvas, {0}));
  for (int i = 0; i < 100001; ++i) add_region(input, 1, 2, 3, 4);
  EXPECT_TEXT(rig.outcome(std::move(input)).regions, "(1,2,3,4)(1,2,3,4)");
  EXPECT(is_one_with(rig.take_complaints().warnings, "more than 100000"));
}
GST_END_TEST

GST_START_TEST(a_histogram_is_a_meta_and_a_message) {
  const std::string caps = video("BGRx", 4, 1);
  const Bytes pixels{0, 10, 200, 255, 0, 10, 200, 255, 0, 30, 200, 255, 255, 30, 200, 255};
  for (const std::string& backend : kBackends) {
    const Rig rig("hipcvhistogram bins=2" + backend, caps);
    const Buffer input = frame(caps, pixels);
    const Buffer output = rig.process(shared(input));
    EXPECT(pixels_of(output.get(), caps) == pixels &&
           gst_buffer_get_custom_meta(input.get(), "HipCvHistogramMeta") == nullptr);
    const GstStructure* report = meta_fields(output, "HipCvHistogramMeta");
    const GstStructure* green = item_of(report, "channels", 1);
    EXPECT_TEXT(gst_structure_get_string(green, "name"), "G");
    EXPECT(number_in(green, "min") == 10 && number_in(green, "max") == 30 &&
           number_in(green, "samples") == 4);
    EXPECT(number_in(green, "mean") == 20 && number_in(green, "deviation") == 10);
    EXPECT(numbers_in(item_of(report, "channels", 2), "counts") == std::vector<double>{3, 1});

    const Owned<GstBus> bus(gst_element_get_bus(rig.element()));
    GstMessage* message = gst_bus_pop_filtered(bus.get(), GST_MESSAGE_ELEMENT);
    EXPECT(message != nullptr && gst_message_has_name(message, "hipcvhistogram"));
    EXPECT_EQ(number_in(item_of(gst_message_get_structure(message), "channels", 0), "mean"), 200);
    gst_message_unref(message);

    rig.set("post-messages=false");
    rig.set("roi-label=*");
    Buffer marked = frame(caps, pixels);
    add_region(marked, 2, 0, 2, 1);
    add_region(marked, 3, 0, 9, 9);
    const GstBuffer* itself = marked.get();
    marked = rig.process(std::move(marked));
    EXPECT(marked.get() == itself && gst_bus_pop_filtered(bus.get(), GST_MESSAGE_ELEMENT) == nullptr);
    EXPECT(numbers_in(item_of(meta_fields(marked, "HipCvHistogramMeta"), "channels", 2), "counts") ==
           std::vector<double>{1, 1});
  }
}
GST_END_TEST

void add_detection_tests(TCase* tests) {
  tcase_add_test(tests, labels_are_text_and_stay_in_the_frame);
  tcase_add_test(tests, a_label_has_the_confidence_and_the_track);
  tcase_add_test(tests, redaction_holds_over_missed_detections);
  tcase_add_test(tests, redaction_fails_closed);
  tcase_add_test(tests, suppression_keeps_the_surest_in_their_order);
  tcase_add_test(tests, suppression_leaves_what_is_past_its_limit);
  tcase_add_test(tests, a_histogram_is_a_meta_and_a_message);
}

const TestGroup kDetectionTests({.name = "detections", .add_tests = add_detection_tests});

}  // namespace
}  // namespace elements
