// What happens to a stream while it plays: tags, new sizes, late cameras, pads that come and go, live
// changes.
#include <filesystem>

#include "tests/elements/support/support.hpp"

namespace elements {
namespace {

std::string size_of(const Pipeline::Output& output) {
  const GstVideoInfo info = info_of(output.caps);
  return printed("%dx%d", info.width, info.height);
}

/// As if the element before that pad had sent it.
void send_into(const Pipeline& pipeline, const char* pad, GstEvent* event) {
  EXPECT(gst_pad_send_event(Owned<GstPad>(gst_element_get_static_pad(pipeline.element("it"), pad)).get(),
                            event));
}

GST_START_TEST(the_first_inputs_tags_go_on_until_its_next_stream) {
  for (const auto& [element, first, second] :
       {std::tuple{"hipcvcomposite", "background", "foreground"}, {"hipcvcombine", "sink_0", "sink_1"}}) {
    const char* tagged = "taginject tags=image-orientation=rotate-90 ! ";
    const auto line = [&](const char* before_first, const char* before_second) {
      return printed("%s name=it ! hipcvflip video-direction=auto ! OUT%s%sit.%s%s%sit.%s", element,
                     Pipeline::source("a", kGray).c_str(), before_first, first,
                     Pipeline::source("b", kGray).c_str(), before_second, second);
    };
    const auto next_size = [](Pipeline& pipeline, int time) {
      for (const char* source : {"a", "b"}) pipeline.push(source, busy_frame(kGray), time, 40);
      return size_of(pipeline.pull());
    };
    Pipeline upright(line("", tagged));
    EXPECT_TEXT(next_size(upright, 0), "64x48");
    Pipeline turned(line(tagged, ""));
    EXPECT_TEXT(next_size(turned, 0), "48x64");
    EXPECT_TEXT(next_size(turned, 40), "48x64");
    send_into(turned, first, gst_event_new_stream_start("next"));
    EXPECT_TEXT(next_size(turned, 80), "64x48");
  }
}
GST_END_TEST

GST_START_TEST(a_crop_outlasts_a_lower_resolution) {
  const std::string full = video("GRAY8", 8, 1);
  const std::string low = video("GRAY8", 2, 1);
  for (const std::string& backend : kBackends) {
    const Rig rig("hipcvcrop x=1 width=6 height=1" + backend, full, video("GRAY8", 6, 1));
    for (int round = 0; round < 2; ++round) {
      rig.set_input(full);
      rig.set("x=1");
      EXPECT(rig.pixels(frame(full, {1, 2, 3, 4, 5, 6, 7, 8})) == Bytes{2, 3, 4, 5, 6, 7});
      rig.set_input(low);
      Buffer input = frame(low, {10, 20});
      add_region(input, 1, 0, 1, 1);
      const Outcome outcome = rig.outcome(std::move(input));
      EXPECT(outcome.pixels == Bytes{0, 0, 10, 20, 0, 0} && outcome.regions == "(3,0,1,1)");
      rig.set("x=2");
      EXPECT(rig.pixels(frame(low, {10, 20})) == outcome.pixels);
      const Complaints complaints = rig.take_complaints();
      EXPECT(complaints.errors.empty() &&
             is_one_with(complaints.warnings, "width=6 is wider than the 2x1 frame"));
    }
  }
  const Rig open_ended("hipcvcrop x=5", full);
  open_ended.set_input(low);
  EXPECT(open_ended.pixels(frame(low, {10, 20})) == Bytes{10, 20});
  EXPECT(is_one_with(open_ended.take_complaints().warnings, "x=5 leaves nothing of the 2x1 frame"));
}
GST_END_TEST

GST_START_TEST(every_element_outlasts_a_lower_resolution) {
  const Subject& it = subject(__i__);
  const Rig rig(it.lines()[0] + " " + it.change, video("NV12", 64, 48), it.output);
  for (const std::string& caps : {video("NV12", 64, 48), video("NV12", 4, 3), video("NV12", 1, 1)}) {
    rig.set_input(caps);
    EXPECT(!rig.pixels(busy_frame(caps)).empty());
  }
  EXPECT(rig.take_complaints().errors.empty());
}
GST_END_TEST

/// As "milliseconds=stream@milliseconds,stream@milliseconds".
std::string contents_of(const Pipeline::Output& batch) {
  const GstStructure* fields = meta_fields(batch.buffer, "HipCvBatchMeta");
  std::string text = printed("%d=", batch.milliseconds());
  for (guint i = 0; i < number_in(fields, "count"); ++i) {
    const GstStructure* slot = item_of(fields, "slots", i);
    text += printed("%s%g@%g", i == 0 ? "" : ",", number_in(slot, "stream"),
                    number_in(slot, "pts") / GST_MSECOND);
  }
  return text;
}

/// Two live streams, of which the second has missed the batches up to 120 ms.
struct StalledCamera {
  Pipeline pipeline{"hipcvbatch name=it width=4 height=4 ! OUT" + Pipeline::source("a", kGray, true) +
                    "it.sink_0" + Pipeline::source("b", kGray, true) + "it.sink_1"};

