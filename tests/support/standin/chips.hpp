// The chips that the stand-in runtime claims to have, and to be built for. A test changes them by setting
// HIPCV_STANDIN_CHIP_0, HIPCV_STANDIN_CHIP_1 or HIPCV_STANDIN_BUILT before the first device is opened.
#pragma once

namespace standin {

const char* chip_of(int device);

/// Whether register_kernels() has been called. No launch works before that.
bool has_kernels();

}  // namespace standin
