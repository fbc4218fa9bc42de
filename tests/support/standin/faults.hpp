// Makes one call of the stand-in runtime fail, or one allocation of the code that is linked with it.
#pragma once

#include <cstdint>

enum class StandinFault : std::uint8_t { gpu_call, allocation };

/// The one that fails comes after `successes` more, on any thread. A negative number means none.
/// Returns how many successes were still to come: negative once it has failed.
extern "C" [[gnu::visibility("default")]] std::int64_t hipcv_standin_fail(StandinFault fault,
                                                                          std::int64_t successes);

namespace standin {

/// Counts one, and says whether it is to fail.
bool is_due(StandinFault fault);

/// While one lives, this thread's allocations are the runtime's own, and do not count.
struct Inside {
  Inside();
  Inside(const Inside&) = delete;
  Inside& operator=(const Inside&) = delete;
  ~Inside();
};

}  // namespace standin
