#include "tests/bench/race.hpp"

#include <algorithm>
#include <cmath>
#include <iostream>
#include <numeric>
#include <sstream>

namespace bench {
namespace {

using Clock = std::chrono::steady_clock;
using Microseconds = std::chrono::duration<double, std::micro>;

constexpr Microseconds kLongestTurn{20000};
constexpr int kTurnsInARound = 4;  ///< The first brings the runner's data back into cache
constexpr double kCopyLimit = 1.3;

/// In mean levels. Peers round, site chroma and centre their samples in their own ways.
constexpr double kMostDisagreement = 3;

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

std::string verdict(const Target& target, double ratio, double copies) {
  if (target.ratio == 0) return "";
  std::ostringstream text;
  text << target.ratio << "×: "
       << (ratio >= target.ratio                          ? "met"
           : target.or_copy_limit && copies <= kCopyLimit ? "at the copy limit"
                                                          : "short");
  return text.str();
}

/// `times` are ours, the copy's, then the peers'. Returns the ratio, or 0 with no peers.
double add_row(const Row& row, const Race& race, std::span<const double> times, Report& report) {
  const std::span peers = times.subspan(2);
  std::string listed;
  for (std::size_t i = 0; i < peers.size(); ++i) {
    listed.append(i > 0 ? ", " : "").append(race.peers[i].name).append(" ").append(fixed(peers[i], 1));
  }
  const double ratio = peers.empty() ? 0 : *std::ranges::min_element(peers) / times[0];
  report.add({{"Work", row.work},
              {"Ours, µs", fixed(times[0], 1)},
              {"Copy, µs", fixed(times[1], 1)},
              {"Peers, µs", listed},
              {"Over the fastest", peers.empty() ? "" : fixed(ratio, 2, "×")},
              {"Target", verdict(row.target, ratio, times[0] / times[1])}},
             {{"ratio", ratio}, {"target_ratio", row.target.ratio}, {"is_headline", row.target.is_headline}});
  return ratio;
}

}  // namespace

std::vector<double> best_times(const std::vector<const Runner*>& runners, const Method& method) {
  std::vector<double> best(runners.size(), INFINITY);
  const Clock::time_point end = Clock::now() + method.duration;
  for (int round = 0; round < method.fewest_rounds || Clock::now() < end; ++round) {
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

void run_rows(std::span<const Row> rows, const Method& method, Report& report, Standing& standing) {
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const Row& row = rows[i];
    if (!report.wants(row.work + (row.target.is_headline ? " headline" : ""))) continue;
    Report::show_progress(row.work, i, rows.size());
    const Race race = row.prepare();
    std::vector runners{&race.ours, &race.copy};
    for (const Runner& peer : race.peers) runners.push_back(&peer);
    const double ratio = add_row(row, race, best_times(runners, method), report);
    if (row.target.is_headline) standing.headline_ratios.push_back(ratio);
    standing.all_agree = peers_agree(race) && standing.all_agree;
  }
}

}  // namespace bench
