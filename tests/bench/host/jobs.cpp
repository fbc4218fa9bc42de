// Whole jobs, from a file to their last element. Every element uses as many threads as it likes.
#include <algorithm>
#include <cmath>
#include <ctime>
#include <stdexcept>

#include "tests/bench/host/surveys.hpp"

namespace bench {
namespace {

constexpr int kRounds = 5;

struct Job {
  std::string name;
  std::string ours;
  std::vector<std::string> stock;  ///< The best of these counts
};

std::string ladder(const std::string& resize) {
  std::string line = "tee name=t";
  for (const char* size : {"width=1280,height=720", "width=852,height=480", "width=640,height=360"}) {
    line.append(" t. ! queue ! ").append(resize).append(" ! video/x-raw,").append(size);
    line.append(" ! x264enc speed-preset=ultrafast ! fakesink");
  }
  return line;
}

std::vector<Job> all_jobs() {
  const std::string planes =
      " ! video/x-raw,format=RGBP,width=640,height=640,pixel-aspect-ratio=1/1 ! fakesink";
  return {
      {"A model's input",
       "queue ! hipcvtensor width=640 height=640 fit=letterbox ! fakesink",
       {"queue ! videoconvertscale" + planes, "queue ! videoconvertscale n-threads=0" + planes,
        "queue ! videoscale ! video/x-raw,width=640,height=640,pixel-aspect-ratio=1/1 ! videoconvert" +
            planes}},
      {"A ladder of three sizes",
       ladder("hipcvresize"),
       {ladder("videoscale"), ladder("videoscale n-threads=0")}},
      {"Turning a phone's clip",
       "queue ! hipcvflip video-direction=90r ! fakesink",
       {"queue ! videoflip video-direction=90r ! fakesink"}},
  };
}

/// In milliseconds.
struct Time {
  double elapsed = INFINITY;
  double processor = INFINITY;  ///< Over all threads

  /// Runs a pipeline to its end, and keeps the best.
  void improve(const std::string& line) {
    const Owned<GstElement> pipeline(
        GST_ELEMENT(gst_object_ref_sink(gst_parse_launch(line.c_str(), nullptr))));
    const auto start = std::chrono::steady_clock::now();
    const std::clock_t used = std::clock();
    gst_element_set_state(pipeline.get(), GST_STATE_PLAYING);
    GstMessage* end =
        gst_bus_poll(GST_ELEMENT_BUS(pipeline.get()),
                     static_cast<GstMessageType>(GST_MESSAGE_EOS | GST_MESSAGE_ERROR), GST_CLOCK_TIME_NONE);
    elapsed = std::min(
        elapsed, std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
    processor = std::min(processor, 1e3 * static_cast<double>(std::clock() - used) / CLOCKS_PER_SEC);
    const bool has_failed = end->type == GST_MESSAGE_ERROR;
    gst_message_unref(end);
    gst_element_set_state(pipeline.get(), GST_STATE_NULL);
    if (has_failed) throw std::runtime_error(line + " failed");
  }

  std::string text() const { return fixed(elapsed, 0) + " (" + fixed(processor, 0) + ")"; }
};

}  // namespace

void compare_jobs(Report& report) {
  report.begin("Whole jobs");
  const std::string source = "filesrc location=\"" + report.clip().string() + "\" ! qtdemux ! avdec_h264 ! ";
  const std::vector<Job> jobs = all_jobs();
  for (std::size_t i = 0; i < jobs.size(); ++i) {
    if (!report.wants(jobs[i].name)) continue;
    Report::show_progress(jobs[i].name, i, jobs.size());
    Time decoding;
    Time ours;
    Time stock;
    for (int round = 0; round < kRounds; ++round) {
      decoding.improve(source + "fakesink");
      ours.improve(source + jobs[i].ours);
      for (const std::string& line : jobs[i].stock) stock.improve(source + line);
    }
    report.add({{"Job, ms (and on all cores together)", jobs[i].name},
                {"Decoding alone", decoding.text()},
                {"Ours", ours.text()},
                {"Stock", stock.text()},
                {"Over stock", fixed(stock.elapsed / ours.elapsed, 2, "× (") +
                                   fixed(stock.processor / ours.processor, 2, "×)")}});
  }
}

}  // namespace bench
