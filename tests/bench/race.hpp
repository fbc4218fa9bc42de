// Times ours beside its peers and a plain copy. They take turns, and the best time of each counts.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

namespace bench {

/// An output's samples, in 8-bit levels.
using Levels = std::vector<float>;

struct Runner {
  std::string name;
  std::function<void()> run;
  std::function<Levels()>
      output;  ///< Of the last run. The copy has none, nor has a peer that is only a yardstick.
  std::function<void()> set_up = [] {};  ///< Before each turn, and not timed
};

struct Race {
  Runner ours;
  std::vector<Runner> peers;
  Runner copy;  ///< Moves as many bytes as the work reads and writes
};

struct Target {
  double ratio = 0;            ///< Of the fastest peer's time to ours; 0 for none
  bool or_copy_limit = false;  ///< Also met within 1.3 times the copy
};

struct Row {
  std::string work;
  Target target;
  std::function<Race()> prepare;
};

struct Method {
  int runs_in_a_turn = 1;                ///< Fewer for slow work
  std::function<void()> finish = [] {};  ///< Waits for what the runs have queued
};

/// Prints a Markdown table of the rows whose work contains `filter`, in any letter case.
/// False if some peer's output is not close to ours: then the two did different work.
bool run_rows(std::span<const Row> rows, const Method& method, const std::string& filter);

inline constexpr int kFootageWidth = 1920;
inline constexpr int kFootageHeight = 1080;

/// A benchmark's main(). Its arguments are a file of one dense NV12 frame of that size, and an optional
/// filter.
int run_program(int argc, char** argv,
                bool (*run)(const std::vector<std::uint8_t>& footage, const std::string& filter));

}  // namespace bench
