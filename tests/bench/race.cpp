#include "tests/bench/race.hpp"

#include <algorithm>
#include <cmath>
#include <iostream>
#include <optional>
#include <sstream>

namespace bench {
namespace {

using Clock = std::chrono::steady_clock;
using Microseconds = std::chrono::duration<double, std::micro>;

constexpr Microseconds kLongestTurn{20000};
constexpr int kTurnsInARound = 4;  ///< The first brings the runner's data back into cache
constexpr double kCopyLimit = 1.3;
constexpr double kHeadlineMean = 3;

/// What the check makes of each peer, or nothing for a peer that has no output.
using Checks = std::vector<std::optional<Agreement>>;

Levels output_of(const Runner& runner) {
  runner.set_up();
  runner.run();
  return runner.output();
}

Checks check_peers(const Race& race) {
  Checks checks(race.peers.size());
  if (checks.empty()) return checks;
  const Levels ours = output_of(race.ours);
  const Levels input = race.ours.input ? race.ours.input() : Levels();
  for (std::size_t i = 0; i < checks.size(); ++i) {
    if (race.peers[i].output) checks[i] = compare_outputs(ours, output_of(race.peers[i]), input);
  }
  return checks;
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

std::string verdict_on_share(const Target& target, double share) {
  std::string text = fixed(100 * share, 1, "% of decoding");
  if (target.share_of_decoding == 0) return text;
  return text + "; " + fixed(100 * target.share_of_decoding, 0, "%: ") +
         (share <= target.share_of_decoding ? "met" : "short");
}

/// `times` are ours, the copy's, then the peers'. Returns the ratio, or 0 with no peers.
double add_row(const Row& row, const Race& race, std::span<const double> times, const Checks& checks,
               Report& report) {
  const std::span peers = times.subspan(2);
  std::string listed;
  Json details = Json::array();
  for (std::size_t i = 0; i < peers.size(); ++i) {
    const std::optional<Agreement>& check = checks[i];
    listed.append(i > 0 ? ", " : "").append(race.peers[i].name).append(" ").append(fixed(peers[i], 1));
    listed.append(!check ? " (not compared)" : check->fault.empty() ? "" : " (wrong output)");
    details.push_back({{"name", race.peers[i].name},
                       {"microseconds", peers[i]},
                       {"mean_difference", check ? Json(check->mean_difference) : Json()}});
  }
  const auto fastest = std::ranges::min_element(peers);
  const double ratio = peers.empty() ? 0 : *fastest / times[0];
  report.add({{"Work", row.work},
              {"Ours, µs", fixed(times[0], 1)},
              {"Copy, µs", fixed(times[1], 1)},
              {"Peers, µs", listed},
              {"Fastest peer", peers.empty() ? "" : race.peers[fastest - peers.begin()].name},
              {"Over the fastest", peers.empty() ? "" : fixed(ratio, 2, "×")},
              {"Target", race.decoding > 0 ? verdict_on_share(row.target, times[0] / race.decoding)
                                           : verdict(row.target, ratio, times[0] / times[1])}},
             {{"ratio", ratio},
              {"target_ratio", row.target.ratio},
              {"is_headline", row.target.is_headline},
              {"peers", details}});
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
    const std::vector<double> times = best_times(runners, method);
    const Checks checks = check_peers(race);
    const double ratio = add_row(row, race, times, checks, report);
    if (row.target.is_headline) standing.headline_ratios.push_back(ratio);
    for (std::size_t p = 0; p < checks.size(); ++p) {
      const std::string fault = checks[p].value_or(Agreement()).fault;
      if (fault.empty()) continue;
      std::cerr << race.peers[p].name << ' ' << fault << '\n';
      standing.all_agree = false;
    }
  }
}

void add_headline(const Standing& standing, Report& report) {
  report.begin("Headline");
  if (!report.wants("") || standing.headline_ratios.empty()) return;
  double logarithms = 0;
  for (const double ratio : standing.headline_ratios) logarithms += std::log(ratio);
  const double mean = std::exp(logarithms / static_cast<double>(standing.headline_ratios.size()));
  report.add({{"Rows", std::to_string(standing.headline_ratios.size())},
              {"Geometric mean", fixed(mean, 2, "×")},
              {"Target", verdict({kHeadlineMean}, mean, INFINITY)}},
             {{"ratio", mean}, {"target_ratio", kHeadlineMean}});
}

}  // namespace bench
