// Pointer events, orientation tags, QoS and flushes.
#include <gst/video/navigation.h>

#include <cmath>

#include "tests/elements/support/support.hpp"

namespace elements {
namespace {

/// Where upstream is told that the pointer is.
std::string pointed_at(const Rig& rig, double x, double y) {
  GstEvent* sent = gst_navigation_event_new_mouse_move(x, y, GST_NAVIGATION_MODIFIER_NONE);
  gst_harness_push_upstream_event(rig.harness(), gst_event_ref(sent));
  std::string place;
  while (GstEvent* event = gst_harness_try_pull_upstream_event(rig.harness())) {
    double new_x = 0;
    double new_y = 0;
    if (GST_EVENT_TYPE(event) == GST_EVENT_NAVIGATION &&
        gst_navigation_event_get_coordinates(event, &new_x, &new_y)) {
      place += printed("%g,%g", new_x, new_y);
    }
    gst_event_unref(event);
  }
  double sent_x = 0;
  EXPECT(gst_navigation_event_get_coordinates(sent, &sent_x, nullptr) && sent_x == x);
  gst_event_unref(sent);
  return place;
}

GstEvent* orientation_tag(const char* orientation, GstTagScope scope = GST_TAG_SCOPE_STREAM) {
  GstTagList* tags = gst_tag_list_new(GST_TAG_IMAGE_ORIENTATION, orientation, GST_TAG_TITLE, "kept", nullptr);
  gst_tag_list_set_scope(tags, scope);
  return gst_event_new_tag(tags);
}

std::string last_forwarded_orientation(const Rig& rig, GstTagScope scope) {
  std::string orientation;
  while (GstEvent* event = gst_harness_try_pull_event(rig.harness())) {
    GstTagList* tags = nullptr;
    const gchar* value = nullptr;
    if (GST_EVENT_TYPE(event) == GST_EVENT_TAG) gst_event_parse_tag(event, &tags);
    if (tags != nullptr && gst_tag_list_peek_string_index(tags, GST_TAG_IMAGE_ORIENTATION, 0, &value)) {
      EXPECT(gst_tag_list_get_tag_size(tags, GST_TAG_TITLE) == 1 && gst_tag_list_get_scope(tags) == scope);
      orientation = value;
    }
    gst_event_unref(event);
  }
  return orientation;
}

bool turns(const Rig& rig, const std::string& direction) {
  const Outcome expected = Rig("hipcvflip video-direction=" + direction, kGray).outcome(busy_frame(kGray));
  return rig.outcome(busy_frame(kGray)) == expected;
}

Buffer frame_at(GstClockTime time) {
  Buffer buffer = busy_frame(kGray);
  buffer->pts = time;
  buffer->duration = 40 * GST_MSECOND;
  return buffer;
}

GST_START_TEST(the_pointer_moves_only_where_pixels_do) {
  const Subject& it = subject(__i__);
  EXPECT_EQ(pointed_at(Rig(it.lines()[0], kGray, it.output), 3, 5) != "3,5", it.moves_pixels);
  EXPECT_TEXT(pointed_at(Rig(it.lines()[0], "", it.output), 3, 5), "3,5");
}
GST_END_TEST

GST_START_TEST(the_pointer_goes_back_through_the_inverse) {
  EXPECT_TEXT(pointed_at(Rig("hipcvresize", kGray, "video/x-raw,width=32"), 3, 5), "6,10");
  EXPECT_TEXT(pointed_at(Rig("hipcvtensor fit=letterbox width=32 height=32", kGray), 3, 5), "6,2");
  EXPECT_TEXT(pointed_at(Rig("hipcvcrop x=4 y=8", kGray), 3, 5), "7,13");
  EXPECT_TEXT(pointed_at(Rig("hipcvrotate angle=90", kGray), 32, 4), "52,24");
  const std::string map = write_map("pointer.npy", 3, 1, {9, 2, 7, 2, NAN, 0});
  EXPECT_TEXT(pointed_at(Rig("hipcvremap map=" + map, kGray), 1.25, 0.5), "8,2.5");
  EXPECT_TEXT(pointed_at(Rig("hipcvremap map=" + map, kGray), 2.5, 0.5), "-1,-1");
  const Rig flip("hipcvflip video-direction=90r", kGray);
  EXPECT_TEXT(pointed_at(flip, 3, 5), "5,45");
  flip.set("video-direction=horiz");
  flip.process(busy_frame(kGray));
  EXPECT_TEXT(pointed_at(flip, 3, 5), "61,5");
}
GST_END_TEST

GST_START_TEST(auto_follows_the_tag_and_forwards_it_upright) {
  const Rig rig("hipcvflip video-direction=auto", kGray);
  EXPECT(turns(rig, "identity"));
  for (const auto& [tag, direction] : {std::pair{"rotate-90", "90r"},
                                       {"rotate-180", "180"},
                                       {"rotate-270", "90l"},
                                       {"flip-rotate-0", "horiz"},
                                       {"flip-rotate-180", "vert"},
                                       {"rotate-0", "identity"}}) {
    rig.send(orientation_tag(tag));
    EXPECT(turns(rig, direction));
    EXPECT_TEXT(last_forwarded_orientation(rig, GST_TAG_SCOPE_STREAM), "rotate-0");
  }
}
GST_END_TEST

GST_START_TEST(a_stream_tag_beats_a_global_one) {
  const Rig rig("hipcvflip video-direction=auto", kGray);
  rig.send(orientation_tag("rotate-90", GST_TAG_SCOPE_GLOBAL));
  EXPECT(turns(rig, "90r"));
  EXPECT_TEXT(last_forwarded_orientation(rig, GST_TAG_SCOPE_GLOBAL), "rotate-0");
  rig.send(orientation_tag("rotate-180"));
  rig.send(orientation_tag("rotate-270", GST_TAG_SCOPE_GLOBAL));
  EXPECT(turns(rig, "180"));
}
GST_END_TEST

GST_START_TEST(a_new_stream_forgets_the_tags) {
  for (const GstTagScope scope : {GST_TAG_SCOPE_STREAM, GST_TAG_SCOPE_GLOBAL}) {
    const Rig rig("hipcvflip video-direction=auto", kGray);
    rig.send(orientation_tag("rotate-90", scope));
    EXPECT(turns(rig, "90r"));
    rig.send(gst_event_new_stream_start("next"));
    EXPECT(turns(rig, "identity"));
  }
}
GST_END_TEST

GST_START_TEST(a_fixed_direction_leaves_the_tag_alone) {
  const Rig rig("hipcvflip video-direction=horiz", kGray);
  rig.send(orientation_tag("rotate-90"));
  EXPECT(turns(rig, "horiz"));
  EXPECT_TEXT(last_forwarded_orientation(rig, GST_TAG_SCOPE_STREAM), "rotate-90");
  rig.set("video-direction=auto");
  EXPECT(turns(rig, "90r"));
}
GST_END_TEST

GST_START_TEST(late_frames_are_dropped_until_a_flush) {
  const Subject& it = subject(__i__);
  const Rig rig(it.lines().back(), kGray, it.output);
  const Outcome expected = rig.outcome(frame_at(0));
  gst_harness_push_upstream_event(rig.harness(), gst_event_new_qos(GST_QOS_TYPE_UNDERFLOW, 2, GST_SECOND, 0));
  EXPECT_EQ(rig.push(frame_at(40 * GST_MSECOND)), GST_FLOW_OK);
  EXPECT_EQ(Buffer(gst_harness_try_pull(rig.harness())) == nullptr, it.touches_pixels());
  EXPECT(rig.outcome(frame_at(5 * GST_SECOND)) == expected);

  GstSegment segment;
  gst_segment_init(&segment, GST_FORMAT_TIME);
  rig.send(gst_event_new_flush_start());
  EXPECT_EQ(rig.push(frame_at(0)), GST_FLOW_FLUSHING);
  rig.send(gst_event_new_flush_stop(TRUE));
  rig.send(gst_event_new_segment(&segment));
  EXPECT(rig.outcome(frame_at(0)) == expected);
}
GST_END_TEST

void add_event_tests(TCase* tests) {
  ADD_FOR_EACH_ELEMENT_BUT(tests, the_pointer_moves_only_where_pixels_do, kAggregators);
  ADD_FOR_EACH_ELEMENT_BUT(tests, late_frames_are_dropped_until_a_flush, kAggregators);
  tcase_add_test(tests, the_pointer_goes_back_through_the_inverse);
  tcase_add_test(tests, auto_follows_the_tag_and_forwards_it_upright);
  tcase_add_test(tests, a_stream_tag_beats_a_global_one);
  tcase_add_test(tests, a_new_stream_forgets_the_tags);
  tcase_add_test(tests, a_fixed_direction_leaves_the_tag_alone);
}

const TestGroup kEventTests({.name = "events", .add_tests = add_event_tests});

}  // namespace
}  // namespace elements
