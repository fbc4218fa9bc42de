// One GPU call fails, or one allocation: each in turn if the run is thorough, and otherwise a seeded share.
#include "tests/support/standin/faults.hpp"

#include "tests/elements/support/specimens.hpp"

namespace elements {
namespace {

std::int64_t fail_after(StandinFault fault, std::int64_t successes) {
  return reinterpret_cast<decltype(&hipcv_standin_fail)>(standin_function("hipcv_standin_fail"))(fault,
                                                                                                 successes);
}

bool has_foreign_memory(const std::string& line) { return line.find("(memory:") != std::string::npos; }

/// Two frames, and then one of another shape.
std::vector<Input> short_stream() {
  std::vector<Input> inputs = busy_frames(kSmall, 2);
  inputs.push_back(std::move(busy_frames(video("RGB", 12, 8), 1)[0]));
  return inputs;
}

/// A quick run tries about this many of the places where a fault can come.
constexpr int kQuickShare = 12;
constexpr int kEveryPlace = G_MAXINT;

/// A fault gives an error that says what it was, or does no harm. Any frame that comes out is right.
void expect_faults_contained(const std::string& line, std::vector<Input> (*inputs)(), StandinFault fault,
                             int seed, int quick_count = kQuickShare) {
  constexpr std::int64_t kNever = INT64_MAX;
  const Rig bystander("hipcvflip video-direction=horiz backend=hip", kSmall);
  bystander.process(busy_frame(kSmall));  // It takes two frames to have all of its memory
  const Outcome bystanders = bystander.outcome(busy_frame(kSmall));
  const auto run_until = [&](std::int64_t successes, std::int64_t& left) {
    return run_through(line, inputs(),
                       {[&](GstElement* /*pipeline*/) { fail_after(fault, successes); },
                        [&] { left = fail_after(fault, -1); }});
  };
  std::int64_t left = 0;
  run_until(kNever, left);  // What is done once in a process is then done
  const std::vector<Outcome> expected = run_until(kNever, left).clean();
  const std::int64_t count = kNever - left;
  const std::size_t at_rest = traffic().live_bytes;
  EXPECT(count > 0 && !expected.empty());

  const std::int64_t step = effort(static_cast<int>(count / quick_count), 0) + 1;
  for (std::int64_t successes = seed % step; successes < count; successes += step) {
    const Run run = run_until(successes, left);
    note(printed("%s, fault %d after %d, which posted %s", line.c_str(), static_cast<int>(fault),
                 static_cast<int>(successes), joined(run.complaints.errors).c_str()));
    EXPECT(run.outcomes.size() <= expected.size() &&
           std::equal(run.outcomes.begin(), run.outcomes.end(), expected.begin()));
    if (run.complaints.errors.empty()) {
      EXPECT_EQ(run.outcomes.size(), expected.size());
    } else {
      const char* cause = fault == StandinFault::gpu_call ? "a fault that the test asked for" : "memory";
      const std::string errors = joined(run.complaints.errors);
      const bool has_foreign_pool = has_foreign_memory(line);  // Which gives us no cause
      EXPECT(errors.find(cause) != std::string::npos ||
             (has_foreign_pool && errors.find("could be had for the output") != std::string::npos));
    }
    EXPECT_EQ(traffic().live_bytes, at_rest);
    EXPECT(bystander.outcome(busy_frame(kSmall)) == bystanders);
  }
}

GST_START_TEST(a_gpu_call_that_fails_is_contained) {
  const Subject it = specimen(__i__);
  const std::string line =
      it.touches_pixels() ? it.lines()[1] : "hipcvgamma gamma=2 backend=hip ! " + it.line();
  expect_faults_contained(line, short_stream, StandinFault::gpu_call, __i__);
}
GST_END_TEST

GST_START_TEST(an_allocation_that_fails_is_contained) {
  for (const std::string& line : specimen(__i__).lines()) {
    expect_faults_contained(line, short_stream, StandinFault::allocation, __i__);
  }
}
GST_END_TEST

/// The libraries that parse files have their own ways of failing, such as a destructor that allocates.
GST_START_TEST(an_allocation_that_fails_while_a_file_is_read_or_written_is_contained) {
  write_file("config.json", R"({"id2label":{"0":"red","1":"green","2":"blue"}})");
  const Strings lines{
      "hipcvzones location=" + write_file("faults.json", R"({"lines":[[[0,1],[9,5]]]})"),
      "hipcvregions dump=faults-out.jsonl location=" +
          write_file("faults.jsonl",
                     R"({"frame":0,"boxes":[{"x":1,"y":2,"w":3,"h":4,"subpixel":[1.5,2,2.5,4],)"
                     R"("predicted":[0,0,5,7]},{"x":0,"y":0,"w":2,"h":2}]})"),
      "hipcvremap calibration=" +
          write_file("faults.yml",
                     "camera_matrix: [9,0,4,0,9,3,0,0,1]\ndistortion_coefficients: [0.3,0,0,0]\n"),
      "hipcvremap calibration=" +
          write_file("faults.xml",
                     "<opencv_storage><camera_matrix>9 0 4 0 9 3 0 0 1</camera_matrix>"
                     "<distortion_coefficients>0.3 0 0 0</distortion_coefficients></opencv_storage>"),
      printed("hipcvinfer model=%s/color.onnx decoder=classify config=%s", g_getenv("HIPCV_TEST_MODELS"),
              scratch_path().c_str()),
  };
  const std::string& line = lines.at(__i__);
  expect_faults_contained(
      line, [] { return busy_frames(kSmall, 1); }, StandinFault::allocation, 0, kEveryPlace);
}
GST_END_TEST

GST_START_TEST(a_fault_in_a_fused_chain_is_contained) {
  const std::string line = "hipcvconvert" + kBackends[__i__ == 0 ? 0 : 1] +
                           " ! video/x-raw,format=BGRx ! hipcvcrop x=2 ! hipcvflip video-direction=horiz"
                           " ! hipcvgamma gamma=2 ! hipcvsharpen ! hipcvtensor width=3 height=2";
  const StandinFault fault = __i__ == 2 ? StandinFault::gpu_call : StandinFault::allocation;
  expect_faults_contained(line, short_stream, fault, 1, 4 * kQuickShare);
}
GST_END_TEST

/// Stock elements write to our pinned memory and read from our device memory, and foreign memory is used.
GST_START_TEST(no_fault_lets_a_frame_out_unredacted) {
  const std::string source = "videotestsrc num-buffers=3 pattern=smpte75 ! " + video("NV12", 32, 24) + " ! ";
  const std::string redact = "hipcvregions boxes=<4,4,16,12> ! hipcvredact backend=hip";
  const Strings lines{
      source + redact + " ! hipcvflip video-direction=horiz backend=host",
      source + "hipcvstash ! hipcvtensor width=8 height=8 backend=hip device-id=1 ! hipcvrestore ! " + redact,
      source + "hipcvconvert backend=hip ! " + foreign_memories().at(0) + " ! " + redact +
          " ! hipcvconvert ! video/x-raw,format=RGB",
  };
  const std::string& line = lines.at(__i__ / 2);
  const auto fault = static_cast<StandinFault>(__i__ % 2);
  // A share would miss the one GPU call that finds foreign memory.
  const bool tries_each = fault == StandinFault::gpu_call && has_foreign_memory(line);
  expect_faults_contained(
      line, [] { return std::vector<Input>(); }, fault, 1, tries_each ? kEveryPlace : kQuickShare);
}
GST_END_TEST

GST_START_TEST(a_download_that_fails_is_an_error_whoever_maps_the_frame) {
  const Rig rig("hipcvflip video-direction=horiz backend=hip", kSmall);
  const Buffer output = rig.process(busy_frame(kSmall));
  fail_after(StandinFault::gpu_call, 1);
  GstMapInfo map;
  const bool second_try_worked = gst_buffer_map(output.get(), &map, GST_MAP_READ) != FALSE;
  if (second_try_worked) gst_buffer_unmap(output.get(), &map);
  EXPECT(is_one_with(rig.take_complaints().errors, "a fault that the test asked for"));
}
GST_END_TEST

void add_fault_tests(TCase* tests) {
  ADD_FOR_EACH_ELEMENT(tests, a_gpu_call_that_fails_is_contained);
  ADD_FOR_EACH_ELEMENT(tests, an_allocation_that_fails_is_contained);
  tcase_add_loop_test(tests, an_allocation_that_fails_while_a_file_is_read_or_written_is_contained, 0, 5);
  tcase_add_loop_test(tests, a_fault_in_a_fused_chain_is_contained, 0, 3);
  tcase_add_loop_test(tests, no_fault_lets_a_frame_out_unredacted, 0, 6);
  tcase_add_test(tests, a_download_that_fails_is_an_error_whoever_maps_the_frame);
}

const TestGroup kFaultTests(
    {.name = "faults", .add_tests = add_fault_tests, .is_stress = true, .needs_standin = true});

}  // namespace
}  // namespace elements
