// Detections keep their sub-pixel boxes, on frames and on tensors, and applications can map them back.
#include "tests/elements/support/support.hpp"

namespace elements {
namespace {

Buffer with_detection(const std::string& caps, int x, int y, int width, int height,
                      const char* param = nullptr) {
  Buffer input = frame(caps, flat(caps, {0}));
  GstVideoRegionOfInterestMeta* region = add_region(input, x, y, width, height);
  if (param != nullptr) add_param(region, param);
  return input;
}

GST_START_TEST(a_box_does_not_grow_along_a_chain) {
  const std::string there_and_back =
      " ! video/x-raw,width=12,height=9 ! hipcvresize ! video/x-raw,width=64,height=48 ! identity";
  for (const std::string shrink :
       {"hipcvresize", "hipcvnms ! videoscale",
        "hipcvflip video-direction=180 ! hipcvflip video-direction=180 ! hipcvresize"}) {
    EXPECT_TEXT(Rig(shrink + there_and_back, kGray).outcome(with_detection(kGray, 21, 11, 7, 7)).regions,
                "(21,11,7,7)");
  }
}
GST_END_TEST

GST_START_TEST(a_box_that_an_application_has_moved_stays_moved) {
  const Rig rig("hipcvregions boxes=<10.5,10.5,4,4> ! identity name=it ! hipcvresize", kGray,
                "video/x-raw,width=128,height=96");
  EXPECT_TEXT(rig.outcome(frame(kGray, noise(kGray))).regions, "(21,21,8,8)");
  const auto move = +[](GstElement* /*identity*/, GstBuffer* buffer, gpointer /*data*/) {
    gst_buffer_get_video_region_of_interest_meta(buffer)->x += 1;
  };
  g_signal_connect(rig.element(), "handoff", G_CALLBACK(move), nullptr);
  EXPECT_TEXT(rig.outcome(frame(kGray, noise(kGray))).regions, "(22,20,10,10)");
}
GST_END_TEST

GST_START_TEST(a_small_object_found_in_a_tensor_comes_back_at_its_size) {
  const std::string caps = video("GRAY8", 3840, 2160);
  const double across = 352.0 / 3840;
  const double down = 352.0 / 2160;
  const std::string box = printed("%.9f,%.9f,%.9f,%.9f", 1001 * across, 703 * down, 40 * across, 40 * down);
  const Rig rig("hipcvstash ! hipcvtensor width=352 height=352 ! hipcvregions boxes=<" + box + ',' + box +
                    "> ! hipcvnms ! hipcvrestore",
                caps);
  EXPECT_TEXT(regions_of(rig.process(frame(caps, flat(caps, {0})))), "(1001,703,40,40)");
}
GST_END_TEST

GST_START_TEST(suppression_compares_sub_pixel_boxes) {
  const auto kept = [](const char* boxes) {
    return Rig(printed("hipcvregions boxes=<%s> ! hipcvnms", boxes), kGray)
        .outcome(frame(kGray, noise(kGray)))
        .regions;
  };
  EXPECT_TEXT(kept("8.1,8,1,2,8.9,8,1,2"), "(8,8,2,2)(8,8,2,2)");
  EXPECT_TEXT(kept("7.95,7.95,1,1,8.01,8.01,0.98,0.98"), "(7,7,2,2)");
}
GST_END_TEST

GST_START_TEST(shares_of_the_frame_in_the_detection_param_are_read_and_moved) {
  const char* param = "detection,x_min=0.1640625,x_max=0.25,y_min=0.25,y_max=0.5";  // From 10.5 to 16 across
  const Buffer output = Rig("hipcvcrop x=8 width=16 ! hipcvresize", kGray, "video/x-raw,width=64,height=48")
                            .process(with_detection(kGray, 11, 12, 5, 12, param));
  EXPECT_TEXT(regions_of(output), "(10,12,22,12)");
  const GstStructure* fields = gst_video_region_of_interest_meta_get_param(
      gst_buffer_get_video_region_of_interest_meta(output.get()), "detection");
  EXPECT_NEAR(number_in(fields, "x_min"), 2.5 / 16, 1e-9);
  EXPECT_NEAR(number_in(fields, "x_max"), 0.5, 1e-9);
  EXPECT_NEAR(number_in(fields, "y_max"), 0.5, 1e-9);
}
GST_END_TEST

GST_START_TEST(a_region_file_keeps_the_sub_pixel_box_beside_the_whole_one) {
  Rig("hipcvregions boxes=<10.5,8,4,4.25> dump=out.jsonl", kGray).process(frame(kGray, noise(kGray)));
  std::string text = read_file("out.jsonl");
  EXPECT(text.find(R"({"x":10,"y":8,"w":5,"h":5,"label":"object","id":0,"subpixel":[10.5,8.0,4.0,4.25]})") !=
         std::string::npos);
  const auto replayed = [&] {
    const std::string caps = video("GRAY8", 256, 192);
    return Rig("hipcvregions location=" + write_file("in.jsonl", text), caps)
        .outcome(frame(caps, noise(caps)))
        .regions;
  };
  EXPECT_TEXT(replayed(), "(42,32,16,17)");
  text.replace(text.find(R"("x":10)"), 6, R"("x":20)");
  EXPECT_TEXT(replayed(), "(80,32,20,20)");
}
GST_END_TEST

/// It leaves only untagged metas, as GstBaseTransform does by default, and so NNStreamer's tensor_filter.
void keep_untagged_metas(GstElement* /*identity*/, GstBuffer* buffer, gpointer /*data*/) {
  const auto visit = [](GstBuffer* /*buffer*/, GstMeta** meta, gpointer /*data*/) -> gboolean {
    const gchar* const* tags = gst_meta_api_type_get_tags((*meta)->info->api);
    if (tags != nullptr && *tags != nullptr) *meta = nullptr;
    return TRUE;
  };
  gst_buffer_foreach_meta(buffer, visit, nullptr);
}

GST_START_TEST(a_tensors_geometry_outlasts_an_element_that_keeps_only_untagged_metas) {
  const Rig rig(
      "hipcvstash ! hipcvtensor width=16 height=12 ! identity name=it ! hipcvregions boxes=<4,3,2,2> ! "
      "hipcvrestore ! hipcvredact",
      kGray);
  g_signal_connect(rig.element(), "handoff", G_CALLBACK(keep_untagged_metas), nullptr);
  const Buffer output = rig.process(with_detection(kGray, 1, 1, 3, 3));
  EXPECT_TEXT(regions_of(output), "(1,1,3,3)(16,12,8,8)");
  EXPECT(gst_buffer_get_custom_meta(output.get(), "HipCvTensorGeometryMeta") == nullptr);
}
GST_END_TEST

GST_START_TEST(the_geometry_meta_also_leads_to_the_last_elements_input) {
  const Buffer output = Rig("hipcvflip video-direction=90r ! hipcvtensor width=12 height=8", kGray)
                            .process(frame(kGray, noise(kGray)));
  const GstStructure* fields = meta_fields(output, "HipCvGeometryMeta");
  EXPECT(numbers_in(fields, "input-matrix") == std::vector<double>{4, 0, 0, 0, 8, 0, 0, 0, 1});
  EXPECT(number_in(fields, "input-width") == 48 && number_in(fields, "input-height") == 64);
  EXPECT(numbers_in(fields, "matrix") == std::vector<double>{0, 8, 0, -4, 0, 48, 0, 0, 1});
}
GST_END_TEST

GST_START_TEST(each_slot_names_its_detection_and_track) {
  Buffer input = frame(kGray, noise(kGray));
  add_region(input, 0, 0, 4, 4, "car");
  add_region(input, 8, 0, 4, 4, "tree");
  add_param(add_region(input, 16, 0, 4, 4, "car"), "object_id,id=17");
  const Buffer output = Rig("hipcvtensor roi-label=car width=2 height=2", kGray).process(std::move(input));
  const GstStructure* first = item_of(meta_fields(output, "HipCvBatchMeta"), "slots", 0);
  const GstStructure* second = item_of(meta_fields(output, "HipCvBatchMeta"), "slots", 1);
  EXPECT(number_in(first, "index") == 0 && !gst_structure_has_field(first, "track"));
  EXPECT(number_in(second, "index") == 2 && number_in(second, "track") == 17);
  EXPECT(numbers_in(second, "input-matrix") == std::vector<double>{2, 0, 16, 0, 2, 0, 0, 0, 1});

  for (const auto& [batcher, words] :
       {std::pair{"hipcvtensor roi-label=*", "hipcvtensor with roi-label makes batches"},
        {"hipcvbatch", "hipcvbatch makes batches"}}) {
    EXPECT(is_one_with(launch(printed("videotestsrc num-buffers=1 ! hipcvstash ! hipcvregions "
                                      "boxes=<0,0,9,9> ! %s ! hipcvrestore ! fakesink",
                                      batcher))
                           .errors,
                       words));
  }
}
GST_END_TEST

void add_subpixel_tests(TCase* tests) {
  tcase_add_test(tests, a_box_does_not_grow_along_a_chain);
  tcase_add_test(tests, a_box_that_an_application_has_moved_stays_moved);
  tcase_add_test(tests, a_small_object_found_in_a_tensor_comes_back_at_its_size);
  tcase_add_test(tests, suppression_compares_sub_pixel_boxes);
  tcase_add_test(tests, shares_of_the_frame_in_the_detection_param_are_read_and_moved);
  tcase_add_test(tests, a_region_file_keeps_the_sub_pixel_box_beside_the_whole_one);
  tcase_add_test(tests, a_tensors_geometry_outlasts_an_element_that_keeps_only_untagged_metas);
  tcase_add_test(tests, the_geometry_meta_also_leads_to_the_last_elements_input);
  tcase_add_test(tests, each_slot_names_its_detection_and_track);
}

const TestGroup kSubpixelTests({.name = "subpixel", .add_tests = add_subpixel_tests});

}  // namespace
}  // namespace elements
