// hipcvzones: its events, its files, its filter and its drawing.
#include <algorithm>
#include <span>

#include "tests/elements/support/support.hpp"

namespace elements {
namespace {

const std::string kZonedVideo = video("GRAY8", 200, 100);
const std::string kRightHalf = " polygon=<100,0,200,0,200,100,100,100>";

/// Returns a frame of a stream at 10 frames a second, in which track 7 has its centre at (x, 50).
Buffer frame_with_visitor(int number, int x, const char* label = "car") {
  Buffer buffer = frame(kZonedVideo, flat(kZonedVideo, {0}));
  buffer->pts = number * 100 * GST_MSECOND;
  add_param(add_region(buffer, x - 5, 45, 10, 10, label), "object_id,id=7");
  return buffer;
}

/// Returns the element messages that wait on the rig's bus.
std::vector<Owned<GstStructure>> zone_messages(const Rig& rig) {
  const Owned<GstBus> bus(gst_element_get_bus(rig.element()));
  std::vector<Owned<GstStructure>> found;
  while (GstMessage* message = gst_bus_pop(bus.get())) {
    EXPECT(GST_MESSAGE_TYPE(message) != GST_MESSAGE_ERROR &&
           GST_MESSAGE_TYPE(message) != GST_MESSAGE_WARNING);
    if (gst_message_has_name(message, "hipcvzones")) {
      found.emplace_back(gst_structure_copy(gst_message_get_structure(message)));
    }
    gst_message_unref(message);
  }
  return found;
}

GST_START_TEST(events_reach_the_file_and_the_bus_as_they_happen) {
  const std::string path = scratch_path("events.jsonl");
  const Rig rig("hipcvzones line=<50,0,50,100> dwell-time=0.1 events=" + path + kRightHalf, kZonedVideo);
  g_object_set(rig.element(), "source", "\"é\\\t\xff", nullptr);
  const std::string source = R"(,"source":"\"é\\\u0009)"
                             "\xef\xbf\xbd\"}\n";
  const std::vector<std::pair<int, std::string>> steps{
      {20, ""},
      {70,
       R"({"event":"cross","zone":"line","direction":"right","track":7,"label":"a\"b","pts":100000000,"count":1)"},
      {150,
       R"({"event":"enter","zone":"polygon","track":7,"label":"a\"b","pts":200000000,"count":1,"occupancy":1)"},
      {150,
       R"({"event":"dwell","zone":"polygon","track":7,"label":"a\"b","pts":300000000,"count":1,"occupancy":1,)"
       R"("dwell":0.100)"},
      {70,
       R"({"event":"leave","zone":"polygon","track":7,"label":"a\"b","pts":400000000,"count":1,"occupancy":0,)"
       R"("dwell":0.200,"reason":"moved")"}};
  std::string expected;
  for (int number = 0; const auto& [x, line] : steps) {
    const Buffer input = frame_with_visitor(number++, x, "a\"b");
    EXPECT(rig.process(shared(input)).get() == input.get());
    if (!line.empty()) expected += line + source;
    EXPECT_TEXT(read_file(path), expected);
  }
  const std::vector<Owned<GstStructure>> messages = zone_messages(rig);
  EXPECT_EQ(messages.size(), 4);
  EXPECT_TEXT(gst_structure_get_string(messages[0].get(), "direction"), "right");
  EXPECT_EQ(number_in(messages[0].get(), "track"), 7);
  EXPECT_NEAR(number_in(messages[3].get(), "dwell"), 0.2, 1e-9);
}
GST_END_TEST

GST_START_TEST(every_visit_ends_and_a_seek_crosses_nothing) {
  const std::string path = scratch_path("visits.jsonl");
  const Rig rig("hipcvzones line=<50,0,50,100> max-age=0 events=" + path + kRightHalf, kZonedVideo);
  const auto last_events = [&] {
    std::string words;
    for (const Owned<GstStructure>& fields : zone_messages(rig)) {
      const char* reason = gst_structure_get_string(fields.get(), "reason");
      words += reason != nullptr ? reason : gst_structure_get_string(fields.get(), "event");
      words += printed("%.0f ", number_in(fields.get(), "count"));
    }
    return words;
  };
  rig.process(frame_with_visitor(0, 150));
  rig.send(gst_event_new_flush_start());
  rig.send(gst_event_new_flush_stop(TRUE));
  GstSegment segment;
  gst_segment_init(&segment, GST_FORMAT_TIME);
  rig.send(gst_event_new_segment(&segment));
  rig.process(frame_with_visitor(1, 20));
  EXPECT_TEXT(last_events(), "enter1 reset1 ");

  rig.process(frame_with_visitor(900, 150));
  rig.process(frame(kZonedVideo, flat(kZonedVideo, {0})));
  EXPECT_TEXT(last_events(), "enter2 lost2 ");
  rig.process(frame_with_visitor(902, 150));
  rig.set("line=<160,0,160,100>");
  rig.process(frame_with_visitor(903, 170));
  rig.send(gst_event_new_eos());
  EXPECT_TEXT(last_events(), "enter3 reset3 enter4 end4 ");
  EXPECT_EQ(std::ranges::count(read_file(path), '\n'), 8);
}
GST_END_TEST

GST_START_TEST(a_late_frame_is_still_counted) {
  const Rig rig("hipcvzones line=<50,0,50,100>", kZonedVideo);
  rig.process(frame_with_visitor(0, 20));
  gst_harness_push_upstream_event(rig.harness(),
                                  gst_event_new_qos(GST_QOS_TYPE_UNDERFLOW, 2, 9 * GST_SECOND, 0));
  rig.process(frame_with_visitor(1, 80));
  EXPECT_EQ(zone_messages(rig).size(), 1);
}
GST_END_TEST

