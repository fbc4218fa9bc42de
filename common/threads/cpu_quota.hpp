// Reads the limit that Linux control groups put on this process's processor time.
#pragma once

#include <filesystem>
#include <optional>

namespace hipcv {

/// The tightest quota of the process's cgroup and those above it, v1 or v2, in cores and rounded up.
/// It is empty if there is no quota. `root` is the folder that holds /proc and /sys.
std::optional<int> cpu_quota(const std::filesystem::path& root = "/");

}  // namespace hipcv
