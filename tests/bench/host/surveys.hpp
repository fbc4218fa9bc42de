// The host's tables that are not races against a library. Each adds its own to the report.
#pragma once

#include "tests/bench/host/pipeline.hpp"

namespace bench {

/// Every element over every format, and at an odd width.
void sweep_formats(const Video& footage, Report& report);

/// Over frame sizes, threads, and pipelines in one process.
void measure_scaling(const Video& footage, Report& report);

/// From a file, beside the stock elements.
void compare_jobs(Report& report);

}  // namespace bench
