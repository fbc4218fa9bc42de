// Regions, and other people's metas.
#include <array>

#include "tests/elements/support/support.hpp"

namespace elements {
namespace {

/// Adds a meta with these tags that can be copied, and cannot follow pixels. Returns its API type.
GType add_foreign(const Buffer& buffer, const char* name, std::array<const gchar*, 3> tags) {
  if (gst_meta_get_info(name) == nullptr) {
    const auto copy = [](GstBuffer* to, GstCustomMeta* meta, GstBuffer* /*from*/, GQuark type,
                         gpointer /*data*/, gpointer /*user_data*/) -> gboolean {
      return GST_META_TRANSFORM_IS_COPY(type) && gst_buffer_add_meta(to, meta->meta.info, nullptr) != nullptr;
    };
    gst_meta_register_custom(name, tags.data(), copy, nullptr, nullptr);
  }
  return gst_buffer_add_custom_meta(buffer.get(), name)->meta.info->api;
}

std::string moved(const std::string& line, const std::string& in, const std::string& out,
                  std::array<int, 4> box) {
  Buffer input = frame(in, flat(in, {0}));
  add_region(input, box[0], box[1], box[2], box[3]);
  return regions_of(Rig(line, in, out).process(std::move(input)));
}

GST_START_TEST(other_peoples_metas_arrive_once_if_still_true) {
  const Subject& it = subject(__i__);
  const std::string caps = video("NV12", 18, 10);
  const Owned<GstCaps> clock(gst_caps_new_empty_simple("timestamp/x-ntp"));
  for (const std::string& line : it.lines()) {
    const Rig rig(line, caps, it.output);
    for (int recycled = 0; recycled < 3; ++recycled) {
      const Buffer input = busy_frame(caps, 1, Packing::padded);
      const GType untagged = add_foreign(input, "TestUntagged", {});
      const GType of_video = add_foreign(input, "TestVideo", {GST_META_TAG_VIDEO_STR});
      const GType of_size =
          add_foreign(input, "TestSize", {GST_META_TAG_VIDEO_STR, GST_META_TAG_VIDEO_SIZE_STR});
      const GType of_color =
          add_foreign(input, "TestColor", {GST_META_TAG_VIDEO_STR, GST_META_TAG_VIDEO_COLORSPACE_STR});
      gst_buffer_add_reference_timestamp_meta(input.get(), clock.get(), 1234, 1);

      const Buffer output = rig.process(shared(input));
      EXPECT_EQ(gst_buffer_get_n_meta(output.get(), untagged), 1);
      EXPECT_EQ(gst_buffer_get_n_meta(output.get(), of_video), 1);
      EXPECT_EQ(gst_buffer_get_n_meta(output.get(), of_size), !it.moves_pixels);
      EXPECT_EQ(gst_buffer_get_n_meta(output.get(), of_color), rig.output_field("format") == "NV12");
      EXPECT_EQ(gst_buffer_get_n_meta(output.get(), GST_REFERENCE_TIMESTAMP_META_API_TYPE), 1);
      EXPECT_EQ(gst_buffer_get_reference_timestamp_meta(output.get(), clock.get())->timestamp, 1234);
      EXPECT(gst_buffer_get_n_meta(output.get(), GST_VIDEO_META_API_TYPE) <= 1);
    }
  }
}
GST_END_TEST

GST_START_TEST(regions_keep_their_id_label_and_params) {
  const Subject& it = subject(__i__);
  const std::string caps = video("NV12", 18, 10);
  const Buffer input = frame(caps, noise(caps));
  GstVideoRegionOfInterestMeta* given = add_region(input, 10, 6, 8, 4, "car");
  given->id = 7;
  given->parent_id = 3;
  gst_video_region_of_interest_meta_add_param(
      given, gst_structure_from_string("detection,confidence=0.75", nullptr));
  for (const std::string& line : it.lines()) {
    const Buffer output = Rig(line, caps, it.output).process(shared(input));
    GstVideoRegionOfInterestMeta* kept = gst_buffer_get_video_region_of_interest_meta_id(output.get(), 7);
    EXPECT(kept != nullptr && kept->parent_id == 3 && kept->roi_type == given->roi_type);
    EXPECT_EQ(g_list_length(kept->params), it.name == "hipcvtrack" ? 2 : 1);  // The tracker adds its own.
    EXPECT(gst_structure_is_equal(gst_video_region_of_interest_meta_get_param(kept, "detection"),
                                  gst_video_region_of_interest_meta_get_param(given, "detection")));
    EXPECT_EQ(regions_of(output).starts_with("(10,6,8,4)"), !it.moves_pixels);
  }
}
GST_END_TEST

GST_START_TEST(wild_regions_do_not_stop_a_stream) {
  const Subject& it = subject(__i__);
  const std::string caps = video("NV12", 18, 10);
  const auto wild = [&] {
    Buffer input = frame(caps, noise(caps));
    for (const int place : {-5, 0, 18, G_MAXINT, G_MININT}) {
      for (const int size : {0, 7, G_MAXINT, -1}) add_region(input, place, place, size, size, nullptr);
    }
    return input;
  };
  EXPECT(Rig(it.lines().front(), caps, it.output).outcome(wild()) ==
         Rig(it.lines().back(), caps, it.output).outcome(wild()));
}
GST_END_TEST

GST_START_TEST(boxes_follow_the_pixels) {
  const std::string vga = video("GRAY8", 640, 480);
  const std::array box{100, 50, 40, 20};
  EXPECT_TEXT(moved("hipcvresize", vga, "video/x-raw,width=320", box), "(50,25,20,10)");
  EXPECT_TEXT(moved("hipcvtensor width=320 height=240", vga, "", box), "(50,25,20,10)");
  EXPECT_TEXT(moved("hipcvflip video-direction=horiz", vga, "", box), "(500,50,40,20)");
  EXPECT_TEXT(moved("hipcvflip video-direction=90r", vga, "", box), "(410,100,20,40)");
  EXPECT_TEXT(moved("hipcvflip video-direction=90l", vga, "", box), "(50,500,20,40)");
  EXPECT_TEXT(moved("hipcvresize", vga, "video/x-raw,width=320", {101, 51, 2, 2}), "(50,25,2,2)");
  EXPECT_TEXT(moved("hipcvresize", vga, "video/x-raw,width=320", {600, 440, 100, 100}), "(300,220,20,20)");
  EXPECT_TEXT(moved("hipcvresize", vga, "video/x-raw,width=320", {640, 0, 10, 10}), "");
}
GST_END_TEST

GST_START_TEST(boxes_follow_a_letterbox_and_a_cover) {
  const std::string wide = video("GRAY8", 1280, 720);
  const std::string square = "video/x-raw,width=640,height=640";
  EXPECT_TEXT(moved("hipcvresize fit=letterbox", wide, square, {800, 400, 160, 100}), "(400,340,80,50)");
  const std::string middle = "video/x-raw,width=360,height=360";
  EXPECT_TEXT(moved("hipcvresize fit=cover", wide, middle, {200, 100, 160, 100}), "(0,50,40,50)");
  EXPECT_TEXT(moved("hipcvresize fit=cover", wide, middle, {0, 100, 280, 100}), "");
}
GST_END_TEST

GST_START_TEST(regions_are_attached_as_listed) {
  const std::string caps = video("v210", 48, 2);
  const Buffer output = Rig("hipcvregions label=car boxes=<1,2,3,4,-5,-5,10,12,-9,0,4,4>", caps)
                            .process(Buffer(gst_buffer_new_allocate(nullptr, info_of(caps).size, nullptr)));
  EXPECT_TEXT(regions_of(output), "(1,2,3,4)(0,0,5,7)");
  EXPECT_TEXT(g_quark_to_string(gst_buffer_get_video_region_of_interest_meta_id(output.get(), 1)->roi_type),
              "car");
}
GST_END_TEST

/// Blending after the move must give what blending before it gives.
GST_START_TEST(an_overlay_follows_the_pixels) {
  const std::string caps = video("BGRA", 32, 24);
  const std::string small = video("BGRA", 6, 4);
  Bytes opaque = noise(small);
  for (std::size_t i = 3; i < opaque.size(); i += 4) opaque[i] = 255;
  const auto with_overlay = [&] {
    Buffer input = frame(caps, repeated({9, 9, 9, 255}, 32 * 24));
    const Buffer picture = frame(small, opaque, Packing::tight);
    GstVideoOverlayRectangle* rectangle =
        gst_video_overlay_rectangle_new_raw(picture.get(), 8, 6, 6, 4, GST_VIDEO_OVERLAY_FORMAT_FLAG_NONE);
    GstVideoOverlayComposition* overlay = gst_video_overlay_composition_new(rectangle);
    gst_buffer_add_video_overlay_composition_meta(input.get(), overlay);
    gst_video_overlay_composition_unref(overlay);
    gst_video_overlay_rectangle_unref(rectangle);
    return input;
  };
  const auto blended = [](Buffer buffer, const std::string& own_caps) {
    const GstVideoInfo info = info_of(own_caps);
    GstVideoOverlayCompositionMeta* meta = gst_buffer_get_video_overlay_composition_meta(buffer.get());
    GstVideoFrame picture;
    EXPECT(meta != nullptr && gst_video_frame_map(&picture, &info, buffer.get(), GST_MAP_READWRITE));
    gst_video_overlay_composition_blend(meta->overlay, &picture);
    gst_video_frame_unmap(&picture);
    return pixels_of(buffer.get(), own_caps);
  };
  for (const char* line : {"hipcvcrop x=10 y=2", "hipcvborder left=3 top=5",
                           "hipcvflip video-direction=horiz", "hipcvflip video-direction=90r"}) {
    const Rig rig(line, caps);
    const Outcome expected = rig.outcome(frame(caps, blended(with_overlay(), caps)));
    EXPECT(blended(rig.process(with_overlay()), expected.caps) == expected.pixels);
  }

  const Buffer output = Rig("hipcvresize", caps, "video/x-raw,width=16,height=12").process(with_overlay());
  const GstVideoOverlayCompositionMeta* kept = gst_buffer_get_video_overlay_composition_meta(output.get());
  gint x = 0;
  guint width = 0;
  EXPECT(kept != nullptr &&
         gst_video_overlay_rectangle_get_render_rectangle(
             gst_video_overlay_composition_get_rectangle(kept->overlay, 0), &x, nullptr, &width, nullptr));
  EXPECT(x == 4 && width == 3);
}
GST_END_TEST

void add_meta_tests(TCase* tests) {
  ADD_FOR_EACH_ELEMENT_BUT(tests, other_peoples_metas_arrive_once_if_still_true, kStreamMakers);
  ADD_FOR_EACH_ELEMENT_BUT(tests, regions_keep_their_id_label_and_params, kStreamMakers);
  ADD_FOR_EACH_ELEMENT(tests, wild_regions_do_not_stop_a_stream);
  tcase_add_test(tests, boxes_follow_the_pixels);
  tcase_add_test(tests, boxes_follow_a_letterbox_and_a_cover);
  tcase_add_test(tests, regions_are_attached_as_listed);
  tcase_add_test(tests, an_overlay_follows_the_pixels);
}

const TestGroup kMetaTests({.name = "metas", .add_tests = add_meta_tests});

}  // namespace
}  // namespace elements
