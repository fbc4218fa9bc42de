// Behind a decoder that negotiates as those of GStreamer's va plugin do. It prefers VAMemory, and then
// DMABuf, whenever downstream names them, and it never changes its mind. Its "bit stream" is the frames' own
// pixels.
#include <algorithm>
#include <array>

#include "tests/elements/support/specimens.hpp"

namespace elements {
namespace {

constexpr const char* kCodedCaps = "video/x-hipcv-test";
constexpr std::array kVaMemories{"memory:VAMemory", "memory:DMABuf", "memory:SystemMemory"};

GstCapsFeatures* features_for_va_output(GstPad* source) {
  if (!gst_caps_is_any(Owned<GstCaps>(gst_pad_peer_query_caps(source, nullptr)).get())) {
    const Owned<GstCaps> allowed(gst_pad_get_allowed_caps(source));
    for (const char* memory : kVaMemories) {
      for (guint i = 0; allowed && i < gst_caps_get_size(allowed.get()); ++i) {
        if (gst_caps_features_contains(gst_caps_get_features(allowed.get(), i), memory)) {
          return gst_caps_features_from_string(memory);
        }
      }
    }
  }
  return gst_caps_features_from_string(kVaMemories.back());
}

gboolean start_va_stream(GstVideoDecoder* decoder, GstVideoCodecState* input) {
  const GstVideoInfo info = info_of(kSmall);
  GstVideoCodecState* output =
      gst_video_decoder_set_output_state(decoder, info.finfo->format, info.width, info.height, input);
  output->caps = gst_caps_from_string(kSmall.c_str());
  gst_caps_set_features_simple(output->caps, features_for_va_output(decoder->srcpad));
  gst_video_codec_state_unref(output);
  return gst_video_decoder_negotiate(decoder);
}

/// A surface cannot be written, and its strides are the driver's.
GstFlowReturn decode_va_frame(GstVideoDecoder* decoder, GstVideoCodecFrame* coded) {
  Buffer surface = frame(kSmall, pixels_of(coded->input_buffer, kSmall), Packing::padded);
  GST_MINI_OBJECT_FLAG_SET(gst_buffer_peek_memory(surface.get(), 0), GST_MEMORY_FLAG_READONLY);
  coded->output_buffer = surface.release();
  return gst_video_decoder_finish_frame(decoder, coded);
}

void register_va_decoder() {
  constexpr auto kInitClass = [](gpointer klass, gpointer /*data*/) {
    const auto add_pad = [&](const char* name, GstPadDirection direction, const std::string& text) {
      const Owned<GstCaps> caps(gst_caps_from_string(text.c_str()));
      gst_element_class_add_pad_template(GST_ELEMENT_CLASS(klass),
                                         gst_pad_template_new(name, direction, GST_PAD_ALWAYS, caps.get()));
      GST_MINI_OBJECT_FLAG_SET(caps.get(), GST_MINI_OBJECT_FLAG_MAY_BE_LEAKED);
    };
    std::string outputs;
    for (const char* memory : kVaMemories) outputs += printed("video/x-raw(%s),format=NV12;", memory);
    add_pad("sink", GST_PAD_SINK, kCodedCaps);
    add_pad("src", GST_PAD_SRC, outputs);
    gst_element_class_set_static_metadata(GST_ELEMENT_CLASS(klass), "Test", "Codec/Decoder/Video", "Test",
                                          "Test");
    GST_VIDEO_DECODER_CLASS(klass)->set_format = start_va_stream;
    GST_VIDEO_DECODER_CLASS(klass)->handle_frame = decode_va_frame;
  };
  static const gboolean is_registered = gst_element_register(
      nullptr, "testvadec", GST_RANK_PRIMARY,
      g_type_register_static_simple(GST_TYPE_VIDEO_DECODER, "TestVaDec", sizeof(GstVideoDecoderClass),
                                    kInitClass, sizeof(GstVideoDecoder), nullptr, {}));
  EXPECT(is_registered);
}

std::vector<Input> two_plain_frames(const std::string& caps) {
  std::vector<Input> inputs;
  for (const unsigned seed : {1, 2}) inputs.push_back({caps, frame(kSmall, noise(kSmall, seed))});
  return inputs;
}

GST_START_TEST(a_va_decoder_is_steered_to_system_memory) {
  register_va_decoder();
  for (const std::string& line : specimen(__i__).lines()) {
    const std::vector<Outcome> expected = run_through(line, two_plain_frames(kSmall)).clean();
    EXPECT(!expected.empty());
    // GStreamer 1.22 cannot link decodebin3 straight to a tee, with which some lines start.
    for (const std::string decoder : {"testvadec ! ", "decodebin ! ", "decodebin3 ! queue ! "}) {
      const Run run = run_through(decoder + line, two_plain_frames(kCodedCaps));
      EXPECT(std::ranges::equal(run.clean(), expected, {}, &Outcome::pixels, &Outcome::pixels));
    }
  }
}
GST_END_TEST

void add_va_decoder_tests(TCase* tests) {
  ADD_FOR_EACH_ELEMENT(tests, a_va_decoder_is_steered_to_system_memory);
}

const TestGroup kVaDecoderTests({.name = "va_decoder", .add_tests = add_va_decoder_tests});

}  // namespace
}  // namespace elements
