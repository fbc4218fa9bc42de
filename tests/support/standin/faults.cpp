#include "tests/support/standin/faults.hpp"

#include <array>
#include <atomic>

namespace standin {
namespace {

std::array<std::atomic<std::int64_t>, 2> countdowns{-1, -1};
thread_local int depth_inside = 0;

}  // namespace

bool is_due(StandinFault fault) {
  if (fault == StandinFault::allocation && depth_inside > 0) return false;
  return countdowns.at(static_cast<int>(fault)).fetch_sub(1, std::memory_order_relaxed) == 0;
}

Inside::Inside() { ++depth_inside; }
Inside::~Inside() { --depth_inside; }

}  // namespace standin

std::int64_t hipcv_standin_fail(StandinFault fault, std::int64_t successes) {
  return standin::countdowns.at(static_cast<int>(fault)).exchange(successes);
}
