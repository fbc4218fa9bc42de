// Holds a stage to its contract, one band at a time.
#pragma once

#include "common/exec/stage.hpp"

namespace support {

/// Fills a band as Stage::fill() does, but in memory that has only the rows that the stage may touch. On one
/// side of them lies poison, and on the other a page that faults. The sides take turns. Scratch is poisoned
/// too.
void fill_checked(const hipcv::Stage& stage, const hipcv::Band& band);

}  // namespace support
