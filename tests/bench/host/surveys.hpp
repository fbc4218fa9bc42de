// The host's tables that are not races against a library. Each adds its own to the report.
#pragma once

#include "tests/bench/host/pipeline.hpp"

namespace bench {

/// Every element over every format, and at an odd width.
void sweep_formats(const Video& footage, Report& report);

/// Over frame sizes, threads, and pipelines in one process.
void measure_scaling(const Video& footage, Report& report);

/// Several elements, fused and not.
void measure_chains(const Video& footage, Report& report);

struct Throughput {
  double frames_a_second;  ///< Of all the pipelines
  int other_threads;       ///< The process had this many besides the main one and the pipelines' own.
};

/// Runs `count` pipelines at once, each with its own copy of the frame and its own streaming thread.
Throughput run_together(const std::string& line, int count, const Video& input);

/// From a file, beside the stock elements.
void compare_jobs(Report& report);

}  // namespace bench
