// Attaches a detection to in.png, mirrors the picture, and reads the detection back. It writes out.png.
#include <gst/video/video.h>

static GstPadProbeReturn attach_face(GstPad* pad, GstPadProbeInfo* info, gpointer data) {
  GstBuffer* buffer = gst_buffer_make_writable(GST_PAD_PROBE_INFO_BUFFER(info));
  GST_PAD_PROBE_INFO_DATA(info) = buffer;
  GstVideoRegionOfInterestMeta* region =
      gst_buffer_add_video_region_of_interest_meta(buffer, "face", 108, 44, 64, 76);

  const float numbers[] = {0.6F, 0.8F};
  GstBuffer* embedding = gst_buffer_new_memdup(numbers, sizeof numbers);
  GstStructure* params[] = {
      gst_structure_new("detection", "confidence", G_TYPE_DOUBLE, 0.75, NULL),
      gst_structure_new("object_id", "id", G_TYPE_INT, 7, NULL),
      gst_structure_new("draw", "color", G_TYPE_UINT, 0xff00ff00, NULL),
      gst_structure_new_from_string("keypoints, points=<127.0,70.0, 153.0,74.0>"),
      gst_structure_new("embedding", "data", GST_TYPE_BUFFER, embedding, NULL),
  };
  for (gsize i = 0; i < G_N_ELEMENTS(params); ++i) {
    gst_video_region_of_interest_meta_add_param(region, params[i]);  // The meta now owns it
  }
  gst_buffer_unref(embedding);
  return GST_PAD_PROBE_OK;
}

static void print_numbers(const char* title, const GValue* array) {
  g_print("%s", title);
  for (guint i = 0; i < gst_value_array_get_size(array); ++i) {
    g_print(" %g", g_value_get_double(gst_value_array_get_value(array, i)));
  }
  g_print("\n");
}

static GstPadProbeReturn report(GstPad* pad, GstPadProbeInfo* info, gpointer data) {
  GstBuffer* buffer = GST_PAD_PROBE_INFO_BUFFER(info);
  const GType api = GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE;
  gpointer state = NULL;
  for (GstMeta* meta; (meta = gst_buffer_iterate_meta_filtered(buffer, &state, api));) {
    GstVideoRegionOfInterestMeta* region = (GstVideoRegionOfInterestMeta*)meta;
    g_print("%s %u %u %u %u\n", g_quark_to_string(region->roi_type), region->x, region->y, region->w,
            region->h);
    double confidence;
    const GstStructure* param = gst_video_region_of_interest_meta_get_param(region, "detection");
    if (param && gst_structure_get_double(param, "confidence", &confidence)) {
      g_print("confidence %g\n", confidence);
    }
    param = gst_video_region_of_interest_meta_get_param(region, "keypoints");
    if (param) print_numbers("keypoints", gst_structure_get_value(param, "points"));
  }
  GstCustomMeta* geometry = gst_buffer_get_custom_meta(buffer, "HipCvGeometryMeta");
  if (geometry) {
    print_numbers("matrix", gst_structure_get_value(gst_custom_meta_get_structure(geometry), "matrix"));
  }
  return GST_PAD_PROBE_OK;
}

static void probe_input(GstElement* pipeline, const char* name, GstPadProbeCallback callback) {
  GstElement* element = gst_bin_get_by_name(GST_BIN(pipeline), name);
  GstPad* pad = gst_element_get_static_pad(element, "sink");
  gst_pad_add_probe(pad, GST_PAD_PROBE_TYPE_BUFFER, callback, NULL, NULL);
  gst_object_unref(pad);
  gst_object_unref(element);
}

int main(int argc, char** argv) {
  gst_init(&argc, &argv);
  GError* error = NULL;
  GstElement* pipeline = gst_parse_launch(
      "filesrc location=in.png ! pngdec ! hipcvflip name=flip video-direction=horiz ! hipcvboxes name=draw "
      "! pngenc ! filesink location=out.png",
      &error);
  if (error == NULL) {
    probe_input(pipeline, "flip", attach_face);
    probe_input(pipeline, "draw", report);
    gst_element_set_state(pipeline, GST_STATE_PLAYING);
    GstMessage* end = gst_bus_timed_pop_filtered(GST_ELEMENT_BUS(pipeline), GST_CLOCK_TIME_NONE,
                                                 GST_MESSAGE_EOS | GST_MESSAGE_ERROR);
    if (GST_MESSAGE_TYPE(end) == GST_MESSAGE_ERROR) gst_message_parse_error(end, &error, NULL);
    gst_message_unref(end);
    gst_element_set_state(pipeline, GST_STATE_NULL);
    gst_object_unref(pipeline);
  }
  if (error != NULL) g_printerr("%s\n", error->message);
  return error != NULL;
}
