// GstAnalytics detections, from GStreamer 1.24.
#include <gst/analytics/analytics.h>

#include <algorithm>
#include <array>
#include <utility>

#include "tests/elements/support/support.hpp"

namespace elements {
namespace {

GstAnalyticsRelationMeta* relations_of(const Buffer& buffer) {
  GstAnalyticsRelationMeta* known = gst_buffer_get_analytics_relation_meta(buffer.get());
  return known != nullptr ? known : gst_buffer_add_analytics_relation_meta(buffer.get());
}

/// With a track.
void detect(const Buffer& buffer, std::array<int, 4> box, float confidence = 0.5F, guint64 track = 9) {
  GstAnalyticsMtd detection;
  GstAnalyticsMtd tracking;
  gst_analytics_relation_meta_add_od_mtd(relations_of(buffer), g_quark_from_string("thing"), box[0], box[1],
                                         box[2], box[3], confidence, &detection);
  gst_analytics_relation_meta_add_tracking_mtd(relations_of(buffer), track, 0, &tracking);
  gst_analytics_relation_meta_set_relation(relations_of(buffer), GST_ANALYTICS_REL_TYPE_RELATE_TO,
                                           detection.id, tracking.id);
}

/// Each as "(x,y,w,h)#track", and then how many entries there are in all.
std::string detections_of(const Buffer& buffer) {
  GstAnalyticsRelationMeta* relations = gst_buffer_get_analytics_relation_meta(buffer.get());
  if (relations == nullptr) return "none";
  std::string text;
  gpointer state = nullptr;
  for (GstAnalyticsMtd entry;
       gst_analytics_relation_meta_iterate(relations, &state, gst_analytics_od_mtd_get_mtd_type(), &entry);) {
    auto [x, y, width, height] = std::array<gint, 4>();
    gst_analytics_od_mtd_get_location(&entry, &x, &y, &width, &height, nullptr);
    text += printed("(%d,%d,%d,%d)", x, y, width, height);
    GstAnalyticsMtd tracking;
    guint64 track = 0;
    if (gst_analytics_relation_meta_get_direct_related(relations, entry.id, GST_ANALYTICS_REL_TYPE_RELATE_TO,
                                                       gst_analytics_tracking_mtd_get_mtd_type(), nullptr,
                                                       &tracking)) {
      gst_analytics_tracking_mtd_get_info(&tracking, &track, nullptr, nullptr, nullptr);
      text += "#" + std::to_string(track);
    }
  }
  return text + " of " + std::to_string(gst_analytics_relation_get_length(relations));
}

GST_START_TEST(a_detection_does_what_a_region_does) {
  const Subject& it = subject(__i__);
  const bool has_label = it.has_property("roi-label");
  for (const std::string& line : it.lines()) {
    const bool crops = it.name == "hipcvtensor";
    const Rig rig(line + (has_label && !crops ? " roi-label=thing" : ""), kSmall, it.output);
    for (int recycled = 0; recycled < 3; ++recycled) {
      const Buffer marked = frame(kSmall, noise(kSmall));
      GstVideoRegionOfInterestMeta* region = add_region(marked, 10, 6, 8, 4);
      add_param(region, "detection,confidence=0.5");
      add_param(region, "object_id,id=9");
      const Outcome expected = rig.outcome(shared(marked));
      const Buffer input = frame(kSmall, noise(kSmall));
      detect(input, {10, 6, 8, 4});
      const Buffer output = rig.process(shared(input));
      EXPECT(pixels_of(output.get(), expected.caps) == expected.pixels);
      std::string tracked;
      for (const char letter : expected.regions) tracked += letter == ')' ? ")#9" : std::string(1, letter);
      const std::string first = tracked.substr(0, tracked.find('#') + 2);
      const bool adds_mask = it.name == "hipcvinfer" && GST_CHECK_VERSION(1, 26, 0);
      EXPECT_TEXT(detections_of(output),
                  it.name == "hipcvborder" ? tracked + " of 3" : first + (adds_mask ? " of 3" : " of 2"));
    }
  }
}
GST_END_TEST

GST_START_TEST(what_belongs_to_a_dropped_detection_goes_with_it) {
  const Buffer input = frame(kGray, noise(kGray));
  detect(input, {0, 0, 10, 10}, 0.5F, 1);
  detect(input, {1, 0, 10, 10}, 0.9F, 2);
  detect(input, {40, 30, 24, 18}, 0.7F, 3);
  gst_analytics_relation_meta_add_one_cls_mtd(relations_of(input), 1, g_quark_from_string("indoors"),
                                              nullptr);
  add_region(input, 1, 0, 10, 10);
  const Buffer suppressed = Rig("hipcvnms", kGray).process(shared(input));
  EXPECT_TEXT(regions_of(suppressed) + detections_of(suppressed),
              "(1,0,10,10)(1,0,10,10)#2(40,30,24,18)#3 of 5");
  EXPECT_TEXT(detections_of(Rig("hipcvcrop x=44", kGray).process(shared(input))), "(0,30,20,18)#3 of 3");
}
GST_END_TEST

GST_START_TEST(detections_are_restored_recorded_and_cropped) {
  const Rig rig(
      "hipcvstash ! hipcvresize ! video/x-raw,width=16,height=12 ! identity name=it ! hipcvrestore ! "
      "hipcvregions dump=out.jsonl",
      kGray);
  const auto detector = +[](GstElement* /*identity*/, GstBuffer* buffer, gpointer /*data*/) {
    Buffer borrowed(buffer);
    detect(borrowed, {8, 6, 4, 4}, 0.25F, 2);
    static_cast<void>(borrowed.release());  // NOLINT(bugprone-unused-return-value)
  };
  g_signal_connect(rig.element(), "handoff", G_CALLBACK(detector), nullptr);
  Buffer input = frame(kGray, noise(kGray));
  detect(input, {1, 1, 9, 9}, 0.5F, 1);
  gst_analytics_relation_meta_add_one_cls_mtd(relations_of(input), 1, g_quark_from_string("indoors"),
                                              nullptr);
  Buffer output = rig.process(std::move(input));
  EXPECT_TEXT(detections_of(output), "(1,1,9,9)#1(32,24,16,16)#2 of 5");
  EXPECT(read_file("out.jsonl")
             .find(R"({"x":32,"y":24,"w":16,"h":16,"label":"thing","confidence":0.25,"id":3,"track":2})") !=
         std::string::npos);
  output = Rig("hipcvtensor roi-label=thing width=4 height=4", kGray).process(std::move(output));
  EXPECT_EQ(number_in(meta_fields(output, "HipCvBatchMeta"), "count"), 2);
}
GST_END_TEST

/// Three objects as DL Streamer attaches them. The last is part of the second.
Buffer with_pairs() {
  Buffer input = frame(kGray, flat(kGray, {0}));
  for (const int x : {2, 32, 48}) {
    const auto id = static_cast<int>(gst_analytics_relation_get_length(relations_of(input)));
    detect(input, {x, 12, 8, 12}, 0.5F, x);
    GstVideoRegionOfInterestMeta* region = add_region(input, x, 12, 8, 12);
    region->id = id;
    region->parent_id = x == 48 ? 2 : -1;
    add_param(region, printed("detection,x_min=%f,x_max=%f,y_min=0.25,y_max=0.5,confidence=%f", x / 64.0,
                              (x + 8) / 64.0, x / 100.0)
                          .c_str());
  }
  return input;
}

GST_START_TEST(a_region_meta_and_its_entry_are_one_detection) {
  const Buffer crops = Rig("hipcvtensor roi-label=* width=4 height=4", kGray).process(with_pairs());
  EXPECT_EQ(number_in(meta_fields(crops, "HipCvBatchMeta"), "count"), 3);
  EXPECT_EQ(number_in(item_of(meta_fields(crops, "HipCvBatchMeta"), "slots", 1), "track"), 32);
  Rig("hipcvregions dump=out.jsonl", kGray).process(with_pairs());
  EXPECT_EQ(std::ranges::count(read_file("out.jsonl"), '{'), 1 + 3);
  const Bytes drawn =
      Rig("hipcvboxes labels=false thickness=0 fill-color=0x80ffffff", kGray).pixels(with_pairs());
  EXPECT_EQ(std::ranges::max(drawn), 128);

  for (const std::string line :
       {"hipcvnms min-confidence=0.1", "hipcvcrop x=16 ! hipcvborder left=16",
        "hipcvnms min-confidence=0.1 ! hipcvstash ! hipcvcrop x=44 ! hipcvrestore"}) {
    const Buffer output = Rig(line, kGray).process(with_pairs());
    EXPECT_TEXT(regions_of(output) + detections_of(output),
                "(32,12,8,12)(48,12,8,12)(32,12,8,12)#32(48,12,8,12)#48 of 4");
    for (const auto& [id, x] : {std::pair{0, 32}, {2, 48}}) {
      GstVideoRegionOfInterestMeta* region =
          gst_buffer_get_video_region_of_interest_meta_id(output.get(), id);
      EXPECT(region != nullptr && std::cmp_equal(region->x, x));
      EXPECT_EQ(region->parent_id, x == 48 ? 0 : -1);
      EXPECT_NEAR(number_in(gst_video_region_of_interest_meta_get_param(region, "detection"), "x_min"),
                  x / 64.0, 1e-9);
    }
  }
}
GST_END_TEST

GST_START_TEST(an_entry_is_not_rounded_along_a_chain_and_is_copied_by_a_border) {
  const Buffer input = frame(kGray, noise(kGray));
  detect(input, {3, 11, 7, 7});
  const Rig rig(
      "hipcvresize ! video/x-raw,width=12,height=9 ! hipcvresize ! video/x-raw,width=64,height=48 ! "
      "hipcvborder left=16 border=reflect",
      kGray);
  EXPECT_TEXT(detections_of(rig.process(shared(input))), "(19,11,7,7)#9(6,11,7,7)#9 of 3");
}
GST_END_TEST

/// Returns each classification as "class:confidence ", with a star if a detection relates to it.
std::string classes_of(const Buffer& buffer) {
  std::string text;
  gpointer state = nullptr;
  for (GstAnalyticsMtd entry; gst_analytics_relation_meta_iterate(
           relations_of(buffer), &state, gst_analytics_cls_mtd_get_mtd_type(), &entry);) {
    const bool is_related =
        gst_analytics_relation_meta_get_relation(entry.meta, 0, entry.id) == GST_ANALYTICS_REL_TYPE_RELATE_TO;
    text += printed("%s%s:%g ", is_related ? "*" : "",
                    g_quark_to_string(gst_analytics_cls_mtd_get_quark(&entry, 0)),
                    gst_analytics_cls_mtd_get_level(&entry, 0));
  }
  return text;
}

GST_START_TEST(attributes_and_masks_become_entries_of_one_detection) {
  const std::string player =
      "hipcvregions location=" +
      write_file(
          "entries.jsonl",
          R"({"frame":0,"boxes":[{"x":8,"y":8,"w":9,"h":9,"attributes":{"color":{"value":"red","confidence":0.5},"size":"big"},)"
          R"("mask":{"x":8,"y":8,"w":8,"h":4,"columns":4,"rows":2,"data":"/P8CAQID"}}]})");
  const Buffer output =
      Rig(player + " ! hipcvborder left=20 border=reflect ! hipcvregions dump=out.jsonl", kGray)
          .process(frame(kGray, noise(kGray)));
  EXPECT_TEXT(classes_of(output), "*red:0.5 *big:1 ");
  EXPECT(detections_of(output).starts_with("(28,8,9,9)(3,8,9,9) of "));
  const std::string text = read_file("out.jsonl");
  const std::string unnumbered = R"("label":"object","id":0,)";
  EXPECT(text.find(unnumbered) < text.rfind(unnumbered) && std::ranges::count(text, '{') == 1 + 2 * 5);
#if GST_CHECK_VERSION(1, 26, 0)
  GstAnalyticsMtd entry;
  EXPECT(gst_analytics_relation_meta_get_direct_related(
      relations_of(output), 0, GST_ANALYTICS_REL_TYPE_RELATE_TO,
      gst_analytics_segmentation_mtd_get_mtd_type(), nullptr, &entry));
  gint x = 0;
  const Buffer mask(gst_analytics_segmentation_mtd_get_mask(&entry, &x, nullptr, nullptr, nullptr));
  EXPECT(x == 28 && pixels_of(mask.get(), video("GRAY8", 4, 2)) == Bytes{1, 1, 1, 1, 1, 0, 0, 0});
#endif
}
GST_END_TEST

GST_START_TEST(a_new_detection_has_an_entry_that_a_stock_tracker_can_follow) {
  const bool has_tracker = Owned<GstElementFactory>(gst_element_factory_find("ioutracker")) != nullptr;
  const Rig rig(std::string("hipcvmotion min-area=0 ! ") + (has_tracker ? "ioutracker" : "identity") +
                    " ! videoscale ! video/x-raw,width=32,height=24 ! hipcvregions dump=out.jsonl",
                kGray + ",pixel-aspect-ratio=1/1");
  Bytes pixels = flat(kGray, {100});
  rig.process(frame(kGray, pixels));
  for (int y = 8; y < 16; ++y) std::fill_n(&pixels[y * 64 + 20], 8, 240);
  const Buffer output = rig.process(frame(kGray, pixels));
  EXPECT_TEXT(regions_of(output) + detections_of(output),
              has_tracker ? "(10,4,4,4)(10,4,4,4)#0 of 2" : "(10,4,4,4)(10,4,4,4) of 1");
  EXPECT_EQ(std::ranges::count(read_file("out.jsonl"), '{'), 2 + 1);
}
GST_END_TEST

#if GST_CHECK_VERSION(1, 28, 0)
GST_START_TEST(a_detection_at_the_edge_keeps_its_details_through_stock_flips_and_crops) {
  const std::string player =
      "hipcvregions location=" +
      write_file(
          "edge.jsonl",
          R"({"frame":0,"boxes":[{"x":0,"y":0,"w":64,"h":20,"keypoints":[[30,5]],"attributes":{"a":"b"}}]})");
  for (const auto& [stock, keypoints] :
       {std::pair{"videoflip method=horizontal-flip", "[[34,5]]"}, {"videocrop left=20", "[[10,5]]"}}) {
    note(stock);
    Rig(player + " ! " + stock + " ! hipcvregions dump=out.jsonl", kGray).process(frame(kGray, noise(kGray)));
    const std::string text = read_file("out.jsonl");
    EXPECT(text.find(keypoints) != std::string::npos && text.find("label") == text.rfind("label"));
  }
}
GST_END_TEST
#endif

#if GST_CHECK_VERSION(1, 26, 0)
/// The frame that a buffer's first entry, a mask at the frame's own resolution, would paint.
Bytes painted_mask(const Buffer& buffer, const std::string& caps) {
  const GstAnalyticsMtd entry{0, relations_of(buffer)};
  auto [x, y] = std::array<gint, 2>();
  auto [width, height] = std::array<guint, 2>();
  const Buffer mask(gst_analytics_segmentation_mtd_get_mask(&entry, &x, &y, &width, &height));
  const Bytes samples =
      pixels_of(mask.get(), video("GRAY8", static_cast<int>(width), static_cast<int>(height)));
  Bytes pixels = flat(caps, {0});
  for (guint row = 0; row < height; ++row) {
    std::copy_n(&samples[row * width], width, &pixels[(y + row) * info_of(caps).width + x]);
  }
  return pixels;
}

GST_START_TEST(a_mask_follows_flips_turns_and_crops) {
  const auto with_mask = [] {
    const std::string small = video("GRAY8", 10, 6);
    Buffer input = frame(kGray, noise(kGray));
    guint region = 7;
    GstAnalyticsMtd entry;
    gst_analytics_relation_meta_add_segmentation_mtd(
        relations_of(input), frame(small, noise(small), Packing::tight).release(),
        GST_SEGMENTATION_TYPE_INSTANCE, 1, &region, 8, 20, 10, 6, &entry);
    detect(input, {20, 20, 9, 9});
    return input;
  };
  for (const char* line :
       {"hipcvflip video-direction=horiz", "hipcvflip video-direction=90r", "hipcvrotate angle=180",
        "hipcvcrop x=11 y=2", "hipcvcrop width=12", "hipcvborder top=3"}) {
    const Rig rig(line, kGray);
    const Outcome expected = rig.outcome(frame(kGray, painted_mask(with_mask(), kGray)));
    EXPECT(painted_mask(rig.process(with_mask()), expected.caps) == expected.pixels);
  }
  const Buffer slanted = Rig("hipcvrotate angle=30", kGray).process(with_mask());
  const GstAnalyticsMtd entry{0, relations_of(slanted)};
  EXPECT_EQ(gst_analytics_segmentation_mtd_get_region_id(&entry, 0), 7);
  EXPECT_NEAR(64 * 48 - std::ranges::count(painted_mask(slanted, kGray), 0), 60, 6);
}
GST_END_TEST

/// Where a transform fails, GStreamer leaves an entry that has no type.
GST_START_TEST(an_entry_that_cannot_be_moved_is_dropped) {
  static GstAnalyticsMtdImpl kind{};
  kind.name = "immovable";
  kind.mtd_meta_transform = [](GstBuffer* /*to*/, GstAnalyticsMtd* /*entry*/, GstBuffer* /*from*/,
                               GQuark type,
                               gpointer /*data*/) -> gboolean { return GST_META_TRANSFORM_IS_COPY(type); };
  for (const std::string first : {"hipcvresize", "videoscale"}) {
    const Buffer input = frame(kGray, noise(kGray));
    GstAnalyticsMtd entry;
    gst_analytics_relation_meta_add_mtd(relations_of(input), &kind, 0, &entry);
    detect(input, {20, 20, 8, 8});
    const Rig rig(first + " ! video/x-raw,width=32,height=24 ! hipcvflip video-direction=horiz ! hipcvnms",
                  kGray);
    EXPECT_TEXT(detections_of(rig.process(shared(input))), "(18,10,4,4)#9 of 2");
  }
}
GST_END_TEST

GST_START_TEST(a_slanting_box_is_wholly_hidden_and_keeps_its_angle_in_a_resize) {
  const Buffer input = frame(kGray, flat(kGray, {0}));
  gst_analytics_relation_meta_add_oriented_od_mtd(relations_of(input), 0, 12, 20, 40, 8, G_PI_2, 1, nullptr);
  const Bytes hidden = Rig("hipcvredact method=fill color=0xffffffff margin=0", kGray).pixels(shared(input));
  EXPECT(hidden[4 * 64 + 28] == 255 && hidden[43 * 64 + 35] == 255 && hidden[24 * 64 + 14] == 0);

  const Buffer output = Rig("hipcvresize", kGray, "video/x-raw,width=32,height=24").process(shared(input));
  const GstAnalyticsMtd entry{0, relations_of(output)};
  auto [x, y, width, height] = std::array<gint, 4>();
  float angle = 0;
  gst_analytics_od_mtd_get_oriented_location(&entry, &x, &y, &width, &height, &angle, nullptr);
  EXPECT_TEXT(printed("%d,%d,%d,%d,%.2f", x, y, width, height, angle), "6,10,20,4,1.57");
}
GST_END_TEST

GST_START_TEST(a_mask_follows_a_resize_and_outlives_suppression) {
  const Buffer mask = frame(kGray, flat(kGray, {0}), Packing::tight);
  {
    const Buffer input = frame(kGray, noise(kGray));
    guint region = 0;
    GstAnalyticsMtd entry;
    gst_analytics_relation_meta_add_segmentation_mtd(relations_of(input), shared(mask).release(),
                                                     GST_SEGMENTATION_TYPE_SEMANTIC, 1, &region, 8, 8, 16, 16,
                                                     &entry);
    detect(input, {0, 0, 9, 9});
    detect(input, {0, 0, 9, 9});
    const Buffer output =
        Rig("hipcvnms ! hipcvresize", kGray, "video/x-raw,width=32,height=24").process(shared(input));
    entry = {0, relations_of(output)};
    gint x = 0;
    guint width = 0;
    EXPECT(Buffer(gst_analytics_segmentation_mtd_get_mask(&entry, &x, nullptr, &width, nullptr)) == mask);
    EXPECT(x == 4 && width == 8);
  }
  EXPECT(gst_buffer_is_writable(mask.get()));
}
GST_END_TEST
#endif

void add_analytics_tests(TCase* tests) {
  // hipcvcomposite adds its foreground's detections, and hipcvtrack gives its own track numbers.
  ADD_FOR_EACH_ELEMENT_BUT(tests, a_detection_does_what_a_region_does, kStreamMakers,
                           Strings{"hipcvcomposite", "hipcvtrack"});
  tcase_add_test(tests, what_belongs_to_a_dropped_detection_goes_with_it);
  tcase_add_test(tests, detections_are_restored_recorded_and_cropped);
  tcase_add_test(tests, a_region_meta_and_its_entry_are_one_detection);
  tcase_add_test(tests, an_entry_is_not_rounded_along_a_chain_and_is_copied_by_a_border);
  tcase_add_test(tests, attributes_and_masks_become_entries_of_one_detection);
  tcase_add_test(tests, a_new_detection_has_an_entry_that_a_stock_tracker_can_follow);
#if GST_CHECK_VERSION(1, 28, 0)
  tcase_add_test(tests, a_detection_at_the_edge_keeps_its_details_through_stock_flips_and_crops);
#endif
#if GST_CHECK_VERSION(1, 26, 0)
  tcase_add_test(tests, a_mask_follows_flips_turns_and_crops);
  tcase_add_test(tests, an_entry_that_cannot_be_moved_is_dropped);
  tcase_add_test(tests, a_slanting_box_is_wholly_hidden_and_keeps_its_angle_in_a_resize);
  tcase_add_test(tests, a_mask_follows_a_resize_and_outlives_suppression);
#endif
}

const TestGroup kAnalyticsTests({.name = "analytics", .add_tests = add_analytics_tests});

}  // namespace
}  // namespace elements
