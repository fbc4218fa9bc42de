// Compares each sample with a limit, as OpenCV does: a sample at the limit is not above it.
#pragma once

#include "common/exec/planes.hpp"

namespace hipcv::threshold {

/// What a sample above the limit becomes, and what the others do.
enum class Type : std::uint8_t {
  binary,      ///< max_value; black
  binary_inv,  ///< Black; max_value
  trunc,       ///< The limit; itself
  tozero,      ///< Itself; black
  tozero_inv,  ///< Black; itself
};

enum class Method : std::uint8_t { fixed, otsu, mean, gaussian };

/// Levels are 8-bit, from 0 at black to 255 at white.
struct Params : FilterBorderParams {
  Type type = Type::binary;
  Method method = Method::fixed;
  double threshold = 127;
  double max_value = 255;
  int size = 11;      ///< Of the local mean, which is rounded to a whole value
  double offset = 2;  ///< How far under that mean the limit is
};

inline Status check(const Params& params) { return check_odd("size", params.size); }
inline bool is_idle(const Params& /*params*/) { return false; }
inline bool can_work_in_place(const Params& params) { return params.method < Method::mean; }

PlannedRoi plan(const Params& params, const Layout& layout, const Executor& executor);

}  // namespace hipcv::threshold
