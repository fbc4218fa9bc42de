// Batched tensors: hipcvtensor with roi-label, and hipcvbatch.
#include <algorithm>

#include "tests/elements/support/support.hpp"

namespace elements {
namespace {

const std::string kTensor = " width=8 height=6 ";
constexpr std::size_t kSlotBytes = std::size_t{8} * 6 * 3 * sizeof(float);

Bytes slot_of(const Bytes& batch, std::size_t slot) {
  return {batch.data() + slot * kSlotBytes, batch.data() + (slot + 1) * kSlotBytes};
}

/// As "stream:region@milliseconds", for each slot.
std::string slots_of(const Buffer& batch) {
  const GstStructure* fields = meta_fields(batch, "HipCvBatchMeta");
  std::string text;
  for (guint i = 0; i < number_in(fields, "count"); ++i) {
    const GstStructure* slot = item_of(fields, "slots", i);
    text += printed("%s%g:%g@%g", i == 0 ? "" : " ", number_in(slot, "stream"), number_in(slot, "region-id"),
                    number_in(slot, "pts") / GST_MSECOND);
  }
  return text;
}

std::string all_slots(Pipeline& pipeline) {
  std::string text;
  for (const Pipeline::Output& output : pipeline.pull_all()) text += "[" + slots_of(output.buffer) + "]";
  return text;
}

GST_START_TEST(every_detection_gets_a_slot) {
  const std::string caps = video("NV12", 64, 48);
  for (const std::string& backend : kBackends) {
    const Rig rig(printed("hipcvtensor roi-label=face max-batch=2%s%s", kTensor.c_str(), backend.c_str()),
                  caps);
    Buffer input = frame(caps, noise(caps));
    input->pts = 80 * GST_MSECOND;
    add_region(input, 0, 0, 9, 9, "car");
    add_region(input, 70, 0, 9, 9, "face");
    for (int i = 0; i < 3; ++i) add_region(input, 10 * i, 4, 16 + 2 * i, 20, "face")->id = 5 + i;
    EXPECT_EQ(rig.push(std::move(input)), GST_FLOW_OK);
    EXPECT_EQ(gst_harness_buffers_in_queue(rig.harness()), 2);
    EXPECT_TEXT(rig.output_field("dimensions"), "8:6:3:2");
    const Buffer first(gst_harness_pull(rig.harness()));
    const Buffer second(gst_harness_pull(rig.harness()));
    EXPECT_TEXT(slots_of(first) + ", " + slots_of(second), "0:5@80 0:6@80, 0:7@80");
    EXPECT(first->pts == second->pts && first->pts == 80 * GST_MSECOND);
    for (int i = 0; i < 3; ++i) {
      const Rig alone(
          printed("hipcvcrop x=%d y=4 width=%d height=20 ! hipcvtensor", 10 * i, 16 + 2 * i) + kTensor, caps);
      EXPECT(slot_of(pixels_of((i < 2 ? first : second).get(), "other/tensors"), i % 2) ==
             alone.pixels(frame(caps, noise(caps))));
    }
    EXPECT(slot_of(pixels_of(second.get(), "other/tensors"), 1) == Bytes(kSlotBytes));
  }
}
GST_END_TEST

GST_START_TEST(a_slots_matrix_leads_to_the_first_frame) {
  const Rig rig(
      "hipcvresize ! video/x-raw,width=32,height=24 ! hipcvregions boxes=<10,8,8,4> ! "
      "hipcvtensor roi-label=* margin=0.5 width=8 height=8 fit=letterbox",
      kGray);
  const Buffer output = rig.process(frame(kGray, noise(kGray)));
  const GstStructure* slot = item_of(meta_fields(output, "HipCvBatchMeta"), "slots", 0);
  EXPECT(numbers_in(slot, "matrix") == std::vector<double>{4, 0, 12, 0, 4, 4, 0, 0, 1});
  EXPECT_TEXT(gst_structure_get_string(slot, "label"), "object");
  EXPECT(regions_of(output).empty() &&
         gst_buffer_get_custom_meta(output.get(), "HipCvGeometryMeta") == nullptr);
}
GST_END_TEST

GST_START_TEST(a_slots_matrix_follows_a_center_crop) {
  // The 22x12 box becomes 11x6, of which columns 4 to 7 and rows 1 to 4 are kept.
  for (const std::string element : {"hipcvtensor", "hipcvbatch"}) {
    Pipeline pipeline(element + " name=it roi-label=* width=4 height=4 fit=center-crop resize-to=6 ! OUT" +
                      Pipeline::source("in", kGray) + "hipcvregions boxes=<10,8,22,12> ! it.");
    pipeline.push("in", frame(kGray, noise(kGray)), 0, 40);
    const Pipeline::Output output = pipeline.pull();
    const GstStructure* slot = item_of(meta_fields(output.buffer, "HipCvBatchMeta"), "slots", 0);
    EXPECT(numbers_in(slot, "matrix") == std::vector<double>{2, 0, 18, 0, 2, 10, 0, 0, 1});
  }
}
GST_END_TEST

GST_START_TEST(resize_to_alone_is_warned_of) {
  for (const std::string element : {"hipcvresize", "hipcvtensor", "hipcvbatch"}) {
    EXPECT(is_one_with(launch("videotestsrc num-buffers=2 ! " + element + " resize-to=9 ! fakesink").warnings,
                       "resize-to has no effect without fit=center-crop"));
  }
}
GST_END_TEST

GST_START_TEST(a_frame_with_no_detection_is_a_gap) {
  const Rig rig("hipcvtensor roi-label=*" + kTensor, kGray);
  Buffer input = frame(kGray, noise(kGray));
  input->pts = GST_SECOND;
  EXPECT_EQ(rig.push(std::move(input)), GST_FLOW_OK);
  Owned<GstEvent> last;
  while (GstEvent* event = gst_harness_try_pull_event(rig.harness())) last.reset(event);
  GstClockTime time = 0;
  EXPECT(gst_harness_buffers_in_queue(rig.harness()) == 0 && GST_EVENT_TYPE(last.get()) == GST_EVENT_GAP);
  gst_event_parse_gap(last.get(), &time, nullptr);
  EXPECT_EQ(time, GST_SECOND);

  for (const std::string element :
       {"hipcvtensor", "hipcvbatch"}) {  // An endless source, so only a gap can preroll it
    const Pipeline pipeline(
        printed("videotestsrc ! %s roi-label=*%s! OUT", element.c_str(), kTensor.c_str()));
    EXPECT_EQ(gst_element_get_state(pipeline.element(), nullptr, nullptr, GST_CLOCK_TIME_NONE),
              GST_STATE_CHANGE_SUCCESS);
  }
}
GST_END_TEST

GST_START_TEST(a_batch_past_the_limit_is_refused) {
  for (const std::string element : {"hipcvtensor", "hipcvbatch"}) {
    const std::string line = element + " roi-label=* width=4000 height=4000 ! fakesink";
    EXPECT(is_one_with(launch("videotestsrc num-buffers=1 ! " + line).errors,
                       "(max-batch) of 16 takes 2929 MiB"));
  }
}
GST_END_TEST

GST_START_TEST(streams_of_any_kind_share_a_tensor) {
  const Strings all{video("NV12", 64, 48), video("RGB", 21, 33), video("P010_10LE", 40, 8),
                    video("GRAY16_LE", 9, 9)};
  for (const std::string& backend : kBackends) {
    std::string line = printed("hipcvbatch name=b fit=letterbox%s%s ! OUT", kTensor.c_str(), backend.c_str());
    for (int i = 0; i < 4; ++i) {
      line += Pipeline::source(printed("in%d", i), all[i]) + printed("b.sink_%d", 2 * i);
    }
    Pipeline pipeline(line);
    for (int i = 0; i < 4; ++i) {
      pipeline.push(printed("in%d", i).c_str(), frame(all[i], noise(all[i]), static_cast<Packing>(i + 1)), 0,
                    40);
    }
    const Pipeline::Output output = pipeline.pull();
    EXPECT(output.caps.find("8:6:3:4") != std::string::npos);
    EXPECT_TEXT(slots_of(output.buffer), "0:-1@0 2:-1@0 4:-1@0 6:-1@0");
    for (int i = 0; i < 4; ++i) {
      EXPECT(slot_of(output.pixels(), i) ==
             Rig("hipcvtensor fit=letterbox" + kTensor, all[i]).pixels(frame(all[i], noise(all[i]))));
    }
  }
}
GST_END_TEST

GST_START_TEST(chroma_is_interpolated_as_in_a_conversion) {
  const std::string caps = video("I420", 4, 1, ",colorimetry=1:4:0:0,chroma-site=jpeg");
  const Bytes ramp{128, 128, 128, 128, 128, 128, 108, 148};  // Only V changes.
  const Bytes linear{100, 142, 128, 114, 135, 128, 142, 121, 128, 156, 114, 128};
  const Bytes nearest{100, 142, 128, 100, 142, 128, 156, 114, 128, 156, 114, 128};
  for (const std::string element :
       {"hipcvtensor type=uint8 layout=nhwc IT", "hipcvbatch type=uint8 layout=nhwc IT",
        "hipcvresize IT ! video/x-raw,format=RGB"}) {
    for (const bool is_linear : {false, true}) {
      std::string line = element;
      line.replace(line.find("IT"), 2, is_linear ? "name=it chroma-interpolation=linear" : "name=it");
      note(line);
      Pipeline pipeline(line + " ! OUT" + Pipeline::source("in", caps) + "it.");
      pipeline.push("in", frame(caps, ramp), 0, 40);
      EXPECT(pipeline.pull().pixels() == (is_linear ? linear : nearest));
    }
  }
}
GST_END_TEST

GST_START_TEST(each_frame_is_batched_once_whatever_the_rates_and_ends) {
  Pipeline pipeline(
      "hipcvbatch name=b" + kTensor + "! OUT videotestsrc num-buffers=5 ! " + kGray +
      " ! b. videotestsrc num-buffers=2 ! video/x-raw,framerate=10/1 ! b. videotestsrc num-buffers=0 ! b.");
  EXPECT_TEXT(all_slots(pipeline), "[0:-1@0 1:-1@0][0:-1@40][0:-1@80 1:-1@100][0:-1@120][0:-1@160]");
}
GST_END_TEST

GST_START_TEST(detections_of_all_streams_share_batches) {
  const std::string source =
      " videotestsrc num-buffers=1 ! " + kGray + " ! hipcvregions boxes=<0,0,9,9,5,5,9,9> ! b.";
  Pipeline pipeline("hipcvbatch name=b roi-label=* max-batch=3" + kTensor + "! OUT" + source + source);
  EXPECT_TEXT(all_slots(pipeline), "[0:0@0 0:1@0 1:0@0][1:1@0]");
}
GST_END_TEST

GST_START_TEST(a_late_live_stream_holds_up_no_other) {
  Pipeline pipeline("hipcvbatch name=b" + kTensor + "! OUT" + Pipeline::source("prompt", kGray, true) +
                    "b.sink_0" + Pipeline::source("late", kGray, true) + "b.sink_1");
  for (const int time : {0, 40}) {
    pipeline.push("prompt", busy_frame(kGray), time, 40);
    EXPECT_TEXT(slots_of(pipeline.pull().buffer), printed("0:-1@%d", time));
  }
  pipeline.push("late", busy_frame(kGray), 0, 40);
  const Pipeline::Output output = pipeline.pull();
  EXPECT(slots_of(output.buffer) == "1:-1@0" && output.milliseconds() == 80);
}
GST_END_TEST

GST_START_TEST(batches_go_on_after_a_seek) {
  const std::string source = " videotestsrc ! " + kGray + " ! b.";
  Pipeline pipeline("hipcvbatch name=b" + kTensor + "! OUT" + source + source);
  for (const int time : {2000, 400}) {
    pipeline.seek(time);
    const Pipeline::Output output = pipeline.pull();
    EXPECT_TEXT(slots_of(output.buffer), printed("0:-1@%d 1:-1@%d", time, time));
    EXPECT_EQ(output.milliseconds(), time);
  }
}
GST_END_TEST

void add_batch_tests(TCase* tests) {
  tcase_add_test(tests, every_detection_gets_a_slot);
  tcase_add_test(tests, a_slots_matrix_leads_to_the_first_frame);
  tcase_add_test(tests, a_slots_matrix_follows_a_center_crop);
  tcase_add_test(tests, resize_to_alone_is_warned_of);
  tcase_add_test(tests, a_frame_with_no_detection_is_a_gap);
  tcase_add_test(tests, a_batch_past_the_limit_is_refused);
  tcase_add_test(tests, streams_of_any_kind_share_a_tensor);
  tcase_add_test(tests, chroma_is_interpolated_as_in_a_conversion);
  tcase_add_test(tests, each_frame_is_batched_once_whatever_the_rates_and_ends);
  tcase_add_test(tests, detections_of_all_streams_share_batches);
  tcase_add_test(tests, a_late_live_stream_holds_up_no_other);
  tcase_add_test(tests, batches_go_on_after_a_seek);
}

const TestGroup kBatchTests({.name = "batches", .add_tests = add_batch_tests});

}  // namespace
}  // namespace elements
