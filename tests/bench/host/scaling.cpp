// How the cost grows with the frame and its boxes, falls with threads, and adds up over many pipelines.
#include <gst/video/gstvideometa.h>

#include <atomic>
#include <list>
#include <thread>

#include "common/threads/thread_pool.hpp"
#include "tests/bench/host/surveys.hpp"

namespace bench {
namespace {

struct Work {
  std::string name;
  std::string format;
  std::string line;  ///< @ is where our properties go, and SIZE is two thirds of the input's

  std::string line_for(int width, int height, int threads) const {
    const std::string size =
        "width=" + std::to_string(width / 3 * 2) + ",height=" + std::to_string(height / 3 * 2);
    return replaced(replaced(line, "SIZE", size), "@", "backend=host n-threads=" + std::to_string(threads));
  }
};

const std::vector<Work> kWork{
    {"NV12 to a 640×640 tensor", "NV12", "hipcvtensor @ width=640 height=640 fit=letterbox"},
    {"NV12 to RGB", "NV12", "hipcvconvert @ ! capsfilter caps=video/x-raw,format=RGB"},
    {"Linear resize to two thirds, RGB", "RGB", "hipcvresize @ ! capsfilter caps=video/x-raw,SIZE"},
    {"Quarter turn, NV12", "NV12", "hipcvflip @ video-direction=90r"},
    {"Rotate 7°, RGB", "RGB", "hipcvrotate @ angle=7"},
    {"Gaussian 5×5, RGB", "RGB", "hipcvgaussian @ size=5 sigma=1"},
    {"Median 5×5, RGB", "RGB", "hipcvmedian @ size=5"},
    {"Bilateral, RGB", "RGB", "hipcvbilateral @ diameter=5"},
    {"CLAHE, GRAY8", "GRAY8", "hipcvequalize @ method=clahe"},
};

std::vector<double> times_of(std::list<Pipeline>& pipelines) {
  std::list<Runner> runners;
  std::vector<const Runner*> turns;
  for (Pipeline& pipeline : pipelines) turns.push_back(&runners.emplace_back(pipeline.runner()));
  return best_times(turns, {.duration = std::chrono::milliseconds(700), .fewest_rounds = 2});
}

Json over_sizes(const Work& work, const Video& footage) {
  constexpr std::array kHeights{360, 720, 1080, 2160, 4320};
  std::list<Pipeline> pipelines;
  for (const int height : kHeights) {
    const int width = height * 16 / 9;
    pipelines.emplace_back(work.line_for(width, height, 1), footage.as(work.format, width, height));
  }
  const std::vector<double> times = times_of(pipelines);
  Json cells{{"Work, ns an input pixel", work.name}};
  for (std::size_t i = 0; i < times.size(); ++i) {
    const double pixels = kHeights[i] * 16.0 / 9 * kHeights[i];
    cells[std::to_string(kHeights[i]) + "p"] = fixed(times[i] * 1e3 / pixels, 3);
  }
  return cells;
}

Json over_threads(const Work& work, const Video& footage) {
  const Video input = footage.as(work.format, kFootageWidth, kFootageHeight);
  std::vector<int> counts;
  for (int threads = 1; threads <= hipcv::available_cores(); threads *= 2) counts.push_back(threads);
  counts.push_back(0);
  std::list<Pipeline> pipelines;
  for (const int threads : counts) {
    pipelines.emplace_back(work.line_for(kFootageWidth, kFootageHeight, threads), input);
  }
  const std::vector<double> times = times_of(pipelines);
  Json cells{{"Work", work.name}, {"One thread, µs", fixed(times[0], 0)}};
  for (std::size_t i = 1; i < times.size(); ++i) {
    cells[counts[i] != 0 ? std::to_string(counts[i]) : "The default"] = fixed(times[0] / times[i], 2, "×");
  }
  return cells;
}

Json over_boxes(const std::string& line, const Video& footage) {
  constexpr std::array kCounts{10, 100, 1000, 10000};
  std::list<Pipeline> pipelines;
  for (const int count : kCounts) {
    const Video input{footage.caps, Owned<GstBuffer>(gst_buffer_copy_deep(footage.buffer.get()))};
    for (int i = 0; i < count; ++i) {
      gst_buffer_add_video_region_of_interest_meta(input.buffer.get(), "person", i * 389 % 1880,
                                                   i * 211 % 1040, 40, 40);
    }
    pipelines.emplace_back(line, input);
  }
  const std::vector<double> times = times_of(pipelines);
  Json cells{{"Boxes of 40×40 on a shared NV12 frame, µs", "`" + replaced(line, " n-threads=1", "") + "`"}};
  for (std::size_t i = 0; i < times.size(); ++i) cells[std::to_string(kCounts[i])] = fixed(times[i], 0);
  return cells;
}

int threads_in_process() {
  const std::filesystem::directory_iterator tasks("/proc/self/task");
  return static_cast<int>(std::distance(begin(tasks), end(tasks)));
}

Json over_pipelines(int count, const Video& footage) {
  const auto [rate, others] =
      run_together("hipcvgaussian backend=host ! hipcvtensor backend=host width=640 height=640 fit=letterbox",
                   count, footage.as("NV12", kFootageWidth, kFootageHeight));
  return {{"Pipelines", std::to_string(count)},
          {"Frames a second, in all", fixed(rate, 0)},
          {"Threads besides theirs", std::to_string(others)}};
}

}  // namespace

Throughput run_together(const std::string& line, int count, const Video& input) {
  // Each pipeline should finish many frames, even when there are far more of them than cores.
  const std::chrono::duration<double> time{1 + count / (8.0 * hipcv::available_cores())};
  std::list<Pipeline> pipelines;
  for (int i = 0; i < count; ++i) {
    pipelines
        .emplace_back(line, Video{input.caps, Owned<GstBuffer>(gst_buffer_copy_deep(input.buffer.get()))})
        .next();
  }
  std::atomic<int> frames = 0;
  std::vector<std::jthread> streams;
  for (Pipeline& pipeline : pipelines) {
    streams.emplace_back([&](const std::stop_token& stop) {
      for (; !stop.stop_requested(); ++frames) pipeline.next();
    });
  }
  const auto start = std::chrono::steady_clock::now();
  const int before = frames;
  std::this_thread::sleep_for(time);
  const double rate =
      (frames - before) / std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  const int others = threads_in_process() - count - 1;
  for (std::jthread& stream : streams) stream.request_stop();
  return {rate, others};
}

void measure_scaling(const Video& footage, Report& report) {
  for (const auto& [title, measure] :
       {std::pair{"Scaling with the frame", &over_sizes}, {"Scaling with threads", &over_threads}}) {
    report.begin(title);
    for (std::size_t i = 0; i < kWork.size(); ++i) {
      if (!report.wants("Scaling: " + kWork[i].name)) continue;
      Report::show_progress(kWork[i].name, i, kWork.size());
      report.add(measure(kWork[i], footage));
    }
  }
  report.begin("Scaling with boxes");
  for (const char* line :
       {"hipcvboxes n-threads=1", "hipcvredact n-threads=1", "hipcvgaussian roi-label=person n-threads=1",
        "hipcvflip video-direction=horiz n-threads=1", "hipcvnms"}) {
    if (report.wants("")) report.add(over_boxes(line, footage));
  }
  report.begin("Scaling with pipelines");
  for (int count = 1; count <= 64 && report.wants(""); count *= 2) report.add(over_pipelines(count, footage));
}

}  // namespace bench
