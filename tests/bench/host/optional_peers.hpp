// The peers that a build or a run can do without: the Simd library, and a second OpenCV.
#pragma once

#include "tests/bench/race.hpp"

namespace bench {

struct Sources;

/// More peers for the row that is named `work`.
struct Entry {
  std::string work;
  std::function<std::vector<Runner>()> prepare;
};

/// Empty in a build without the Simd library. The sources must outlive the entries.
std::vector<Entry> simd_entries(const Sources& in);

/// Loads the module that HIPCV_BENCH_OPENCV names, and returns its entries. Empty if that is not set.
std::vector<Entry> second_opencv_entries(const std::vector<std::uint8_t>& footage);

/// Throws if an entry names no row.
void add_entries(const std::vector<Entry>& entries, std::vector<Table>& tables);

}  // namespace bench

/// The one function that the module exports.
extern "C" [[gnu::visibility("default")]] void bench_opencv_entries(const std::vector<std::uint8_t>& footage,
                                                                    std::vector<bench::Entry>& entries);