  StalledCamera() {
    for (int time = 0; time <= 120; time += 40) {
      push("a", time);
      EXPECT_TEXT(contents_of(pipeline.pull()), printed("%d=0@%d", time, time));
    }
    g_object_set(pipeline.element("it"), "latency", 3600 * GST_SECOND,
                 nullptr);  // No later batch is made by the clock
  }

  void push(const char* source, int time) const { pipeline.push(source, busy_frame(kGray), time, 40); }
};

GST_START_TEST(a_camera_that_catches_up_adds_no_batch) {
  StalledCamera test;
  for (int time = 0; time <= 200; time += 40) test.push("b", time);
  for (const int time : {160, 200}) {
    test.push("a", time);
    EXPECT_TEXT(contents_of(test.pipeline.pull()), printed("%d=0@%d,1@%d", time, time, time));
  }
  EXPECT(is_one_with(test.pipeline.take_complaints().warnings,
                     "sink_1 was late, so some of its frames are skipped"));
}
GST_END_TEST

GST_START_TEST(a_late_frame_goes_in_the_next_batch) {
  StalledCamera test;
  test.push("b", 80);
  test.pipeline.end("b");
  const bool other_goes_on = __i__ == 0;
  if (other_goes_on) test.push("a", 170);
  test.pipeline.end("a");
  EXPECT_TEXT(contents_of(test.pipeline.pull()), other_goes_on ? "170=0@170,1@80" : "160=1@80");
  EXPECT(!test.pipeline.pull().buffer);
}
GST_END_TEST

GST_START_TEST(a_batch_that_downstream_cannot_take_is_refused_while_playing) {
  Pipeline pipeline(Pipeline::source("a", kGray) +
                    "hipcvbatch name=it width=4 height=4 ! other/tensors,dimensions=(string)4:4:3:1 ! OUT");
  for (const int width : {4, 6}) {
    g_object_set(pipeline.element("it"), "width", width, nullptr);
    pipeline.push("a", busy_frame(kGray), 40 * width, 40);
    EXPECT_EQ(pipeline.pull().pixels().size(), sizeof(float) * 4 * 4 * 3);
  }
  EXPECT(is_one_with(pipeline.take_complaints().warnings,
                     "dimensions would be 6:4:3:1, which downstream does not take"));
}
GST_END_TEST

constexpr guint kHeldDownstream = 7;

void hold_buffers_at(GstPad* sink) {
  const auto answer = [](GstPad* /*pad*/, GstPadProbeInfo* probe, gpointer /*data*/) {
    GstQuery* query = GST_PAD_PROBE_INFO_QUERY(probe);
    if (GST_QUERY_TYPE(query) != GST_QUERY_ALLOCATION) return GST_PAD_PROBE_OK;
    gst_query_add_allocation_pool(query, nullptr, 0, kHeldDownstream, 0);
    return GST_PAD_PROBE_HANDLED;
  };
  gst_pad_add_probe(sink, GST_PAD_PROBE_TYPE_QUERY_DOWNSTREAM, answer, nullptr, nullptr);
}

/// How many buffers a source would now be asked for, or -1 if it has not been told to ask again.
int buffers_asked_of(GstPad* source) {
  if (!gst_pad_check_reconfigure(source)) return -1;
  const Owned<GstQuery> query(
      gst_query_new_allocation(Owned<GstCaps>(gst_pad_get_current_caps(source)).get(), TRUE));
  EXPECT(gst_pad_peer_query(source, query.get()));
  guint least = 0;
  gst_query_parse_nth_allocation_pool(query.get(), 0, nullptr, nullptr, &least, nullptr);
  return static_cast<int>(least);
}

GST_START_TEST(upstream_hears_when_its_buffers_start_to_go_downstream) {
  for (const std::string& backend : kBackends) {
    const Rig rig("hipcvgaussian" + backend, "");
    hold_buffers_at(rig.harness()->sinkpad);
    rig.set_input(kSmall);
    rig.process(busy_frame(kSmall));
    gst_pad_check_reconfigure(rig.harness()->srcpad);
    const auto asked_after = [&](const char* change) {
      rig.set(change);
      rig.process(busy_frame(kSmall));
      return buffers_asked_of(rig.harness()->srcpad);
    };
    EXPECT_EQ(asked_after("sigma=2"), -1);
    EXPECT_EQ(asked_after("roi-label=face"), kHeldDownstream);
  }
}
GST_END_TEST

GST_START_TEST(the_first_input_hears_how_many_buffers_downstream_holds) {
  Pipeline pipeline("hipcvcomposite name=it ! OUT" + Pipeline::source("a", kSmall) +
                    "identity name=before ! it.background" + Pipeline::source("b", kSmall) + "it.foreground");
  hold_buffers_at(GST_PAD(pipeline.element("out")->sinkpads->data));
  // If the source heard too, it might ask again first, and so clear the flag that is checked below.
  const auto drop = [](GstPad* /*pad*/, GstPadProbeInfo* /*probe*/, gpointer /*data*/) {
    return GST_PAD_PROBE_DROP;
  };
  gst_pad_add_probe(GST_PAD(pipeline.element("before")->sinkpads->data), GST_PAD_PROBE_TYPE_EVENT_UPSTREAM,
                    drop, nullptr, nullptr);
  for (const char* source : {"a", "b"}) pipeline.push(source, busy_frame(kSmall), 0, 40);
  EXPECT(pipeline.pull().buffer);
  EXPECT(buffers_asked_of(GST_PAD(pipeline.element("before")->srcpads->data)) >= int{kHeldDownstream});
}
GST_END_TEST

GST_START_TEST(a_change_that_the_gpu_cannot_plan_is_refused) {
  const auto set_capacity =
      reinterpret_cast<decltype(&hipcv_standin_set_capacity)>(standin_function("hipcv_standin_set_capacity"));
  const Rig rig("hipcvflip video-direction=horiz backend=hip ! hipcvmorphology name=it", kGray);
  rig.pixels(busy_frame(kGray));
  const Outcome before = rig.outcome(busy_frame(kGray));
  set_capacity(traffic().live_bytes);
  rig.set("operation=tophat");
  EXPECT(rig.outcome(busy_frame(kGray)) == before);
  set_capacity(SIZE_MAX);
  EXPECT(is_one_with(rig.take_complaints().warnings, "out of memory. The last good settings stay"));
}
GST_END_TEST

GST_START_TEST(pads_that_come_and_go_leave_no_memory_on_the_gpu) {
  const std::string& caps = kGray;
  Pipeline pipeline(Pipeline::source("a", caps) +
                    "hipcvbatch name=it backend=hip width=4 height=4 roi-label=* max-batch=2 ! OUT");
  std::size_t settled = 0;
  for (int round = 0; round < 12; ++round) {
    const Owned<GstPad> pad(
        gst_element_request_pad_simple(pipeline.element("it"), printed("sink_%d", round + 1).c_str()));
    GstSegment segment;
    gst_segment_init(&segment, GST_FORMAT_TIME);
    for (GstEvent* event : {gst_event_new_stream_start("camera"),
                            gst_event_new_caps(Owned<GstCaps>(gst_caps_from_string(caps.c_str())).get()),
                            gst_event_new_segment(&segment)}) {
      EXPECT(gst_pad_send_event(pad.get(), event));
    }
    Buffer input = busy_frame(caps);
    input->pts = 40 * GST_MSECOND * round;
    EXPECT_EQ(gst_pad_chain(pad.get(), input.release()), GST_FLOW_OK);
    pipeline.push("a", busy_frame(caps), 40 * round, 40);
    EXPECT_EQ(number_in(meta_fields(pipeline.pull().buffer, "HipCvBatchMeta"), "count"), 2);
    if (round == 3) settled = traffic().live_bytes;
    if (round > 3) EXPECT(traffic().live_bytes < settled + info_of(caps).size);
    gst_element_release_request_pad(pipeline.element("it"), pad.get());
  }
}
GST_END_TEST

GST_START_TEST(a_file_is_not_needed_again_when_the_caps_change) {
  const std::string small = video("RGB", 8, 6);
  const std::string large = video("RGB", 16, 12);
  const std::vector<std::pair<std::string, std::string>> cases{
      {"hipcvlut location=", write_file("gone.cube", "LUT_1D_SIZE 2\n1 1 1\n0 0 0\n")},
      {"hipcvremap map=", write_map("gone.npy", 2, 1, {1, 2, 7, 5})},
      {"hipcvremap calibration=",
       write_file("gone.json",
                  R"({"camera_matrix":[9,0,4,0,9,3,0,0,1],"distortion_coefficients":[0.3,0,0,0]})")}};
  for (const auto& [setting, path] : cases) {
    const Outcome expected = Rig(setting + path, large).outcome(frame(large, noise(large)));
    const Rig rig(setting + path, small);
    rig.process(frame(small, noise(small)));
    EXPECT(std::filesystem::remove(path));
    for (const std::string& caps : {large, small, large}) {
      rig.set_input(caps);
      EXPECT((rig.outcome(frame(caps, noise(caps))) == expected) == (caps == large));
    }
  }
}
GST_END_TEST

void add_stream_tests(TCase* tests) {
  tcase_add_test(tests, a_file_is_not_needed_again_when_the_caps_change);
  tcase_add_test(tests, the_first_inputs_tags_go_on_until_its_next_stream);
  tcase_add_test(tests, a_crop_outlasts_a_lower_resolution);
  ADD_FOR_EACH_ELEMENT(tests, every_element_outlasts_a_lower_resolution);
  tcase_add_test(tests, a_camera_that_catches_up_adds_no_batch);
  tcase_add_loop_test(tests, a_late_frame_goes_in_the_next_batch, 0, 2);
  tcase_add_test(tests, a_batch_that_downstream_cannot_take_is_refused_while_playing);
  tcase_add_test(tests, upstream_hears_when_its_buffers_start_to_go_downstream);
  tcase_add_test(tests, the_first_input_hears_how_many_buffers_downstream_holds);
  if (traffic_counter() == nullptr) return;
  tcase_add_test(tests, a_change_that_the_gpu_cannot_plan_is_refused);
  tcase_add_test(tests, pads_that_come_and_go_leave_no_memory_on_the_gpu);
}

const TestGroup kStreamTests({.name = "streams", .add_tests = add_stream_tests});

}  // namespace
}  // namespace elements
