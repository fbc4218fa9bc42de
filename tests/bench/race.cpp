#include "tests/bench/race.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstring>
#include <fstream>
#include <iomanip>
#include <iostream>
#include <iterator>
#include <numeric>
#include <stdexcept>

namespace bench {
namespace {

using Clock = std::chrono::steady_clock;
using Microseconds = std::chrono::duration<double, std::micro>;

constexpr auto kTimeForARow = std::chrono::milliseconds(1500);
constexpr Microseconds kLongestTurn{20000};
constexpr int kFewestRounds = 5;
constexpr int kTurnsInARound = 4;  ///< The first brings the runner's data back into cache
constexpr double kCopyLimit = 1.3;

/// In mean levels. Peers round, site chroma and centre their samples in their own ways.
constexpr double kMostDisagreement = 3;

std::vector<double> best_times(const std::vector<const Runner*>& runners, const Method& method) {
  std::vector<double> best(runners.size(), INFINITY);
  const Clock::time_point end = Clock::now() + kTimeForARow;
  for (int round = 0; round < kFewestRounds || Clock::now() < end; ++round) {
    for (std::size_t i = 0; i < runners.size(); ++i) {
      for (int turn = 0; turn < kTurnsInARound; ++turn) {
        runners[i]->set_up();
        const Clock::time_point start = Clock::now();
        const int runs = round + turn == 0 ? 1
                                           : std::clamp(static_cast<int>(kLongestTurn.count() / best[i]), 1,
                                                        method.runs_in_a_turn);
        for (int run = 0; run < runs; ++run) runners[i]->run();
        method.finish();
        best[i] = std::min(best[i], Microseconds(Clock::now() - start).count() / runs);
      }
    }
  }
  return best;
}

double disagreement(const Levels& a, const Levels& b) {
  if (a.size() != b.size()) return INFINITY;
  const auto gap = [](float x, float y) { return std::abs(double{x} - y); };
  return std::transform_reduce(a.begin(), a.end(), b.begin(), 0.0, std::plus(), gap) /
         static_cast<double>(a.size());
}

bool peers_agree(const Race& race) {
  bool all_agree = true;
  for (const Runner& peer : race.peers) {
    if (!peer.output) continue;
    peer.run();
    const Levels theirs = peer.output();
    race.ours.set_up();
    race.ours.run();
    const double gap = disagreement(race.ours.output(), theirs);
    if (gap <= kMostDisagreement) continue;
    std::cerr << peer.name << " differs from ours by " << gap << " levels on average\n";
    all_agree = false;
  }
  return all_agree;
}

/// `times` are ours, the copy's, then the peers'.
void print_row(const Row& row, const Race& race, std::span<const double> times) {
  const std::span peers = times.subspan(2);
  std::cout << std::fixed << std::setprecision(1) << "| " << row.work << " | " << times[0] << " | "
            << times[1] << " | ";
  for (std::size_t i = 0; i < peers.size(); ++i) {
    std::cout << (i > 0 ? ", " : "") << race.peers[i].name << ' ' << peers[i];
  }
  std::cout << " | ";
  const double ratio = peers.empty() ? 0 : *std::ranges::min_element(peers) / times[0];
  if (!peers.empty()) std::cout << std::setprecision(2) << ratio << "×";
  std::cout << " | " << std::defaultfloat;
  if (row.target.ratio != 0) {
    const bool at_limit = row.target.or_copy_limit && times[0] <= kCopyLimit * times[1];
    std::cout << row.target.ratio << "×: "
              << (ratio >= row.target.ratio ? "met"
                  : at_limit                ? "at the copy limit"
                                            : "short");
  }
  std::cout << " |\n" << std::flush;
}

std::vector<std::uint8_t> read_footage(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  std::vector<std::uint8_t> bytes(std::istreambuf_iterator<char>(file), {});
  if (bytes.size() != std::size_t{kFootageWidth} * kFootageHeight * 3 / 2) {
    throw std::runtime_error(path + " is not one 1920x1080 NV12 frame");
  }
  return bytes;
}

}  // namespace

bool run_rows(std::span<const Row> rows, const Method& method, const std::string& filter) {
  std::cout << "| Work | Ours, µs | Copy, µs | Peers, µs | Over the fastest | Target "
               "|\n|---|---|---|---|---|---|\n";
  bool all_agree = true;
  for (const Row& row : rows) {
    if (strcasestr(row.work.c_str(), filter.c_str()) == nullptr) continue;
    const Race race = row.prepare();
    std::vector runners{&race.ours, &race.copy};
    for (const Runner& peer : race.peers) runners.push_back(&peer);
    print_row(row, race, best_times(runners, method));
    all_agree = peers_agree(race) && all_agree;
  }
  return all_agree;
}

int run_program(int argc, char** argv,
                bool (*run)(const std::vector<std::uint8_t>& footage, const std::string& filter)) {
  try {
    if (argc < 2) throw std::runtime_error("the arguments are a 1920x1080 NV12 frame's file, and a filter");
    return run(read_footage(argv[1]), argc > 2 ? argv[2] : "") ? 0 : 1;
  } catch (const std::exception& exception) {
    std::cerr << argv[0] << ": " << exception.what() << '\n';
    return 1;
  }
}

}  // namespace bench
