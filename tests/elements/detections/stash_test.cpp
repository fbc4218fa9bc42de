// hipcvstash and hipcvrestore.
#include "tests/elements/support/support.hpp"

namespace elements {
namespace {

const std::string kShrunk = "hipcvresize ! video/x-raw,format=RGB,width=32,height=24";

std::string stashed(const std::string& between) { return "hipcvstash ! " + between + " ! hipcvrestore"; }

GST_START_TEST(the_frame_itself_comes_back_with_the_boxes_found) {
  const std::string caps = video("NV12", 1920, 1080);
  for (const std::string small : {"hipcvresize fit=letterbox ! video/x-raw,format=RGB,width=640,height=640",
                                  "hipcvresize fit=letterbox backend=hip ! video/x-raw,width=640,height=640 "
                                  "! videoconvert ! video/x-raw,format=BGR"}) {
    const Rig rig(stashed(small + " ! hipcvregions boxes=<300,380,160,121,0,0,640,100> ! hipcvboxes"), caps);
    Buffer input = frame(caps, flat(caps, {50, 60}));
    const GstBuffer* itself = input.get();
    const Buffer output = rig.process(std::move(input));
    EXPECT(output.get() == itself && gst_buffer_is_writable(output.get()) &&
           gst_buffer_is_all_memory_writable(output.get()));
    EXPECT(pixels_of(output.get(), rig.output_caps()) == flat(caps, {50, 60}));
    EXPECT_TEXT(regions_of(output), "(900,720,480,360)");
    EXPECT(gst_buffer_get_custom_meta(output.get(), "HipCvGeometryMeta") == nullptr);
  }
}
GST_END_TEST

GST_START_TEST(nothing_in_between_changes_the_frame) {
  for (const std::string between :
       {"hipcvboxes thickness=-1", "hipcvboxes backend=hip", "videobalance brightness=0.5", "identity",
        "hipcvtensor width=9 height=9", "videoscale ! video/x-raw,width=32,height=24"}) {
    const std::string caps = video("I420", 64, 48, ",pixel-aspect-ratio=1/1");
    const Rig rig(stashed(between), caps);
    EXPECT(rig.outcome(busy_frame(caps)) == Rig("identity", caps).outcome(busy_frame(caps)));
  }
}
GST_END_TEST

GST_START_TEST(older_boxes_come_back_once_and_exact) {
  const Buffer input = frame(kGray, noise(kGray));
  add_region(input, 1, 1, 3, 3, "cut off");
  add_param(add_region(input, 21, 11, 7, 7), "detection,confidence=0.5");
  const Rig rig(
      stashed("hipcvcrop x=16 y=8 width=32 height=24 ! hipcvresize ! video/x-raw,width=8,height=6 ! "
              "hipcvhistogram ! hipcvregions boxes=<1,1,2,2>"),
      kGray);
  const Buffer output = rig.process(shared(input));
  EXPECT_TEXT(regions_of(output), "(1,1,3,3)(21,11,7,7)(20,12,8,8)");
  EXPECT_TEXT(regions_of(input), "(1,1,3,3)(21,11,7,7)");
  EXPECT_EQ(number_in(item_of(meta_fields(output, "HipCvHistogramMeta"), "channels", 0), "samples"), 48);
}
GST_END_TEST

GST_START_TEST(stashes_nest) {
  const Rig rig(
      stashed(kShrunk + " ! " + stashed("hipcvflip video-direction=horiz ! hipcvregions boxes=<0,0,4,4>")),
      kGray);
  const Outcome outcome = rig.outcome(frame(kGray, noise(kGray)));
  EXPECT(outcome.pixels == noise(kGray));
  EXPECT_TEXT(outcome.regions, "(56,0,8,8)");
}
GST_END_TEST

GST_START_TEST(it_copies_only_for_a_downstream_that_needs_it) {
  for (const std::string& caps : {kSmall, video("AYUV", 18, 10)}) {
    for (const bool reads_meta : {false, true}) {
      const Rig rig(stashed("hipcvregions boxes=<1,1,2,2>"), caps);
      if (reads_meta) {
        gst_harness_add_propose_allocation_meta(rig.harness(), GST_VIDEO_META_API_TYPE, nullptr);
      }
      const Buffer output = rig.process(frame(caps, noise(caps), Packing::padded));
      EXPECT_EQ(gst_buffer_get_size(output.get()) > info_of(caps).size, reads_meta);
      EXPECT(pixels_of(output.get(), caps) == noise(caps) && regions_of(output) == "(1,1,2,2)");
    }
  }
  const std::string elsewhere = "video/x-raw(memory:Elsewhere)" + kSmall.substr(kSmall.find(','));
  const Rig rig(stashed("identity"), elsewhere, "video/x-raw");
  EXPECT(rig.outcome(busy_frame(kSmall)) == Rig("identity", kSmall).outcome(busy_frame(kSmall)));
}
GST_END_TEST

GST_START_TEST(it_survives_queues_drops_and_changes_of_size) {
  Pipeline pipeline(
      Pipeline::source("in", kGray) +
      stashed("queue ! " + kShrunk +
              " ! videorate drop-only=true max-rate=12 ! hipcvregions boxes=<8,6,8,6> ! queue") +
      " ! OUT");
  const std::string larger = video("GRAY8", 128, 96);
  for (int i = 0; i < 20; ++i) {
    const std::string& caps = i < 10 ? kGray : larger;
    gst_util_set_object_arg(G_OBJECT(pipeline.element("in")), "caps", caps.c_str());
    pipeline.push("in", frame(caps, flat(caps, {static_cast<std::uint8_t>(i)})), 40 * i, 40);
  }
  pipeline.end("in");
  const std::vector outputs = pipeline.pull_all();
  EXPECT(outputs.size() > 5 && outputs.size() < 15);
  for (const Pipeline::Output& output : outputs) {
    const std::uint8_t number = output.pixels()[0];
    EXPECT(output.pixels() == flat(number < 10 ? kGray : larger, {number}));
    EXPECT_TEXT(regions_of(output.buffer), number < 10 ? "(16,12,16,12)" : "(32,24,32,24)");
  }
}
GST_END_TEST

GST_START_TEST(it_survives_seeks) {
  const std::string source = "videotestsrc pattern=ball animation-mode=running-time ! " + kGray + " ! ";
  Pipeline pipeline(
      source + stashed("queue max-size-buffers=3 ! " + kShrunk + " ! queue max-size-buffers=3") + " ! OUT");
  Pipeline plain(source + "OUT");
  for (const int time : {2000, 400}) {
    pipeline.seek(time);
    plain.seek(time);
    const Pipeline::Output output = pipeline.pull();
    EXPECT(output.milliseconds() == time && output.pixels() == plain.pull().pixels());
  }
}
GST_END_TEST

GST_START_TEST(upstream_is_asked_for_more_buffers) {
  const Rig rig(stashed(kShrunk), kGray);
  rig.process(busy_frame(kGray));
  const Owned<GstQuery> query(
      gst_query_new_allocation(Owned<GstCaps>(gst_caps_from_string(kGray.c_str())).get(), TRUE));
  EXPECT(gst_pad_peer_query(rig.harness()->srcpad, query.get()));
  guint least = 0;
  gst_query_parse_nth_allocation_pool(query.get(), 0, nullptr, nullptr, &least, nullptr);
  EXPECT_EQ(least, 4);
}
GST_END_TEST

GST_START_TEST(a_lost_way_back_is_an_error_that_names_the_cause) {
  const std::string remap =
      "hipcvremap map-type=relative-normalized map=" + write_map("shift.npy", 1, 1, {0.1F, 0});
  const std::vector<std::pair<std::string, std::string>> cases{
      {"hipcvrestore", "there is no hipcvstash upstream"},
      {stashed("hipcvcrop x=2 ! hipcvrestore"), "there is no hipcvstash upstream"},
      {stashed(remap), "without keeping its HipCvGeometryMeta"},
      {stashed(remap + " ! " + kShrunk), "without keeping its HipCvGeometryMeta"},
      {stashed("capssetter caps=video/x-raw,height=24"),
       "the frame is 64x24, but its HipCvGeometryMeta is for 64x48"},
      {stashed(kShrunk) + " ! video/x-raw,format=RGB", "Put hipcvconvert after this element"}};
  for (const auto& [line, words] : cases) {
    EXPECT(is_one_with(
        launch(printed("videotestsrc num-buffers=1 ! %s ! %s ! fakesink", kGray.c_str(), line.c_str()))
            .errors,
        words));
  }
  EXPECT(launch("videotestsrc num-buffers=0 ! " + stashed(kShrunk) + " ! fakesink").errors.empty());
}
GST_END_TEST

void add_stash_tests(TCase* tests) {
  tcase_add_test(tests, the_frame_itself_comes_back_with_the_boxes_found);
  tcase_add_test(tests, nothing_in_between_changes_the_frame);
  tcase_add_test(tests, older_boxes_come_back_once_and_exact);
  tcase_add_test(tests, stashes_nest);
  tcase_add_test(tests, it_copies_only_for_a_downstream_that_needs_it);
  tcase_add_test(tests, it_survives_queues_drops_and_changes_of_size);
  tcase_add_test(tests, it_survives_seeks);
  tcase_add_test(tests, upstream_is_asked_for_more_buffers);
  tcase_add_test(tests, a_lost_way_back_is_an_error_that_names_the_cause);
}

const TestGroup kStashTests({.name = "stash", .add_tests = add_stash_tests});

}  // namespace
}  // namespace elements
