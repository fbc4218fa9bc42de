// Another thread changes everything that it can, while frames flow.
#include <algorithm>
#include <filesystem>
#include <list>
#include <optional>

#include "tests/elements/support/meddler.hpp"

namespace elements {
namespace {

GST_START_TEST(each_frame_comes_wholly_from_one_set_of_settings) {
  const Subject it = specimen(__i__);
  const Outcome before = run_through(it.line(), busy_frames(kSmall, 1)).clean().at(0);
  const Outcome after = run_through(it.line(it.change), busy_frames(kSmall, 1)).clean().at(0);
  EXPECT(it.change.empty() || it.is_in(kFrameComparers) || before != after);
  std::optional<Flicker> flicker;
  const auto start = [&](GstElement* pipeline) {
    flicker.emplace(child_of(pipeline, "it"), it.change, it.touches_pixels(), 20);
  };
  const int frames = effort(40, 400);
  const Run run =
      run_through(it.line(), busy_frames(kSmall, frames, true), {start, [&] { flicker.reset(); }});
  EXPECT_EQ(run.clean().size(), frames);
  for (const Outcome& outcome : run.outcomes) EXPECT(outcome == before || outcome == after);
  EXPECT(std::ranges::count(run.outcomes, before) > 0);
  EXPECT(std::ranges::count(run.outcomes, after) > 0);
}
GST_END_TEST

GST_START_TEST(a_stream_survives_changes_seeks_and_stops_at_any_moment) {
  Meddler stream(specimen(__i__), __i__);
  for (int turn = 0; turn < effort(50, 1000); ++turn) {
    stream.meddle(true);
    stream.any(4) == 0 ? stream.await_frames(2) : g_usleep(stream.any(400));
  }
  stream.await_frames(3);
}
GST_END_TEST

GST_START_TEST(a_stream_survives_extreme_properties) {
  const Subject it = specimen(__i__);
  for (const std::string& backend : it.touches_pixels() ? kBackends : Strings{""}) {
    Subject on_one = it;
    on_one.settings += backend;
    Meddler stream(on_one, __i__);
    stream.await_frames(1);
    for (int turn = 0; turn < effort(8, 80); ++turn) stream.try_extreme();
    stream.await_frames(3);
  }
}
GST_END_TEST

struct Usage {
  std::int64_t heap_bytes = elements::heap_bytes();
  std::int64_t threads = count_in("/proc/self/task");
  std::int64_t descriptors = count_in("/proc/self/fd");

  static std::int64_t count_in(const char* folder) {
    const std::filesystem::directory_iterator entries(folder);
    return std::distance(begin(entries), end(entries));
  }
};

/// Half of the pipelines never stop, so that a restart cannot hide what grows within a stream.
GST_START_TEST(memory_threads_and_descriptors_stay_flat) {
  constexpr int kPipelines = 16;
  const int total = effort(50000, 1000000);
  // The stand-in runtime keeps a stack for each thread of the largest block that it has run.
  for (int i = 0; i < count_elements(); ++i) run_through(specimen(i).lines().back(), busy_frames(kSmall, 1));
  std::list<Meddler> streams;
  for (int i = 0; i < kPipelines; ++i) {
    streams.emplace_back(specimen(i * count_elements() / kPipelines + 1), i).gpu_rarity = 8;
  }
  const auto usage_after = [&](int frames) {
    for (int done = 0; done < frames; g_usleep(5000)) {
      done = 0;
      for (int i = 0; Meddler & stream : streams) {
        if (stream.any(4) == 0) stream.meddle(i % 2 == 0);
        done += stream.frames();
        ++i;
      }
    }
    for (Meddler& stream : streams) stream.await_frames(2);
    return Usage();
  };
  const Usage early = usage_after(total / 2);
  const Usage late = usage_after(total);
  g_print("Soak: heap %" G_GINT64_FORMAT " to %" G_GINT64_FORMAT
          " kB; threads %d to %d; descriptors %d to %d\n",
          early.heap_bytes / 1000, late.heap_bytes / 1000, static_cast<int>(early.threads),
          static_cast<int>(late.threads), static_cast<int>(early.descriptors),
          static_cast<int>(late.descriptors));
  // Frame sizes and back ends differ between the two moments, and each pool has two descriptors.
  EXPECT(late.heap_bytes < early.heap_bytes + 4000000);
  EXPECT(late.threads <= early.threads + 4);
  EXPECT(late.descriptors <= early.descriptors + 2 * kPipelines);
}
GST_END_TEST

void add_meddling_tests(TCase* tests) {
  ADD_FOR_EACH_ELEMENT(tests, each_frame_comes_wholly_from_one_set_of_settings);
  ADD_FOR_EACH_ELEMENT(tests, a_stream_survives_changes_seeks_and_stops_at_any_moment);
  ADD_FOR_EACH_ELEMENT(tests, a_stream_survives_extreme_properties);
}

void add_soak_test(TCase* tests) { tcase_add_test(tests, memory_threads_and_descriptors_stay_flat); }

const TestGroup kMeddlingTests({.name = "meddling", .add_tests = add_meddling_tests, .is_stress = true});
const TestGroup kSoakTest({.name = "soak", .add_tests = add_soak_test, .is_stress = true});

}  // namespace
}  // namespace elements
