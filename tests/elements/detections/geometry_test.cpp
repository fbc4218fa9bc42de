// HipCvGeometryMeta, along our elements and through stock ones.
#include "tests/elements/support/support.hpp"

namespace elements {
namespace {

const std::string kHalved = "hipcvresize ! video/x-raw,width=32,height=24 ! ";

const GstStructure* geometry_of(const Buffer& buffer) {
  GstCustomMeta* meta = gst_buffer_get_custom_meta(buffer.get(), "HipCvGeometryMeta");
  if (meta == nullptr) return nullptr;
  EXPECT_EQ(gst_buffer_get_n_meta(buffer.get(), meta->meta.info->api), 1);
  return gst_custom_meta_get_structure(meta);
}

std::string sizes_of(const Buffer& buffer) {
  const GstStructure* fields = geometry_of(buffer);
  if (fields == nullptr) return "none";
  const auto number = [&](const char* name) {
    return g_value_get_int(gst_structure_get_value(fields, name));
  };
  return printed("%dx%d from %dx%d", number("width"), number("height"), number("source-width"),
                 number("source-height"));
}

std::string in_source(const Buffer& buffer, double x, double y) {
  EXPECT(geometry_of(buffer));
  const GValue* matrix = gst_structure_get_value(geometry_of(buffer), "matrix");
  EXPECT_EQ(gst_value_array_get_size(matrix), 9);
  const auto at = [&](guint i) { return g_value_get_double(gst_value_array_get_value(matrix, i)); };
  const auto row = [&](guint i) { return at(3 * i) * x + at(3 * i + 1) * y + at(3 * i + 2); };
  return printed("%g,%g", row(0) / row(2), row(1) / row(2));
}

Buffer through(const std::string& line, const std::string& caps = kGray) {
  return Rig(line + " ! identity", caps).process(frame(caps, flat(caps, {0})));
}

GST_START_TEST(only_elements_that_move_pixels_attach_it) {
  const Subject& it = subject(__i__);
  for (const std::string& line : it.lines()) {
    const Rig rig(line, kGray, it.output);
    for (int recycled = 0; recycled < 3; ++recycled) {
      EXPECT_EQ(sizes_of(rig.process(busy_frame(kGray))).ends_with(" from 64x48"), it.has_matrix);
    }
  }
  if (it.identity != nullptr) EXPECT_TEXT(sizes_of(through(it.name + " " + it.identity)), "none");
}
GST_END_TEST

GST_START_TEST(every_element_passes_it_on_unless_no_matrix_can_follow_it) {
  const Subject& it = subject(__i__);
  const Buffer output = Rig(kHalved + it.lines()[0], kGray, it.output).process(busy_frame(kGray));
  EXPECT(sizes_of(output).ends_with(it.moves_pixels && !it.has_matrix ? "none" : " from 64x48"));
  if (it.has_matrix) EXPECT(in_source(output, 3, 5) != "6,10");
  if (!it.moves_pixels) {
    EXPECT_TEXT(sizes_of(output) + " " + in_source(output, 3, 5), "32x24 from 64x48 6,10");
  }
}
GST_END_TEST

GST_START_TEST(a_letterboxed_tensor_maps_back) {
  const Buffer tensor = through("hipcvtensor width=640 height=640 fit=letterbox", video("GRAY8", 1920, 1080));
  EXPECT_TEXT(sizes_of(tensor), "640x640 from 1920x1080");
  EXPECT_TEXT(in_source(tensor, 300, 380), "900,720");
  EXPECT_TEXT(in_source(tensor, 460, 501), "1380,1083");
  EXPECT_TEXT(in_source(tensor, 0, 100), "0,-120");
}
GST_END_TEST

GST_START_TEST(a_center_crop_maps_back_and_boxes_follow_it) {
  // The frame becomes 32x24, of which the 17x16 at (8,4) is kept.
  for (const std::string line :
       {"hipcvtensor fit=center-crop resize-to=24 width=17 height=16",
        "hipcvresize fit=center-crop resize-to=24 ! video/x-raw,width=17,height=16"}) {
    const Buffer output = through("hipcvregions boxes=<20,10,8,40,0,0,16,48> ! " + line);
    EXPECT_TEXT(sizes_of(output), "17x16 from 64x48");
    EXPECT_TEXT(in_source(output, 0, 0) + " " + in_source(output, 17, 16), "16,8 50,40");
    if (line.starts_with("hipcvresize")) EXPECT_TEXT(regions_of(output), "(2,1,4,15)");
  }
}
GST_END_TEST

GST_START_TEST(it_accumulates_along_a_chain) {
  const Buffer tensor =
      through(kHalved + "hipcvflip video-direction=90r ! hipcvtensor width=16 height=16 fit=letterbox");
  EXPECT_TEXT(sizes_of(tensor), "16x16 from 64x48");
  EXPECT_TEXT(in_source(tensor, 2, 0), "0,48");
  EXPECT_TEXT(in_source(tensor, 14, 16), "64,0");
  EXPECT_TEXT(in_source(tensor, 5, 1), "4,36");
  const Buffer warped = through(
      "hipcvcrop x=4 y=8 ! hipcvborder left=2 ! hipcvrotate angle=180 ! hipcvwarp matrix=<2,0,0.5,0,2,0.5>");
  EXPECT_TEXT(sizes_of(warped), "62x40 from 64x48");
  EXPECT_TEXT(in_source(warped, 10, 20), "59,38");
}
GST_END_TEST

GST_START_TEST(it_follows_videoscale_and_videoconvert) {
  const Buffer scaled = through(kHalved + "videoscale ! video/x-raw,width=16,height=12");
  EXPECT_TEXT(sizes_of(scaled), "16x12 from 64x48");
  EXPECT_TEXT(in_source(scaled, 3, 5), "12,20");
  EXPECT_TEXT(in_source(through(kHalved + "videoconvert ! video/x-raw,format=RGB"), 3, 5), "6,10");
}
GST_END_TEST

/// GStreamer 1.28 tells metas of borders, flips and crops. Older ones do not, and there it must be dropped.
GST_START_TEST(it_is_right_or_absent_after_stock_elements) {
  struct Case {
    const char* line;
    const char* sizes;
    const char* source_of_4_6;
  };
  for (const Case& stock : {
           Case{"videoscale ! video/x-raw,width=16,height=16,pixel-aspect-ratio=1/1", "16x16 from 64x48",
                "16,16"},
           Case{"videoflip video-direction=horiz", "32x24 from 64x48", "56,12"},
           Case{"videoflip video-direction=180", "32x24 from 64x48", "56,36"},
           Case{"videoflip video-direction=90r", "24x32 from 64x48", "12,40"},
           Case{"videoflip video-direction=90l", "24x32 from 64x48", "52,8"},
           Case{"videoflip video-direction=ul-lr", "24x32 from 64x48", "12,8"},
           Case{"videoflip video-direction=ur-ll", "24x32 from 64x48", "52,40"},
           Case{"videocrop left=2 top=4 right=10", "20x20 from 64x48", "12,20"},
       }) {
    const Buffer output = through(kHalved + stock.line);
    EXPECT_TEXT(sizes_of(output), GST_CHECK_VERSION(1, 28, 0) ? stock.sizes : "none");
    if (geometry_of(output) != nullptr) EXPECT_TEXT(in_source(output, 4, 6), stock.source_of_4_6);
  }
}
GST_END_TEST

GST_START_TEST(one_for_another_size_is_not_built_on) {
  const Buffer stale = through(kHalved + "identity");
  Buffer input = frame(kGray, flat(kGray, {0}));
  gst_buffer_copy_into(input.get(), stale.get(), GST_BUFFER_COPY_META, 0, -1);
  EXPECT_TEXT(sizes_of(input), "32x24 from 64x48");
  const Buffer output = Rig("hipcvflip video-direction=horiz", kGray).process(std::move(input));
  EXPECT_TEXT(sizes_of(output), "64x48 from 64x48");
  EXPECT_TEXT(in_source(output, 4, 6), "60,6");
}
GST_END_TEST

void add_geometry_tests(TCase* tests) {
  ADD_FOR_EACH_ELEMENT_BUT(tests, only_elements_that_move_pixels_attach_it, kStreamMakers);
  ADD_FOR_EACH_ELEMENT_BUT(tests, every_element_passes_it_on_unless_no_matrix_can_follow_it, kStreamMakers);
  tcase_add_test(tests, a_letterboxed_tensor_maps_back);
  tcase_add_test(tests, a_center_crop_maps_back_and_boxes_follow_it);
  tcase_add_test(tests, it_accumulates_along_a_chain);
  tcase_add_test(tests, it_follows_videoscale_and_videoconvert);
  tcase_add_test(tests, it_is_right_or_absent_after_stock_elements);
  tcase_add_test(tests, one_for_another_size_is_not_built_on);
}

const TestGroup kGeometryTests({.name = "geometry", .add_tests = add_geometry_tests});

}  // namespace
}  // namespace elements
