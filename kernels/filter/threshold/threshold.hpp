// Compares each sample with a limit, as OpenCV does: a sample at the limit is not above it.
#pragma once

#include "common/exec/planes.hpp"

namespace hipcv::threshold {

/// The output for a sample above the limit and, after the semicolon, for any other sample.
enum class Type : std::uint8_t {
  binary,      ///< max_value; black
  binary_inv,  ///< Black; max_value
  trunc,       ///< The limit; unchanged
  tozero,      ///< Unchanged; black
  tozero_inv,  ///< Black; unchanged
};

enum class Method : std::uint8_t { fixed, otsu, mean, gaussian };

/// Levels are 8-bit, from 0 at black to 255 at white.
struct Params : FilterBorderParams {
  Type type = Type::binary;
  Method method = Method::fixed;
  double threshold = 127;
  double max_value = 255;
  int size = 11;      ///< The window size for the local mean, which is rounded to an integer
  double offset = 2;  ///< The limit is the local mean minus this offset.
};

inline Status check(const Params& params) { return check_odd("size", params.size); }
inline bool is_idle(const Params& /*params*/) { return false; }
inline bool can_work_in_place(const Params& params) { return params.method < Method::mean; }

PlannedRoi plan(const Params& params, const Layout& layout, const Executor& executor);

}  // namespace hipcv::threshold
