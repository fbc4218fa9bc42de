// The instruction sets that host kernels are built for, and the choice among them at run time.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <string_view>
#include <vector>

namespace hipcv::simd {

/// One of Highway's HWY_* target bits. A lower bit is a better target.
enum class Target : std::int64_t {};

/// Returns the targets that this build has and this processor runs, best first.
/// The list is empty only if -Dsimd_targets left out every target that the processor has.
std::vector<Target> supported_targets();

/// Returns the first supported target, or the one that the environment variable HIPCV_SIMD names.
Target best_target();

std::string_view name_of(Target target);

/// Records that this build has code for `target`.
void add_built_target(Target target) noexcept;

/// A function with one version for each target. HIPCV_SIMD_EXPORT adds the versions when the program loads.
/// Highway's own dispatch has one choice for the whole process, so tests could not compare targets with it.
template <class Function>
class Dispatch {
 public:
  /// Returns the version for `target`. A file that gains nothing from a target is not built for it, and then
  /// the next best version serves.
  Function* operator[](Target target) const {
    int index = index_of(target);
    while (versions_[index] == nullptr) ++index;
    return versions_[index];
  }

  bool add(Target target, Function* version) noexcept {
    versions_[index_of(target)] = version;
    add_built_target(target);
    return true;
  }

 private:
  static int index_of(Target target) { return std::countr_zero(static_cast<std::uint64_t>(target)); }

  std::array<Function*, 64> versions_{};
};

}  // namespace hipcv::simd
