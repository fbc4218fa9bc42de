// Makes a stage for a whole frame from a stage for each of its planes.
#pragma once

#include "common/exec/kernel.hpp"

namespace hipcv {

struct PlaneStage {
  SharedStage stage;     ///< It reads and writes a frame of one plane, whose shape it keeps.
  bool is_copy = false;  ///< The stage only copies the plane.
};

SharedStage planewise_stage(std::vector<PlaneStage> planes, const Frame& shape);

}  // namespace hipcv
