// Every element, in every format and on each back end, finds the frame wherever a buffer keeps it.
#include <algorithm>

#include "tests/elements/support/support.hpp"

namespace elements {
namespace {

constexpr GstClockTime kSomeTime = 7 * GST_SECOND;

void expect_same_however_packed(const Subject& it, const std::string& caps) {
  const Outcome expected = Rig(it.lines()[0], caps, it.output).outcome(busy_frame(caps));
  for (const std::string& line : it.lines()) {
    const Rig rig(line, caps, it.output);
    for (const Packing packing :
         {Packing::usual, Packing::tight, Packing::padded, Packing::plane_by_plane, Packing::cropped}) {
      note(printed("%s ! %s, packing %d", caps.c_str(), line.c_str(), static_cast<int>(packing)));
      EXPECT(rig.outcome(busy_frame(caps, 1, packing)) == expected);
    }
  }
}

GST_START_TEST(back_ends_agree_at_odd_sizes) {
  const Subject& it = subject(__i__);
  for (const std::string& format : it.formats()) {
    for (const std::string& caps :
         {video(format, it.least_side, it.least_side), video(format, 3, 3), video(format, 67, 5)}) {
      const Buffer input = busy_frame(caps);
      const Outcome expected = Rig(it.lines().front(), caps, it.output).outcome(shared(input));
      EXPECT(Rig(it.lines().back(), caps, it.output).outcome(shared(input)) == expected);
      EXPECT(pixels_of(input.get(), caps) == noise(caps));
      const bool changed = expected.pixels != noise(caps) || expected.regions != regions_of(input);
      EXPECT(changed || info_of(caps).width == 1 || it.is_in(kFrameComparers) || it.is_in(kStashPair));
    }
  }
}
GST_END_TEST

GST_START_TEST(strides_make_no_difference) {
  const Subject& it = subject(__i__);
  for (const std::string& format : it.formats()) expect_same_however_packed(it, video(format, 21, 7));
  expect_same_however_packed(it, video("GRAY8", 642, 48));
  expect_same_however_packed(it, video("RGB", 642, 48));
}
GST_END_TEST

GST_START_TEST(threads_make_no_difference_to_a_wide_screen_frame) {
  const Subject& it = subject(__i__);
  const std::string caps = video("RGB", 854, 480);
  const Bytes pixels = noise(caps);
  const auto outcome = [&](const char* threads, Packing packing) {
    Buffer input = frame(caps, pixels, packing);
    add_region(input, 100, 50, 600, 400);
    return Rig(it.lines()[0] + (it.touches_pixels() ? threads : ""), caps, it.output)
        .outcome(std::move(input));
  };
  EXPECT(outcome(" n-threads=1", Packing::usual) == outcome(" n-threads=3", Packing::tight));
}
GST_END_TEST

GST_START_TEST(outputs_that_are_held_keep_their_pixels) {
  constexpr unsigned kFrames = 5;
  const Subject& it = subject(__i__);
  const std::string caps = video("NV12", 18, 10);
  const Rig host(it.lines().front(), caps, it.output);
  const Rig rig(it.lines().back(), caps, it.output);
  for (unsigned round = 0; round < 2; ++round) {
    std::vector<Buffer> outputs(kFrames);
    for (unsigned i = 0; i < kFrames; ++i) outputs[i] = rig.process(busy_frame(caps, round * kFrames + i));
    for (unsigned i = 0; i < kFrames; ++i) {
      EXPECT(pixels_of(outputs[i].get(), rig.output_caps()) ==
             host.pixels(busy_frame(caps, round * kFrames + i)));
    }
  }
}
GST_END_TEST

GST_START_TEST(times_and_flags_are_kept) {
  constexpr guint kFlags = GST_BUFFER_FLAG_DISCONT | GST_BUFFER_FLAG_MARKER | GST_BUFFER_FLAG_CORRUPTED;
  const Subject& it = subject(__i__);
  const std::string caps = video("I420", 18, 10);
  for (const std::string& line : it.lines()) {
    const Rig rig(line, caps, it.output);
    const Buffer input = busy_frame(caps);
    input->pts = kSomeTime;
    input->dts = kSomeTime - 1;
    input->duration = 40 * GST_MSECOND;
    input->offset = 175;
    input->offset_end = 176;
    GST_BUFFER_FLAG_SET(input.get(), kFlags);
    Buffer output = rig.process(shared(input));
    EXPECT(output->pts == input->pts && output->dts == input->dts && output->duration == input->duration);
    EXPECT(output->offset == 175 && output->offset_end == 176);
    EXPECT_EQ(GST_BUFFER_FLAGS(output.get()) & kFlags, kFlags);

    output.reset();
    output = rig.process(busy_frame(caps));
    EXPECT(!GST_BUFFER_PTS_IS_VALID(output.get()));
    EXPECT_EQ(GST_BUFFER_FLAGS(output.get()) & kFlags, 0);
  }
}
GST_END_TEST

GST_START_TEST(an_empty_gap_passes_and_a_changed_one_is_no_gap) {
  const Subject& it = subject(__i__);
  const std::string caps = video("I420", 18, 10);
  const auto as_gap = [](Buffer buffer) {
    GST_BUFFER_FLAG_SET(buffer.get(), GST_BUFFER_FLAG_GAP);
    return buffer;
  };
  for (const std::string& line : it.lines()) {
    const Rig rig(line, caps, it.output);
    const Buffer empty = rig.process(as_gap(Buffer(gst_buffer_new())));
    EXPECT(gst_buffer_get_size(empty.get()) == 0 && GST_BUFFER_FLAG_IS_SET(empty.get(), GST_BUFFER_FLAG_GAP));
    const Buffer full = rig.process(as_gap(busy_frame(caps)));
    EXPECT_EQ(GST_BUFFER_FLAG_IS_SET(full.get(), GST_BUFFER_FLAG_GAP),
              !it.touches_pixels() || it.only_reads());
  }
}
GST_END_TEST

GST_START_TEST(identity_settings_pass_the_buffer_itself) {
  const Subject& it = subject(__i__);
  for (const std::string& format : it.formats()) {
    const std::string caps = video(format, 18, 10);
    const Buffer input = busy_frame(caps);
    for (const std::string& backend : it.touches_pixels() ? kBackends : Strings{""}) {
      const std::string least = it.has_property("model") ? it.settings : "";
      const Rig rig(it.name + " " + (it.identity != nullptr ? it.identity : least) + backend, caps);
      EXPECT_EQ(rig.process(shared(input)) == input, it.identity != nullptr);
    }
  }
}
GST_END_TEST

GST_START_TEST(the_other_branch_of_a_tee_is_untouched) {
  const Subject& it = subject(__i__);
  const std::string caps = video("NV12", 18, 10);
  const Outcome source = Rig("identity", caps).outcome(busy_frame(caps));
  for (const std::string& line : it.lines()) {
    const std::string filter = it.output.empty() ? "" : " ! " + it.output;
    const Rig rig(printed("tee name=t ! %s%s ! fakesink name=end async=false t. ! identity", line.c_str(),
                          filter.c_str()),
                  caps);
    EXPECT(rig.outcome(busy_frame(caps)) == source);
    GstSample* sample = nullptr;
    g_object_get(rig.element("end"), "last-sample", &sample, nullptr);
    const Outcome alone = Rig(line, caps, it.output).outcome(busy_frame(caps));
    EXPECT(pixels_of(gst_sample_get_buffer(sample), alone.caps) == alone.pixels);
    gst_sample_unref(sample);
  }
}
GST_END_TEST

GST_START_TEST(shared_memory_is_not_drawn_on) {
  const std::string caps = video("NV12", 18, 10);
  for (const std::string& backend : kBackends) {
    const Buffer original = busy_frame(caps);
    const Bytes drawn = Rig("hipcvboxes" + backend, caps).pixels(Buffer(gst_buffer_copy(original.get())));
    EXPECT(drawn != noise(caps));
    EXPECT(pixels_of(original.get(), caps) == noise(caps));
  }
}
GST_END_TEST

/// A decoder keeps a reference frame mapped for writing, and GStreamer's own copy of such a buffer is deep.
GST_START_TEST(regions_leave_the_pixels_of_a_frame_in_use_where_they_are) {
  const std::string caps = video("NV12", 18, 10);
  const Buffer input = busy_frame(caps, 1, Packing::padded);
  GstMapInfo decoders;
  EXPECT(gst_buffer_map(input.get(), &decoders, GST_MAP_READWRITE));
  Buffer output = Rig("hipcvregions boxes=<1,1,2,2>", caps).process(shared(input));
  EXPECT_TEXT(regions_of(input), "(4,2,9,5)");
  EXPECT_TEXT(regions_of(output), "(4,2,9,5)(1,1,2,2)");
  EXPECT(pixels_of(output.get(), caps) == noise(caps));

  GstMapInfo ours;
  EXPECT(gst_buffer_map(output.get(), &ours, GST_MAP_READ));
  EXPECT(ours.data == decoders.data);
  gst_buffer_unmap(output.get(), &ours);

  EXPECT(Rig("hipcvboxes", caps).pixels(Buffer(gst_buffer_copy(output.get()))) != noise(caps));
  EXPECT(gst_buffer_map(output.get(), &ours, GST_MAP_READWRITE));
  memset(ours.data, 0, ours.size);
  gst_buffer_unmap(output.get(), &ours);
  EXPECT(pixels_of(input.get(), caps) == noise(caps));
  output.reset();
  EXPECT(gst_buffer_is_writable(input.get()));
  gst_buffer_unmap(input.get(), &decoders);
}
GST_END_TEST

void add_frame_tests(TCase* tests) {
  ADD_FOR_EACH_ELEMENT(tests, back_ends_agree_at_odd_sizes);
  ADD_FOR_EACH_ELEMENT(tests, strides_make_no_difference);
  ADD_FOR_EACH_ELEMENT(tests, threads_make_no_difference_to_a_wide_screen_frame);
  ADD_FOR_EACH_ELEMENT(tests, outputs_that_are_held_keep_their_pixels);
  ADD_FOR_EACH_ELEMENT_BUT(tests, times_and_flags_are_kept, kStreamMakers);
  ADD_FOR_EACH_ELEMENT_BUT(tests, an_empty_gap_passes_and_a_changed_one_is_no_gap, kAggregators);
  ADD_FOR_EACH_ELEMENT_BUT(tests, identity_settings_pass_the_buffer_itself, kAggregators, kStashPair);
  ADD_FOR_EACH_ELEMENT_BUT(tests, the_other_branch_of_a_tee_is_untouched, kAggregators);
  tcase_add_test(tests, shared_memory_is_not_drawn_on);
  tcase_add_test(tests, regions_leave_the_pixels_of_a_frame_in_use_where_they_are);
}

// These take a minute, and here they make the two halves equally long.
const TestGroup kFrameTests({.name = "frames", .add_tests = add_frame_tests, .is_stress = true});

}  // namespace
}  // namespace elements