GST_START_TEST(zones_that_cannot_work_are_errors) {
  const std::string file = write_file("good-zones.json", R"({"lines":[[0,0,9,9]]})");
  const std::vector<std::pair<std::string, std::string>> cases{
      {"line=<1,2,3>", "line has 3 numbers"},
      {"polygon=<1,2,3,4>", "three or more points"},
      {"line=<0,0,9,9> filter=true", "there is no polygon"},
      {"line=<0,0,9,9> location=" + file, "cannot be used with"},
      {"location=" + file + " events=" + file, "would be overwritten"},
      {"location=" + write_file("bad-zones.json", "{\n]"), "bad-zones.json: the file is not valid JSON"},
      {"line=<0,0,9,9> events=" + scratch_path("no/such/folder"), "cannot be made"},
      {"polygon=<0,0,99,0,0,99> events=/dev/full", "No space left on device"}};
  for (const auto& [settings, words] : cases) {
    const Complaints complaints =
        launch("videotestsrc num-buffers=3 ! hipcvregions boxes=<5,5,9,9> ! hipcvtrack ! hipcvzones " +
               settings + " ! fakesink");
    EXPECT(is_one_with(complaints.errors, words));
  }
}
GST_END_TEST

GST_START_TEST(zones_that_will_count_nothing_give_a_warning) {
  const auto warnings_of = [](const std::string& rest) {
    return launch("videotestsrc num-buffers=3 ! hipcvregions boxes=<5,5,9,9> ! " + rest + " ! fakesink")
        .warnings;
  };
  EXPECT(is_one_with(warnings_of("hipcvzones line=<0,0,9,9>"), "Put hipcvtrack before"));
  EXPECT(
      is_one_with(warnings_of("hipcvtrack ! hipcvzones line=<0,400,1280,400>"), "outside the 320x240 frame"));
  EXPECT(
      is_one_with(warnings_of("hipcvtrack ! hipcvzones line=<0.0,0.5,1.0,0.5>"), "fractions of the frame"));
  EXPECT_TEXT(joined(warnings_of("hipcvtrack ! hipcvzones line=<0,0,9,9>")), "");
}
GST_END_TEST

GST_START_TEST(filter_removes_only_watched_detections_outside_every_polygon) {
  const Rig rig("hipcvzones filter=true roi-label=car" + kRightHalf, kZonedVideo);
  const Buffer input = frame_with_visitor(0, 20);
  add_region(input, 150, 10, 9, 9, "car");
  add_region(input, 30, 10, 9, 9, "person");
  EXPECT_TEXT(rig.outcome(shared(input)).regions, "(150,10,9,9)(30,10,9,9)");
  EXPECT_TEXT(regions_of(input), "(15,45,10,10)(150,10,9,9)(30,10,9,9)");
}
GST_END_TEST

GST_START_TEST(zones_are_drawn_where_the_file_puts_them_with_their_counts) {
  const std::string file =
      write_file("drawn-zones.json", R"({"width":1,"height":1,"lines":{"a":[0.25,0,0.45,1]}})");
  std::vector<Bytes> pictures;
  for (const std::string& backend : kBackends) {
    const Rig rig("hipcvzones draw=true color=0xffffffff location=" + (file + backend), kZonedVideo);
    const Bytes before = rig.pixels(frame_with_visitor(0, 20));
    const std::span row = std::span(before).subspan(80 * 200, 200);
    EXPECT(row[82] == 255 && row[78] == 0 && row[86] == 0);
    EXPECT(std::ranges::any_of(row, [](int level) { return level > 0 && level < 255; }));
    EXPECT(rig.pixels(frame_with_visitor(1, 20)) == before);
    pictures.push_back(rig.pixels(frame_with_visitor(2, 150)));
    EXPECT(pictures.back() != before);
  }
  EXPECT(pictures[0] == pictures[1]);
}
GST_END_TEST

GST_START_TEST(a_frame_that_starts_before_its_segment_has_the_segments_time) {
  const Rig rig("hipcvzones" + kRightHalf, kZonedVideo);
  GstSegment segment;
  gst_segment_init(&segment, GST_FORMAT_TIME);
  segment.start = segment.time = 150 * GST_MSECOND;
  rig.send(gst_event_new_segment(&segment));
  rig.process(frame_with_visitor(1, 150));
  EXPECT_EQ(number_in(zone_messages(rig).at(0).get(), "pts"), 150 * GST_MSECOND);
}
GST_END_TEST

void add_zones_tests(TCase* tests) {
  tcase_add_test(tests, events_reach_the_file_and_the_bus_as_they_happen);
  tcase_add_test(tests, every_visit_ends_and_a_seek_crosses_nothing);
  tcase_add_test(tests, a_late_frame_is_still_counted);
  tcase_add_test(tests, zones_that_cannot_work_are_errors);
  tcase_add_test(tests, zones_that_will_count_nothing_give_a_warning);
  tcase_add_test(tests, filter_removes_only_watched_detections_outside_every_polygon);
  tcase_add_test(tests, zones_are_drawn_where_the_file_puts_them_with_their_counts);
  tcase_add_test(tests, a_frame_that_starts_before_its_segment_has_the_segments_time);
}

const TestGroup kZonesTests({.name = "zones", .add_tests = add_zones_tests});

}  // namespace
}  // namespace elements
