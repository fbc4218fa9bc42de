// The caps that elements take and choose, beside the stock elements that they replace.
#include <algorithm>
#include <random>

#include "tests/elements/support/support.hpp"

namespace elements {
namespace {

/// The caps of the first frame out of `line`, which is fed one frame. Null if the line does not link or run.
Owned<GstCaps> caps_out_of(const std::string& line, const std::string& in) {
  const std::string whole =
      Pipeline::source("in", in) + line + " ! appsink name=out sync=false wait-on-eos=false";
  GError* error = nullptr;
  const Owned<GstElement> pipeline(GST_ELEMENT(gst_object_ref_sink(gst_parse_launch(whole.c_str(), &error))));
  if (error != nullptr) {
    EXPECT(g_error_matches(error, GST_PARSE_ERROR, GST_PARSE_ERROR_LINK));
    g_error_free(error);
    return nullptr;
  }
  gst_element_set_state(pipeline.get(), GST_STATE_PLAYING);
  const Buffer input = frame(in, noise(in));
  input->pts = 0;
  input->duration = 40 * GST_MSECOND;
  GstFlowReturn flow = GST_FLOW_OK;
  g_signal_emit_by_name(child_of(pipeline.get(), "in"), "push-buffer", input.get(), &flow);
  g_signal_emit_by_name(child_of(pipeline.get(), "in"), "end-of-stream", &flow);
  gst_message_unref(gst_bus_timed_pop_filtered(
      Owned<GstBus>(gst_element_get_bus(pipeline.get())).get(), GST_CLOCK_TIME_NONE,
      static_cast<GstMessageType>(GST_MESSAGE_EOS | GST_MESSAGE_ERROR)));
  GstSample* sample = nullptr;
  g_signal_emit_by_name(child_of(pipeline.get(), "out"), "try-pull-sample", GstClockTime{0}, &sample);
  Owned<GstCaps> caps(sample != nullptr ? gst_caps_ref(gst_sample_get_caps(sample)) : nullptr);
  if (sample != nullptr) gst_sample_unref(sample);
  gst_element_set_state(pipeline.get(), GST_STATE_NULL);
  return caps;
}

bool is_installed(const std::string& line) {
  return Owned<GstElementFactory>(gst_element_factory_find(line.substr(0, line.find(' ')).c_str())) !=
         nullptr;
}

/// A step of a chain, as we do it and as stock elements do.
struct Twins {
  std::string ours;
  std::string stock = ours;
  bool takes_fields = true;
  bool chooses_size = false;  ///< The step chooses a size, so the two chains may differ in theirs
};

std::vector<Twins> all_twins() {
  const auto scaled = [](const std::string& caps, bool chooses_size) {
    return Twins{"hipcvresize ! video/x-raw," + caps, "videoconvertscale ! video/x-raw," + caps, true,
                 chooses_size};
  };
  const auto converted = [](const std::string& caps) {
    return Twins{"hipcvconvert ! video/x-raw," + caps, "videoconvert ! video/x-raw," + caps};
  };
  const std::string mirror = "videoflip video-direction=horiz";
  std::vector<Twins> twins{
      {"hipcvconvert", "videoconvert"},
      converted("format=NV12"),
      converted("format=RGBA"),
      converted("format=I420,colorimetry=bt709"),
      scaled("width=96,height=64", false),
      scaled("height=74", true),
      scaled("width=90,pixel-aspect-ratio=1/1", true),
      {"hipcvflip video-direction=vert", "videoflip video-direction=vert"},
      {"hipcvflip video-direction=90r", "videoflip video-direction=90r", false},
      {"hipcvrotate angle=90 expand=true", "videoflip video-direction=90l", false},
      {"hipcvrotate angle=7", mirror, false},
      {"hipcvwarp matrix=<1,0,1,0,1,0>", mirror, false},
      {"hipcvcrop x=2 y=4", "videocrop left=2 top=4"},
      {"hipcvcrop right=4 top=2", "videocrop right=4 top=2"},
      {"hipcvborder left=4 bottom=2", "videobox left=-4 bottom=-2"},
      {"hipcvgamma gamma=2", "gamma gamma=2"},
      {"hipcvbalance hue=0.2", "videobalance hue=0.2"},
      {"hipcvregions boxes=<1,1,8,8> ! hipcvredact", "identity"},
      {"hipcvstash ! hipcvrestore", "identity"},
      {"hipcvcomposite name=c# videotestsrc num-buffers=1 ! c#.foreground c#.", "videobalance hue=0.2"},
      {"queue"},
      {"tee"},
      {"videoconvert"},
      {"videoscale", "videoscale", true, true},
      // imagefreeze leaks a second frame, such as deinterlace makes, if that arrives while it is stopping.
      {"identity eos-after=2 ! imagefreeze num-buffers=1"},
      {"textoverlay"},
      // deinterlace passes GRAY8 on untouched to whatever takes it, which our elements do and gamma does not.
      {"videoconvert ! video/x-raw,format={I420,NV12,Y444,BGRx,RGBA} ! deinterlace"},
      {"capsfilter caps=video/x-raw,interlace-mode={progressive,interleaved}"},
      {"capsfilter caps=video/x-raw,pixel-aspect-ratio=[1/1,9/1],framerate=[0/1,100/1]"},
  };
  std::erase_if(twins, [](const Twins& step) { return !is_installed(step.stock); });
  return twins;
}

GST_START_TEST(random_chains_take_the_caps_that_stock_chains_take) {
  std::mt19937 random(__i__);
  const auto one_of = [&](const Strings& choices) { return choices[random() % choices.size()]; };
  const std::vector<Twins> twins = all_twins();
  const int rounds = effort(50, 1000);
  int compared = 0;
  for (int round = 0; round < rounds; ++round) {
    Twins chain{"identity"};
    for (unsigned step = 0, steps = 2 + random() % 3; step < steps; ++step) {
      Twins next = twins[random() % twins.size()];
      std::ranges::replace(next.ours, '#', static_cast<char>('0' + step));
      chain = {chain.ours + " ! " + next.ours, chain.stock + " ! " + next.stock,
               chain.takes_fields && next.takes_fields, chain.chooses_size || next.chooses_size};
    }
    // With a side left open, videoscale can choose a height of 1, and then aborts on fields.
    const bool may_have_fields = chain.takes_fields && !chain.chooses_size;
    std::string in = "video/x-raw,format=" + one_of({"I420", "NV12", "Y444", "BGRx", "RGBA", "GRAY8"});
    in += one_of({",width=64,height=48", ",width=80,height=60", ",width=56,height=72"});
    in += one_of({"", ",framerate=25/1", ",framerate=25/1", ",framerate=0/1"});
    in += one_of({"", "", ",pixel-aspect-ratio=1/1", ",pixel-aspect-ratio=4/3"});
    in +=
        one_of({"", "", ",interlace-mode=progressive", may_have_fields ? ",interlace-mode=interleaved" : ""});
    if (GST_VIDEO_FORMAT_INFO_IS_YUV(info_of(in).finfo)) {
      in += one_of({"", "", ",colorimetry=bt709"});
      in += one_of({"", "", ",chroma-site=mpeg2"});
    }
    in += one_of({"", "", ",multiview-mode=mono", ",camera=left"});

    note(in + " ! " + chain.stock);
    const Owned<GstCaps> stock = caps_out_of(chain.stock, in);
    if (!stock) continue;
    note(in + " ! " + chain.ours);
    const Owned<GstCaps> ours = caps_out_of(chain.ours, in);
    EXPECT(ours);
    const GstVideoInfo made = info_of(Owned<gchar>(gst_caps_to_string(ours.get())).get());
    const GstVideoInfo model = info_of(Owned<gchar>(gst_caps_to_string(stock.get())).get());
    EXPECT(chain.chooses_size || (made.width == model.width && made.height == model.height &&
                                  made.par_n * model.par_d == model.par_n * made.par_d));
    EXPECT_EQ(made.interlace_mode, model.interlace_mode);
    ++compared;
  }
  EXPECT(compared > rounds / 2);
}
GST_END_TEST

GST_START_TEST(caps_need_no_interlace_mode) {
  const Subject& it = subject(__i__);
  for (const std::string before : {"imagefreeze num-buffers=1", "textoverlay"}) {
    if (is_installed(before)) EXPECT(caps_out_of(before + " ! " + it.lines()[0], kSmall));
  }
}
GST_END_TEST

GST_START_TEST(aggregators_need_no_framerate) {
  const std::string in = "video/x-raw,format=I420,width=16,height=8";
  EXPECT(caps_out_of("hipcvbatch", in));
  for (const char* element : {"hipcvcomposite", "hipcvcombine"}) {
    const std::string line =
        printed("%s name=it videotestsrc num-buffers=1 ! %s ! it. it.", element, in.c_str());
    note(line);
    EXPECT(caps_out_of(line, in));
    EXPECT(caps_out_of(line + " ! jpegenc", in));  // An encoder takes only caps that state one
  }
}
GST_END_TEST

GST_START_TEST(a_source_that_can_choose_is_asked_for_progressive_video) {
  EXPECT(launch("videotestsrc num-buffers=1 ! video/x-raw,interlace-mode={interleaved,progressive} ! "
                "hipcvrotate angle=3 ! fakesink")
             .errors.empty());
  EXPECT_TEXT(Rig("hipcvgamma gamma=2", kSmall, "video/x-raw,interlace-mode={interleaved,progressive}")
                  .output_field("interlace-mode"),
              "progressive");
}
GST_END_TEST

GST_START_TEST(chroma_siting_counts_without_a_colorimetry) {
  const std::string caps = video("I420", 8, 2, ",chroma-site=mpeg2");
  Bytes planes(16, 128);
  planes.insert(planes.end(), {16, 48, 80, 112, 128, 128, 128, 128});
  const Bytes full = Rig("hipcvconvert chroma-interpolation=linear", caps, "video/x-raw,format=Y444")
                         .pixels(frame(caps, planes));
  EXPECT(Bytes(full.begin() + 18, full.begin() + 22) == Bytes{48, 64, 80, 96});
  EXPECT_TEXT(Rig("hipcvresize", caps, "video/x-raw,width=16").output_field("chroma-site"), "mpeg2");

  const std::string rgb = video("RGB", 8, 4);
  const auto subsampled = [&](const std::string& fields) {
    return Rig("hipcvconvert chroma-interpolation=linear", rgb, "video/x-raw,format=I420," + fields)
        .pixels(frame(rgb, noise(rgb)));
  };
  EXPECT(subsampled("chroma-site=mpeg2") == subsampled("chroma-site=mpeg2,colorimetry=bt601"));
  EXPECT(subsampled("chroma-site=mpeg2") != subsampled("chroma-site=jpeg"));
}
GST_END_TEST

std::string chosen_size(const std::string& in, const std::string& line, const std::string& fields) {
  const Rig rig(line, in, "video/x-raw" + fields);
  return rig.output_field("width") + "x" + rig.output_field("height");
}

GST_START_TEST(a_size_that_we_choose_is_the_nearest_that_encoders_take) {
  const std::string hd = video("I420", 1280, 720);
  EXPECT_TEXT(chosen_size(hd, "hipcvresize", ",height=480"), "854x480");
  EXPECT_TEXT(chosen_size(hd, "hipcvresize", ",width=1000"), "1000x562");
  EXPECT_TEXT(chosen_size(hd, "hipcvresize", ",width=[1,853]"), "852x480");
  EXPECT_TEXT(chosen_size(hd, "hipcvresize", ",height=480,width=[16,4096,16]"), "848x480");
  EXPECT_TEXT(chosen_size(hd, "hipcvresize", ",height=480,width={100,853}"), "853x480");
  EXPECT_TEXT(chosen_size(hd, "hipcvresize", ",height=480,format=RGB"), "853x480");
  EXPECT_TEXT(chosen_size(hd, "hipcvresize", ",width=1000,format=Y42B"), "1000x563");
  EXPECT_TEXT(chosen_size(hd, "hipcvresize", ",width=160,height=90; video/x-raw,width=1024,height=576"),
              "1024x576");
  EXPECT_TEXT(chosen_size(hd + ",interlace-mode=interleaved", "hipcvresize", ",width=1000"), "1000x564");
  EXPECT_TEXT(chosen_size(video("I420", 853, 481), "hipcvresize", ""), "853x481");

  const std::string turn = "hipcvrotate angle=7 expand=true";
  EXPECT_TEXT(chosen_size(hd, turn, ""), "1360x872");
  EXPECT_TEXT(chosen_size(video("RGB", 1280, 720), turn, ""), "1359x871");
  EXPECT_TEXT(chosen_size(hd, turn, ",width=1359,height=871"), "1359x871");
  EXPECT_TEXT(chosen_size(hd, turn, ",width=[16,4096,16],height=[16,4096,16]"), "1360x880");
  EXPECT_TEXT(
      chosen_size(hd, turn + " ! videoscale name=it ! video/x-raw,width=2000,height=2000 ! identity", ""),
      "2000x2000");
  EXPECT_TEXT(chosen_size(hd, "hipcvwarp", ",width=[1,999]"), "998x720");
}
GST_END_TEST

GST_START_TEST(an_expanded_picture_stays_in_the_middle) {
  const std::string caps = video("I420", 64, 48);
  Buffer input = frame(caps, noise(caps));
  add_region(input, 0, 0, 64, 48);
  const Rig rig("hipcvrotate angle=10 expand=true", caps, "video/x-raw,width=100,height=100");
  EXPECT_TEXT(regions_of(rig.process(std::move(input))), "(14,20,72,60)");
}
GST_END_TEST

GST_START_TEST(a_caps_query_is_answered_from_one_set_of_settings) {
  const Owned<GstElement> pipeline = parse_pipeline(
      "hipcvborder name=it left=10 ! video/x-raw,width=[100,100000],height=50; "
      "video/x-raw,width=60,height=40 ! fakesink");
  GstElement* border = child_of(pipeline.get(), "it");
  const auto change = [](GstPad* pad, GstPadProbeInfo* /*info*/, gpointer /*data*/) {
    g_object_set(GST_PAD_PARENT(pad), "left", 0, nullptr);
    return GST_PAD_PROBE_REMOVE;
  };
  const Owned<GstCaps> filter(gst_caps_from_string("video/x-raw,format=RGB,width={50,60},height=40"));
  const auto answer = [&] {
    return Owned<GstCaps>(gst_pad_query_caps(GST_PAD(border->sinkpads->data), filter.get()));
  };
  const Owned<GstCaps> before = answer();
  gst_pad_add_probe(GST_PAD(border->srcpads->data), GST_PAD_PROBE_TYPE_QUERY_DOWNSTREAM, change, nullptr,
                    nullptr);
  EXPECT(gst_caps_is_strictly_equal(answer().get(), before.get()));
  EXPECT(!gst_caps_is_equal(answer().get(), before.get()));
}
GST_END_TEST

/// The start of a line that reads a new file of raw video, which needs no codec.
std::string raw_clip(const std::string& fields, const std::string& muxer) {
  const std::string path = scratch_path("raw-clip");
  EXPECT(launch("videotestsrc num-buffers=3 ! video/x-raw,height=16," + fields + " ! " + muxer +
                " ! filesink location=" + path)
             .errors.empty());
  return "filesrc location=" + path + " ! ";
}

/// Ours comes first, and no other element of ours adds one.
void expect_our_error(const std::string& line, const std::string& words) {
  Strings errors = launch(line).errors;
  const std::string first = errors.empty() ? "" : errors[0];
  std::erase_if(errors, [](const std::string& error) {
    return !error.starts_with("it") && !error.starts_with("hipcv");
  });
  EXPECT(is_one_with(errors, words) && errors[0] == first && first.starts_with("it: it: "));
}

GST_START_TEST(caps_that_we_cannot_take_are_named_behind_decodebin) {
  expect_our_error(
      raw_clip("format=v210,width=48", "qtmux") + "decodebin ! hipcvmedian name=it size=7 ! fakesink",
      "the input's format is v210, which this element does not take. Put hipcvconvert before it");
  const std::string clip = raw_clip("format=I420,width=16400", "matroskamux");
  const std::string words = "the input's width is 16400";
  for (const char* rest : {
           "decodebin ! hipcvflip name=it ! hipcvgamma",
           "decodebin ! video/x-raw ! hipcvtensor name=it",
           "decodebin ! queue ! hipcvregions ! hipcvredact name=it",
           "decodebin ! hipcvbatch name=it",
           "decodebin ! it.sink_3 hipcvbatch name=it",
           "decodebin ! hipcvresize name=it ! hipcvbatch",
           "decodebin ! it.foreground videotestsrc ! hipcvcomposite name=it",
           "decodebin3 ! hipcvconvert name=it",
           "matroskademux ! queue ! hipcvgaussian name=it",
       }) {
    expect_our_error(clip + rest + " ! fakesink", words);
  }
  expect_our_error(
      raw_clip("format=I420,width=48,interlace-mode=interleaved", "matroskamux") +
          "decodebin ! videoconvert ! hipcvrotate name=it ! fakesink",
      "interlace-mode is interleaved, but must be progressive. Put hipcvdeinterlace before this element");
}
GST_END_TEST

GST_START_TEST(caps_that_stop_short_of_us_are_named_if_we_are_the_cause) {
  const auto errors = [](const std::string& between) {
    Pipeline pipeline(Pipeline::source("in", kSmall) + between + " ! hipcvmedian size=7 name=it ! OUT");
    pipeline.push("in", busy_frame(kSmall), 0, 40);
    EXPECT(pipeline.pull().buffer);
    gst_util_set_object_arg(G_OBJECT(pipeline.element("in")), "caps", video("v210", 48, 2).c_str());
    pipeline.push("in", busy_frame(kSmall), 40, 40);
    EXPECT(!pipeline.pull().buffer);
    return pipeline.take_complaints().errors;
  };
  for (const char* between : {"queue", "tee", "videoscale", "hipcvregions"}) {
    EXPECT(is_one_with(errors(between), "it: the input's format is v210"));
  }
  EXPECT(is_one_with(errors("video/x-raw,format=NV12"), "in: Internal data stream error"));
}
GST_END_TEST

GST_START_TEST(a_stream_that_finds_another_way_gets_no_error) {
  const std::string clip = raw_clip("format=v210,width=48", "qtmux");
  for (const std::string& line : {
           clip + "decodebin ! videoconvert ! hipcvmedian size=7 ! fakesink",
           clip + "decodebin name=d d. ! hipcvmedian size=7 d. ! videoconvert ! fakesink videotestsrc "
                  "num-buffers=1 ! "
                  "hipcvbatch ! fakesink",
           "playbin video-filter=\"hipcvmedian size=7\" video-sink=fakesink uri=file://" +
               scratch_path("raw-clip"),
       }) {
    const Complaints complaints = launch(line);
    EXPECT_TEXT(joined(complaints.errors), "");
    EXPECT(joined(complaints.warnings).find("hipcv") == std::string::npos);
  }
}
GST_END_TEST

GST_START_TEST(an_unlinked_stream_is_a_warning_if_the_others_can_play) {
  const std::string clip =
      raw_clip("format=v210,width=48", "mux. audiotestsrc num-buffers=20 ! qtmux name=mux") +
      "decodebin name=d d. ! queue ! audioconvert ! ";
  // The warning comes with the first frame, so the sound is held back: it could end before that.
  Pipeline pipeline(clip + "OUT d. ! hipcvmedian size=7 name=it");
  for (bool has_warned = false; !has_warned; g_usleep(1000)) {
    const Complaints complaints = pipeline.take_complaints();
    EXPECT_TEXT(joined(complaints.errors), "");
    has_warned = joined(complaints.warnings).find("it: the input's format is v210") != std::string::npos;
  }
  EXPECT(!pipeline.pull_all().empty());
  EXPECT_TEXT(joined(pipeline.take_complaints().errors), "");
  expect_our_error(clip + "fakesink d. ! hipcvmedian size=7 name=it ! queue ! fakesink",
                   "format is v210");  // This sink would wait for ever
}
GST_END_TEST

void add_negotiation_tests(TCase* tests) {
  tcase_add_loop_test(tests, random_chains_take_the_caps_that_stock_chains_take, 0, 3);
  ADD_FOR_EACH_ELEMENT(tests, caps_need_no_interlace_mode);
  tcase_add_test(tests, aggregators_need_no_framerate);
  tcase_add_test(tests, a_source_that_can_choose_is_asked_for_progressive_video);
  tcase_add_test(tests, chroma_siting_counts_without_a_colorimetry);
  tcase_add_test(tests, a_size_that_we_choose_is_the_nearest_that_encoders_take);
  tcase_add_test(tests, an_expanded_picture_stays_in_the_middle);
  tcase_add_test(tests, a_caps_query_is_answered_from_one_set_of_settings);
  tcase_add_test(tests, caps_that_we_cannot_take_are_named_behind_decodebin);
  tcase_add_test(tests, caps_that_stop_short_of_us_are_named_if_we_are_the_cause);
  tcase_add_test(tests, an_unlinked_stream_is_a_warning_if_the_others_can_play);
  tcase_add_test(tests, a_stream_that_finds_another_way_gets_no_error);
}

const TestGroup kNegotiationTests({.name = "negotiation", .add_tests = add_negotiation_tests});

}  // namespace
}  // namespace elements
