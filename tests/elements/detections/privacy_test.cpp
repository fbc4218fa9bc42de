// Ways in which redaction could fail. In each, the object is hidden or the bus gets a warning.
#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "tests/elements/support/support.hpp"

namespace elements {
namespace {

const std::string kWhiteOut = "hipcvredact method=fill color=0xffffffff margin=0";

Buffer dark_frame(int number, const std::string& caps = kGray) {
  Buffer buffer = frame(caps, flat(caps, {0}));
  buffer->pts = number * 40 * GST_MSECOND;
  buffer->duration = 40 * GST_MSECOND;
  return buffer;
}

/// Each label has a box of 4 by 4 pixels.
Buffer labelled_frame(const Strings& labels, int number = 0) {
  Buffer buffer = dark_frame(number);
  for (int x = 2; const std::string& label : labels) {
    add_region(buffer, std::exchange(x, x + 8), 8, 4, 4, label.c_str());
  }
  return buffer;
}

long hidden_pixels(const Rig& rig, Buffer input) {
  return std::ranges::count(rig.pixels(std::move(input)), 255);
}

GST_START_TEST(roi_label_is_a_list) {
  const Strings labels{"face", "plate", "Smith, J", "cat"};
  for (const auto& [list, boxes] : std::vector<std::pair<std::string, int>>{
           {"face,plate", 2}, {" plate , face,", 2}, {"Smith, J", 1}, {"car,face", 1}, {"face,*", 4}}) {
    EXPECT_EQ(hidden_pixels(Rig(printed(R"(%s roi-label="%s")", kWhiteOut.c_str(), list.c_str()), kGray),
                            labelled_frame(labels)),
              16 * boxes);
  }
  const Buffer crops =
      Rig("hipcvtensor width=2 height=2 roi-label=face,cat", kGray).process(labelled_frame(labels));
  EXPECT_EQ(number_in(meta_fields(crops, "HipCvBatchMeta"), "count"), 2);
}
GST_END_TEST

GST_START_TEST(a_label_that_nearly_matches_gives_one_warning) {
  for (const std::string element : {"hipcvredact", "hipcvboxes", "hipcvgaussian", "hipcvtensor"}) {
    for (const char* label :
         {"Face", "faces", "car,FACE", "car,human-face", "license_plate", "licenceplate", "Zoe\u0308"}) {
      const Rig rig(element + " roi-label=" + label, kGray);
      for (int i = 0; i < 2; ++i) {
        rig.push(labelled_frame({"face", "licence plate", "licenseplate", "Zo\u00eb"}));
      }
      EXPECT(is_one_with(rig.take_complaints().warnings, R"(Labels seen: "face", "licence plate")"));
    }
  }
}
GST_END_TEST

GST_START_TEST(a_label_that_never_matches_gives_a_warning) {
  for (const bool ends : {false, true}) {
    const Rig rig("hipcvredact roi-label=head", kGray);
    for (int i = 0; i < 299; ++i) rig.process(labelled_frame({"face"}));
    EXPECT(rig.take_complaints().warnings.empty());
    if (ends) {
      rig.send(gst_event_new_eos());
    } else {
      rig.process(labelled_frame({"face"}));
    }
    EXPECT(
        is_one_with(rig.take_complaints().warnings,
                    R"(roi-label=head has matched no detection, so nothing is hidden. Labels seen: "face")"));
  }
}
GST_END_TEST

Complaints redacting_after(const std::string& between, const std::string& hider = "hipcvredact") {
  return launch("videotestsrc num-buffers=4 ! " + video("AYUV", 64, 48, ",pixel-aspect-ratio=1/1") +
                " ! hipcvregions boxes=<20,20,8,8> ! " + between +
                " ! videoconvert ! video/x-raw,format=I420 ! " + hider + " ! fakesink");
}

/// GStreamer 1.28 moves boxes through several of these. tests/elements/detections/marker_test.cpp checks
/// where to.
GST_START_TEST(boxes_that_a_stock_element_loses_give_a_warning) {
  Strings losers{"gaussianblur", "interlace field-pattern=2:2 ! deinterlace"};
  if (!GST_CHECK_VERSION(1, 24, 0)) {
    losers.insert(losers.end(), {"videocrop left=8", "videoflip video-direction=90r", "videobox top=-8",
                                 "compositor", "queue ! compositor ! queue"});
    EXPECT(is_one_with(
        redacting_after("videoscale ! video/x-raw,width=48,height=48,pixel-aspect-ratio=1/1").warnings,
        "may have misplaced"));
  }
  for (const std::string& loser : losers) {
    EXPECT(is_one_with(redacting_after(loser).warnings, "have been lost on the way, in one of: "));
  }
  EXPECT(is_one_with(redacting_after("gaussianblur name=culprit").warnings, "in one of: culprit, "));
  EXPECT(
      is_one_with(redacting_after("gaussianblur ! hipcvregions boxes=<0,0,4,4>").warnings, "have been lost"));
  EXPECT(
      is_one_with(redacting_after("gaussianblur", "hipcvgaussian roi-label=*").warnings, "have been lost"));
  const Rig rig("hipcvnms ! capssetter caps=video/x-raw,height=24 ! hipcvredact", kGray);
  rig.process(labelled_frame({"face"}));
  EXPECT(is_one_with(rig.take_complaints().warnings, "from 64x48 to 64x24 without moving"));
}
GST_END_TEST

GST_START_TEST(boxes_that_arrive_or_leave_with_their_pixels_give_no_warning) {
  for (const char* keeper :
       {"queue", "videoscale ! video/x-raw,width=32,height=24", "videorate ! video/x-raw,framerate=60/1",
        "videoconvert ! video/x-raw,format=RGB ! hipcvcrop x=40", "hipcvnms min-confidence=1", "tee"}) {
    const Complaints complaints = redacting_after(keeper);
    EXPECT_TEXT(joined(complaints.errors) + joined(complaints.warnings), "");
  }

  // An application may take boxes off, and a detector's boxes count once one of our elements has seen them.
  const Rig rig("hipcvboxes ! identity name=it ! hipcvredact", kGray);
  const auto remove_box = +[](GstElement* /*identity*/, GstBuffer* buffer, gpointer /*data*/) {
    gst_buffer_remove_meta(buffer, gst_buffer_get_meta(buffer, GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE));
  };
  g_signal_connect(rig.element(), "handoff", G_CALLBACK(remove_box), nullptr);
  EXPECT_TEXT(rig.outcome(labelled_frame({"face"})).regions, "");
}
GST_END_TEST

GST_START_TEST(a_frame_with_boxes_that_is_dropped_upstream_gives_a_warning) {
  const Rig rig("hipcvboxes ! valve name=it ! hipcvredact hold=30", kGray);
  rig.process(dark_frame(0));
  rig.set("drop=true");
  rig.push(labelled_frame({"face"}, 1));
  rig.set("drop=false");
  rig.process(dark_frame(2));
  EXPECT(is_one_with(rig.take_complaints().warnings, "have been lost on the way, in one of: it"));
}
GST_END_TEST

GST_START_TEST(losses_are_told_from_gaps_with_no_timestamps_and_behind_concat) {
  for (const bool is_lost : {false, true}) {
    const Rig rig(printed("hipcvboxes ! %s ! hipcvredact",
                          is_lost ? "videoconvert ! gaussianblur ! videoconvert" : "identity"),
                  kGray);
    for (int i = 0; i < 4; ++i) {
      Buffer input = labelled_frame(i == 1 ? Strings{"face"} : Strings{});
      input->pts = GST_CLOCK_TIME_NONE;
      rig.process(std::move(input));
    }
    EXPECT_EQ(rig.take_complaints().warnings.size(), is_lost);

    const std::string clip = " videotestsrc num-buffers=9 ! " + video("I420", 64, 48) + " ! ";
    const std::string second = is_lost ? "videoconvert ! gaussianblur ! videoconvert" : "identity";
    const Complaints complaints = launch(
        printed("concat name=c ! hipcvredact ! fakesink %s c. %s hipcvregions boxes=<8,8,8,8> ! %s ! %s ! c.",
                clip.c_str(), clip.c_str(), second.c_str(), video("I420", 64, 48).c_str()));
    EXPECT(complaints.errors.empty() && complaints.warnings.empty() != is_lost);
  }
}
GST_END_TEST

GST_START_TEST(a_late_frame_still_gives_its_boxes_to_hold) {
  for (const std::string before : {"", "hipcvflip video-direction=horiz ! "}) {
    const Rig rig(before + kWhiteOut + " hold=30", kGray);
    rig.process(dark_frame(0));
    const auto report_lateness = [&] {
      gst_harness_push_upstream_event(rig.harness(),
                                      gst_event_new_qos(GST_QOS_TYPE_UNDERFLOW, 2, 100 * GST_MSECOND, 0));
    };
    report_lateness();
    EXPECT(rig.push(dark_frame(1)) == GST_FLOW_OK && gst_harness_buffers_in_queue(rig.harness()) == 0);
    rig.process(labelled_frame({"face"}, 2));
    EXPECT_EQ(hidden_pixels(rig, dark_frame(20)), 16);
  }
}
GST_END_TEST

GST_START_TEST(boxes_are_copied_where_a_border_copies_the_picture) {
  const auto regions = [](const std::string& line) {
    Buffer input = dark_frame(0);
    add_region(input, 2, 8, 4, 4);
    return Rig(line, kGray).outcome(std::move(input)).regions;
  };
  EXPECT_TEXT(regions("hipcvborder left=10 border=reflect"), "(12,8,4,4)(4,8,4,4)");
  EXPECT_TEXT(regions("hipcvborder left=10 border=reflect101"), "(12,8,4,4)(5,8,4,4)");
  EXPECT_TEXT(regions("hipcvborder right=68 border=wrap"), "(2,8,4,4)(66,8,4,4)(130,8,2,4)");
  EXPECT_TEXT(regions("hipcvborder left=10 border=replicate"), "(12,8,4,4)");
  EXPECT_TEXT(regions("hipcvrotate shift-x=10 border=reflect"), "(12,8,4,4)(4,8,4,4)");

  const Rig rig("hipcvremap border=wrap map-type=relative-normalized map=" +
                    write_map("shift.npy", 1, 1, {0.1F, 0}) + " ! hipcvredact",
                kGray);
  rig.process(labelled_frame({"face"}));
  EXPECT(
      is_one_with(rig.take_complaints().warnings, "copies of the picture that its detections cannot follow"));
}
GST_END_TEST

GST_START_TEST(a_second_input_brings_its_boxes) {
  const auto regions = [](const std::string& element, const char* second, const std::string& caps) {
    Pipeline pipeline(Pipeline::source("a", kGray) + element + " name=it ! hipcvredact ! OUT" +
                      Pipeline::source("b", caps) + "it." + second);
    const Buffer first = labelled_frame({"face"});
    Buffer other = dark_frame(0, caps);
    add_region(other, 2, 8, 4, 4, "face");
    add_region(other, 10, 1, 4, 4, "face");
    pipeline.push("a", shared(first), 0, 40);
    pipeline.push("b", std::move(other), 0, 40);
    return regions_of(pipeline.pull().buffer);
  };
  const std::string small = video("GRAY8", 16, 16);
  EXPECT_TEXT(regions("hipcvcomposite x=52 y=20", "foreground", small), "(2,8,4,4)(54,28,4,4)(62,21,2,4)");
  EXPECT_TEXT(regions("hipcvcomposite x=52 alpha=0", "foreground", small), "(2,8,4,4)");
  EXPECT_TEXT(regions("hipcvcombine operation=max", "sink_1", kGray), "(2,8,4,4)(10,1,4,4)");
}
GST_END_TEST

GST_START_TEST(redaction_that_restore_throws_away_gives_a_warning) {
  for (const std::string hider :
       {"hipcvredact", "hipcvredact ! hipcvflip video-direction=vert", "hipcvgaussian roi-label=*"}) {
    const Rig rig("hipcvstash ! hipcvregions boxes=<8,8,8,8> ! " + hider + " ! hipcvrestore", kGray);
    rig.process(dark_frame(0));
    EXPECT(is_one_with(rig.take_complaints().warnings, "Hide it after hipcvrestore"));
  }
  EXPECT_EQ(hidden_pixels(Rig(kWhiteOut + " ! hipcvstash ! hipcvrestore", kGray), labelled_frame({"face"})),
            16);
}
GST_END_TEST

GST_START_TEST(what_resampling_spreads_past_the_box_is_hidden_too) {
  const Rig rig(
      "hipcvboxes labels=false thickness=-1 color=0xffffffff ! hipcvresize ! video/x-raw,width=8,height=6 ! "
      "hipcvresize interpolation=nearest ! video/x-raw,width=64,height=48 ! hipcvredact method=fill margin=0",
      kGray);
  Buffer input = dark_frame(0);
  add_region(input, 19, 19, 10, 10);
  const Outcome outcome = rig.outcome(std::move(input));
  EXPECT_TEXT(outcome.regions, "(19,19,10,10)");
  EXPECT(std::ranges::max(outcome.pixels) <= 16);
}
GST_END_TEST

GST_START_TEST(an_ellipse_that_an_edge_cuts_is_wholly_hidden) {
  const std::string caps = video("GRAY8", 160, 120);
  // The face's middle is at (80, top + 50). This counts the pixels in it that show, and those outside that do
  // not.
  const auto mistakes = [&](const std::string& before, Buffer input, int top) {
    const Bytes pixels = Rig(before + kWhiteOut + " shape=ellipse", caps).pixels(std::move(input));
    std::pair<int, int> counts;
    for (int i = 0; i < std::ssize(pixels); ++i) {
      const auto [y, x] = std::div(i, 160);
      const double distance = std::hypot((x + 0.5 - 80) / 40, (y + 0.5 - top - 50) / 50);
      counts.first += static_cast<int>(distance < 0.999 && pixels[i] != 255);
      counts.second += static_cast<int>(distance > 1.03 && pixels[i] == 255);
    }
    return counts;
  };
  EXPECT(mistakes("hipcvregions boxes=<40,-50,80,100> ! ", dark_frame(0, caps), -50) == std::pair(0, 0));
  EXPECT(mistakes("hipcvregions boxes=<40,10,80,100> ! hipcvcrop y=60 ! ", dark_frame(0, caps), -50) ==
         std::pair(0, 0));
  for (const int top : {-90, -50, -20, -5}) {  // A detector has clipped these itself
    Buffer input = dark_frame(0, caps);
    add_region(input, 40, 0, 80, 100 + top);
    EXPECT_EQ(mistakes("", std::move(input), top).first, 0);
  }
}
GST_END_TEST

/// A build that has GstAnalytics reads it, as tests/elements/detections/analytics_test.cpp checks.
#if !GST_CHECK_VERSION(1, 24, 0)
GST_START_TEST(detections_that_the_build_cannot_read_give_a_warning) {
  static std::array<const gchar*, 3> tags{GST_META_TAG_VIDEO_STR, GST_META_TAG_VIDEO_SIZE_STR};
  static const GstMetaInfo* const info = gst_meta_register(
      gst_meta_api_type_register("GstAnalyticsRelationMetaAPI", tags.data()), "GstAnalyticsRelationMeta",
      sizeof(GstMeta),
      [](GstMeta* /*meta*/, gpointer /*params*/, GstBuffer* /*buffer*/) -> gboolean { return TRUE; }, nullptr,
      nullptr);
  const auto detector = +[](GstElement* /*identity*/, GstBuffer* buffer, gpointer /*data*/) {
    gst_buffer_add_meta(buffer, info, nullptr);
  };
  for (const char* line :
       {"identity name=it ! hipcvredact", "identity name=it ! hipcvflip video-direction=vert ! hipcvredact",
        "hipcvstash ! identity name=it ! hipcvrestore"}) {
    const Rig rig(line, kGray);
    g_signal_connect(rig.element(), "handoff", G_CALLBACK(detector), nullptr);
    rig.process(dark_frame(0));
    EXPECT(is_one_with(rig.take_complaints().warnings,
                       "GstAnalytics results, which this build of the plugin cannot read"));
  }
}
GST_END_TEST
#endif

GST_START_TEST(the_plugin_says_which_features_it_was_built_with) {
  const Owned<GstPlugin> plugin(gst_registry_find_plugin(gst_registry_get(), "hipcv"));
  const std::string description = gst_plugin_get_description(plugin.get());
  note(description);
  EXPECT(description.find("Region files: yes") != std::string::npos);
  EXPECT(description.find(GST_CHECK_VERSION(1, 24, 0) ? "GstAnalytics: " : "GstAnalytics: no") !=
         std::string::npos);
}
GST_END_TEST

void add_privacy_tests(TCase* tests) {
  tcase_add_test(tests, roi_label_is_a_list);
  tcase_add_test(tests, a_label_that_nearly_matches_gives_one_warning);
  tcase_add_test(tests, a_label_that_never_matches_gives_a_warning);
  tcase_add_test(tests, boxes_that_a_stock_element_loses_give_a_warning);
  tcase_add_test(tests, boxes_that_arrive_or_leave_with_their_pixels_give_no_warning);
  tcase_add_test(tests, a_frame_with_boxes_that_is_dropped_upstream_gives_a_warning);
  tcase_add_test(tests, losses_are_told_from_gaps_with_no_timestamps_and_behind_concat);
  tcase_add_test(tests, a_late_frame_still_gives_its_boxes_to_hold);
  tcase_add_test(tests, boxes_are_copied_where_a_border_copies_the_picture);
  tcase_add_test(tests, a_second_input_brings_its_boxes);
  tcase_add_test(tests, redaction_that_restore_throws_away_gives_a_warning);
  tcase_add_test(tests, what_resampling_spreads_past_the_box_is_hidden_too);
  tcase_add_test(tests, an_ellipse_that_an_edge_cuts_is_wholly_hidden);
#if !GST_CHECK_VERSION(1, 24, 0)
  tcase_add_test(tests, detections_that_the_build_cannot_read_give_a_warning);
#endif
  tcase_add_test(tests, the_plugin_says_which_features_it_was_built_with);
}

const TestGroup kPrivacyTests({.name = "privacy", .add_tests = add_privacy_tests});

}  // namespace
}  // namespace elements
