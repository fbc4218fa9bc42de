// Moves samples between a format that is not planewise and its unpacked() layout. No value changes, except
// that 2-bit alpha is scaled to 10 bits and rounded back.
#pragma once

#include "common/exec/kernel.hpp"

namespace hipcv::repack {

/// Plans the kernel from `packed` to unpacked(packed).
Planned plan_unpack(const Layout& packed, const Executor& executor);

/// Plans the kernel from unpacked(packed) to `packed`. A row's last pixel is repeated to fill its group.
Planned plan_pack(const Layout& packed, const Executor& executor);

}  // namespace hipcv::repack
