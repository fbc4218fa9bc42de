// hipcvtrack, alone and before hipcvredact.
#include <algorithm>

#include "tests/elements/support/meddler.hpp"
#include "tests/elements/support/support.hpp"

namespace elements {
namespace {

const std::string kVideoAtRate = "video/x-raw,format=GRAY8,width=640,height=120,framerate=";
const std::string kTrackedVideo = kVideoAtRate + "30/1";

/// Returns a frame with no pixels, which the tracker never reads. A negative number gives no timestamp.
Buffer frame_to_track(int number) {
  Buffer buffer(gst_buffer_new());
  if (number >= 0) buffer->pts = gst_util_uint64_scale(number, GST_SECOND, 30);
  return buffer;
}

Buffer frame_with_thing(int number, int x) {
  Buffer buffer = frame_to_track(number);
  add_region(buffer, x, 40, 30, 30);
  return buffer;
}

std::vector<GstVideoRegionOfInterestMeta*> tracked_metas(const Buffer& buffer) {
  std::vector<GstVideoRegionOfInterestMeta*> metas;
  gpointer state = nullptr;
  while (GstMeta* meta = gst_buffer_iterate_meta_filtered(buffer.get(), &state,
                                                          GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE)) {
    metas.push_back(reinterpret_cast<GstVideoRegionOfInterestMeta*>(meta));
  }
  return metas;
}

/// Returns each region's id, or "-" for none, with "p" after it if it is predicted.
std::string track_ids(const Buffer& buffer) {
  std::string text;
  for (GstVideoRegionOfInterestMeta* meta : tracked_metas(buffer)) {
    const GstStructure* id = gst_video_region_of_interest_meta_get_param(meta, "object_id");
    text += text.empty() ? "" : " ";
    text += id != nullptr ? printed("%.0f", number_in(id, "id")) : "-";
    text += gst_video_region_of_interest_meta_get_param(meta, "predicted") != nullptr ? "p" : "";
  }
  return text;
}

void send_time_segment(const Rig& rig, double rate, GstClockTime base = 0) {
  GstSegment segment;
  gst_segment_init(&segment, GST_FORMAT_TIME);
  segment.rate = rate;
  segment.base = base;
  segment.stop = 100 * GST_SECOND;
  rig.send(gst_event_new_segment(&segment));
}

GST_START_TEST(every_detection_stays_and_the_chosen_ones_get_ids) {
  const Rig rig("hipcvtrack roi-label=thing", kTrackedVideo);
  rig.process(frame_to_track(0));
  for (int number = 1; number < 3; ++number) {
    const Buffer input = frame_with_thing(number, 10);
    add_region(input, 100, 40, 30, 30, "other");
    add_param(add_region(input, 200, 40, 30, 30), "detection,confidence=0.01");
    add_param(add_region(input, 300, 40, 30, 30), "object_id,id=77");
    add_region(input, 400, 40, 0, 0);
    const Buffer output = rig.process(shared(input));
    EXPECT_TEXT(regions_of(output), regions_of(input));
    EXPECT_TEXT(track_ids(output), number == 1 ? "- - - 1 -" : "2 - - 1 -");
    EXPECT_TEXT(track_ids(input), "- - - 77 -");
  }
  EXPECT_TEXT(track_ids(rig.process(frame_to_track(3))), "2p 1p");
  rig.set("predict=false");
  EXPECT_TEXT(track_ids(rig.process(frame_to_track(4))), "");
}
GST_END_TEST

GST_START_TEST(a_moving_face_never_shows_between_detections) {
  constexpr int kSide = 24;
  constexpr std::uint8_t kFace = 250;
  for (const int interval : {3, 5}) {
    for (const bool marks_skips : {false, true}) {
      const Rig rig("hipcvtrack ! hipcvredact method=fill color=0xff000000 hold=0 margin=0", kTrackedVideo);
      rig.process(frame(kTrackedVideo, flat(kTrackedVideo, {100})));  // The face then starts with no id
      for (int number = 0; number < 40; ++number) {
        const int x = 20 + 12 * number;
        Bytes pixels = flat(kTrackedVideo, {100});
        for (int y = 40; y < 40 + kSide; ++y) std::fill_n(pixels.begin() + y * 640 + x, kSide, kFace);
        Buffer input = frame(kTrackedVideo, pixels);
        input->pts = frame_to_track(number)->pts;
        if (number % interval == 0) {
          add_region(input, x, 40, kSide, kSide);
        } else if (marks_skips) {
          gst_buffer_add_custom_meta(input.get(), "HipCvSkippedMeta");
        }
        pixels = rig.pixels(std::move(input));
        note(printed("interval %d, frame %d", interval, number));
        EXPECT_EQ(std::ranges::count(pixels, kFace), 0);
        EXPECT(std::ranges::count(pixels, 100) > std::ssize(pixels) * 2 / 3);
      }
    }
  }
}
GST_END_TEST

GST_START_TEST(a_skipped_frame_is_not_a_miss) {
  for (const bool is_skipped : {false, true}) {
    const Rig rig("hipcvtrack max-age=0 min-hits=1", kTrackedVideo);
    rig.process(frame_with_thing(0, 10));
    Buffer between = frame_to_track(1);
    if (is_skipped) gst_buffer_add_custom_meta(between.get(), "HipCvSkippedMeta");
    EXPECT_TEXT(track_ids(rig.process(std::move(between))), is_skipped ? "1p" : "");
    EXPECT_TEXT(track_ids(rig.process(frame_with_thing(2, 10))), is_skipped ? "1" : "2");
  }
}
GST_END_TEST

GST_START_TEST(predictions_go_by_timestamps_in_either_direction_and_by_count_without) {
  for (const char* rate : {"30/1", "0/1", "90000/1"}) {
    for (const int way : {1, -1, 0}) {
      const Rig rig("hipcvtrack", kVideoAtRate + rate);
      if (way < 0) send_time_segment(rig, -1);
      const auto number_of = [&](int step) { return way == 0 ? -1 : 100 + way * step; };
      for (int step = 0; step < 20; ++step) {
        if (way == 0 || step % 4 != 2) rig.process(frame_with_thing(number_of(step), 10 * step));
      }
      const int last = way == 0 ? 20 : 30;
      const Buffer output = rig.process(frame_to_track(number_of(last)));
      EXPECT_TEXT(track_ids(output), "1p");
      EXPECT_NEAR(tracked_metas(output)[0]->x, 10 * last, 2);
      EXPECT(number_in(gst_video_region_of_interest_meta_get_param(tracked_metas(output)[0], "predicted"),
                       "width") < 400);
    }
  }
}
GST_END_TEST

GST_START_TEST(a_seek_a_loop_or_a_long_gap_ends_every_track) {
  const Rig rig("hipcvtrack min-hits=1", kTrackedVideo);
  const auto id_at = [&](int number) { return track_ids(rig.process(frame_with_thing(number, 10))); };
  EXPECT_TEXT(id_at(100), "1");
  rig.send(gst_event_new_flush_start());
  rig.send(gst_event_new_flush_stop(TRUE));
  send_time_segment(rig, 1);
  EXPECT_TEXT(id_at(101), "2");
  send_time_segment(rig, 1, GST_SECOND);
  EXPECT_TEXT(id_at(102), "2");
  EXPECT_TEXT(id_at(102), "2");
  EXPECT_TEXT(id_at(101), "2");
  EXPECT_TEXT(id_at(150), "2");
  send_time_segment(rig, 1, 2 * GST_SECOND);
  EXPECT_TEXT(id_at(170), "3");
  EXPECT_TEXT(id_at(0), "4");
  EXPECT_TEXT(id_at(500), "5");

  Buffer skipped = frame_to_track(900);
  gst_buffer_add_custom_meta(skipped.get(), "HipCvSkippedMeta");
  EXPECT_TEXT(track_ids(rig.process(std::move(skipped))), "");
  EXPECT(is_one_with(rig.take_complaints().warnings, "nothing is predicted"));
}
GST_END_TEST

GST_START_TEST(attributes_stay_with_a_track) {
  const Rig rig("hipcvtrack", kTrackedVideo);
  const auto values_after = [&](int number, const char* attributes) {
    Buffer input = frame_to_track(number);
    if (attributes != nullptr) add_param(add_region(input, 10, 40, 30, 30), attributes);
    const Buffer output = rig.process(std::move(input));
    const GstStructure* found =
        gst_video_region_of_interest_meta_get_param(tracked_metas(output).at(0), "attributes");
    EXPECT(found != nullptr);
    const GValue* values = gst_structure_get_value(found, "values");
    Strings texts;
    for (guint i = 0; i < gst_value_array_get_size(values); ++i) {
      texts.emplace_back(g_value_get_string(gst_value_array_get_value(values, i)));
    }
    std::ranges::sort(texts);
    return texts;
  };
  EXPECT(values_after(0, "attributes,names=<color>,values=<red>") == Strings{"red"});
  EXPECT(values_after(1, "unrelated") == Strings{"red"});
  EXPECT(values_after(2, "attributes,names=<kind>,values=<van>") == Strings{"red", "van"});
  EXPECT(values_after(3, "attributes,names=<color>,values=<blue>") == Strings{"blue", "van"});
  EXPECT(values_after(4, nullptr) == Strings{"blue", "van"});
}
GST_END_TEST

GST_START_TEST(detections_past_the_limit_stay_with_a_warning) {
  const Rig rig("hipcvtrack min-hits=1", video("GRAY8", 4096, 4096));
  for (int number = 0; number < 2; ++number) {
    Buffer input = frame_to_track(number);
    for (int i = 0; i < 10001; ++i) add_region(input, i % 100 * 40, i / 100 * 40, 30, 30);
    EXPECT(track_ids(rig.process(std::move(input))).ends_with(" 9999 10000 -"));
  }
  EXPECT(is_one_with(rig.take_complaints().warnings, "the rest are not tracked"));
}
GST_END_TEST

GST_START_TEST(objects_that_keep_coming_are_all_counted_in_bounded_memory) {
  const std::string caps = video("GRAY8", 320, 8);
  const std::string events = scratch_path("soak.jsonl");
  const Rig rig("hipcvtrack ! hipcvzones line=<160,0,160,8> post-messages=false events=" + events +
                    " ! hipcvzones polygon=<200,0,330,0,330,8,200,8> post-messages=false",
                caps);
  constexpr int kSpacing = 10;  // In frames
  const int frames = effort(3000, 1000000);
  const Buffer blank = frame(caps, flat(caps, {0}));
  std::int64_t settled = 0;
  for (int number = 0; number < frames; ++number) {
    Buffer input(gst_buffer_copy(blank.get()));
    input->pts = frame_to_track(number)->pts;
    for (int age = number % kSpacing; age <= std::min(number, 35); age += kSpacing) {
      add_region(input, 8 * age, 0, 20, 8);
    }
    // An expectation on each frame would make Check's log grow.
    if (rig.push(std::move(input)) != GST_FLOW_OK) break;
    rig.take_outputs();
    if (number == 499) settled = heap_bytes();
  }
  EXPECT_NEAR(static_cast<double>(heap_bytes() - settled), 0, 16384);
  const int crossings = frames / kSpacing - 1;
  EXPECT_EQ(std::ranges::count(read_file(events), '\n'), crossings);
}
GST_END_TEST

GST_START_TEST(a_detectors_search_areas_are_not_tracked_unless_they_are_named) {
  for (const bool is_named : {false, true}) {
    const Rig rig(is_named ? "hipcvtrack roi-label=*" : "hipcvtrack", kTrackedVideo);
    Buffer input = frame_to_track(0);
    add_region(input, 10, 40, 30, 30, "motion")->id = 5;
    GstVideoRegionOfInterestMeta* found = add_region(input, 10, 40, 30, 30);
    found->parent_id = 5;
    add_param(found, "detection,confidence=0.9");
    EXPECT_TEXT(track_ids(rig.process(std::move(input))), is_named ? "1 2" : "- 1");
    Buffer next = frame_to_track(1);
    add_region(next, 10, 40, 30, 30, "motion");
    EXPECT_TEXT(track_ids(rig.process(std::move(next))), is_named ? "1 2p" : "- 1p");
  }
}
GST_END_TEST

GST_START_TEST(our_predictions_take_the_place_of_an_earlier_trackers) {
  for (const char* second : {"", " predict=false", " roi-label=other"}) {
    const Rig rig(printed("hipcvtrack ! hipcvtrack%s", second), kTrackedVideo);
    rig.process(frame_with_thing(0, 10));
    Buffer input = frame_to_track(1);
    add_region(input, 400, 40, 30, 30, "other");
    EXPECT_EQ(std::ranges::count(track_ids(rig.process(std::move(input))), 'p'), 1);
  }
}
GST_END_TEST

GST_START_TEST(suppression_leaves_predictions_out) {
  for (const char* settings : {"metric=ios", "min-size=10 max-size=20 min-confidence=0.1 max-boxes=1"}) {
    Buffer input = frame_with_thing(0, 10);
    add_param(tracked_metas(input)[0], "predicted,x=0,y=30,width=50,height=50");
    add_param(add_region(input, 10, 40, 12, 12), "detection,confidence=0.6");
    const Rig rig(printed("hipcvnms %s", settings), kTrackedVideo);
    EXPECT_TEXT(track_ids(rig.process(std::move(input))), "-p -");
  }
}
GST_END_TEST

void add_track_tests(TCase* tests) {
  tcase_add_test(tests, every_detection_stays_and_the_chosen_ones_get_ids);
  tcase_add_test(tests, a_moving_face_never_shows_between_detections);
  tcase_add_test(tests, a_skipped_frame_is_not_a_miss);
  tcase_add_test(tests, predictions_go_by_timestamps_in_either_direction_and_by_count_without);
  tcase_add_test(tests, a_seek_a_loop_or_a_long_gap_ends_every_track);
  tcase_add_test(tests, attributes_stay_with_a_track);
  tcase_add_test(tests, detections_past_the_limit_stay_with_a_warning);
  tcase_add_test(tests, objects_that_keep_coming_are_all_counted_in_bounded_memory);
  tcase_add_test(tests, a_detectors_search_areas_are_not_tracked_unless_they_are_named);
  tcase_add_test(tests, our_predictions_take_the_place_of_an_earlier_trackers);
  tcase_add_test(tests, suppression_leaves_predictions_out);
}

const TestGroup kTrackTests({.name = "track", .add_tests = add_track_tests});

}  // namespace
}  // namespace elements
