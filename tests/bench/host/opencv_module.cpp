// The entry point of a module that has the host's rows, compiled against a second OpenCV. It gives the
// program only the peers that use OpenCV, so they take turns with all the others.
#include "tests/bench/host/host_rows.hpp"
#include "tests/bench/host/optional_peers.hpp"

namespace bench {
namespace {

Runner with_approximation(Runner peer, bool is_allowed) {
  peer.set_up = [=, set_up = peer.set_up] {
    cv::ipp::setUseIPP_NotExact(is_allowed);
    set_up();
  };
  return peer;
}

/// OpenCV leaves some of IPP's functions unused unless it may approximate, and they are not always faster.
Runner in_faster_mode(const Runner& peer) {
  const Runner exact = with_approximation(peer, false);
  const Runner approximate = with_approximation(peer, true);
  const std::vector<double> times =
      best_times({&exact, &approximate}, {.duration = std::chrono::milliseconds(200), .fewest_rounds = 2});
  return times[0] <= times[1] ? exact : approximate;
}

std::vector<Runner> opencv_peers(const Row& row) {
  std::vector<Runner> peers;
  for (const Runner& peer : row.prepare().peers) {
    if (peer.name.find(kOpenCv) != std::string::npos) peers.push_back(in_faster_mode(peer));
  }
  return peers;
}

}  // namespace
}  // namespace bench

void bench_opencv_entries(const std::vector<std::uint8_t>& footage, std::vector<bench::Entry>& entries) {
  if (cv::getVersionString() != CV_VERSION) {
    throw std::runtime_error("the module for OpenCV " CV_VERSION " got OpenCV " + cv::getVersionString());
  }
  cv::setNumThreads(1);
  static const bench::Sources kSources(footage);
  for (const bench::Table& table : bench::host_tables(kSources)) {
    for (const bench::Row& row : table.rows) {
      entries.push_back({row.work, [row] { return bench::opencv_peers(row); }});
    }
  }
}
