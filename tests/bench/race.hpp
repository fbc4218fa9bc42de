// Times ours beside its peers and a plain copy. They take turns, and the best time of each counts.
#pragma once

#include <chrono>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "tests/bench/agreement.hpp"
#include "tests/bench/report.hpp"

namespace bench {

struct Runner {
  std::string name;
  std::function<void()> run;
  std::function<Levels()> output;  ///< Empty for the copy, and for a peer whose result cannot be compared
  std::function<void()> set_up = [] {};     ///< Before each turn, and not timed
  std::function<Levels()> input = nullptr;  ///< Ours has this where the output could be the input, unchanged
};

struct Race {
  Runner ours;
  std::vector<Runner> peers;
  Runner copy;          ///< Moves as many bytes as the work reads and writes
  double decoding = 0;  ///< Microseconds to decode a frame, in a row that gives our time as a share of that
};

struct Target {
  double ratio = 0;            ///< Of the fastest peer's time to ours; 0 for none
  bool or_copy_limit = false;  ///< Also met within 1.3 times the copy
  bool is_headline = false;    ///< Counts towards the geometric mean, and is picked by the filter "headline"
  double share_of_decoding = 0;  ///< The most that ours may take; 0 for none
};

inline constexpr Target kHeadline{1.5, true, true};

struct Row {
  std::string work;
  Target target;
  std::function<Race()> prepare;
};

struct Table {
  std::string title;
  std::vector<Row> rows;
};

struct Method {
  int runs_in_a_turn = 1;                ///< Fewer for slow work
  std::function<void()> finish = [] {};  ///< Waits for what the runs have queued
  std::chrono::milliseconds duration{1500};
  int fewest_rounds = 5;
};

/// In microseconds.
std::vector<double> best_times(const std::vector<const Runner*>& runners, const Method& method);

struct Standing {
  /// False if some peer's output is not close to ours: then the two did different work.
  bool all_agree = true;
  std::vector<double> headline_ratios;
};

/// Adds those that the report wants to its current table.
void run_rows(std::span<const Row> rows, const Method& method, Report& report, Standing& standing);

/// Adds the geometric mean of the headline rows, if the report wants it.
void add_headline(const Standing& standing, Report& report);

}  // namespace bench
