// Keeps C++ exceptions working in a process that has two unwinders.
//
// GStreamer links libunwind, whose functions have the names of libgcc's. If the C++ library was loaded before
// GStreamer, as when Python imports numpy first, it throws with libgcc's. Libraries that come later resume
// with libunwind's, and the first exception that passes a destructor ends the process.
#pragma once

namespace hipcv {

/// Makes the library that holds `address`, and those loaded after it, use the C++ library's unwinder.
/// It changes nothing where they already do.
void use_cxx_unwinder_from(const void* address);

}  // namespace hipcv
