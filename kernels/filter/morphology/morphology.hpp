// Erosion (minimum), dilation (maximum) and the operations built from them, with OpenCV's kernel shapes.
#pragma once

#include "common/exec/planes.hpp"

namespace hipcv::morphology {

inline constexpr int kMaxSize = 63;
inline constexpr int kMaxIterations = 64;

enum class Operation : std::uint8_t {
  erode,
  dilate,
  open,      ///< Erode, then dilate
  close,     ///< Dilate, then erode
  gradient,  ///< The dilation minus the erosion
  tophat,    ///< The input minus its opening
  blackhat,  ///< The closing minus the input
};

enum class Shape : std::uint8_t { rect, cross, ellipse };

struct Params : FilterBorderParams {
  Operation operation = Operation::erode;
  int size = 3;
  Shape shape = Shape::rect;
  int iterations = 1;  ///< How many times each erosion and dilation is applied
};

inline Status check(const Params& params) { return check_odd("size", params.size); }

inline bool is_idle(const Params& params) {
  return (params.size == 1 || params.iterations == 0) && params.operation < Operation::gradient;
}

PlannedRoi plan(const Params& params, const Layout& layout, const Executor& executor);

}  // namespace hipcv::morphology
