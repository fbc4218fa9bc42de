#include "common/threads/cpu_quota.hpp"

#include <algorithm>
#include <cmath>
#include <fstream>
#include <limits>
#include <sstream>
#include <string>

namespace hipcv {
namespace {

namespace fs = std::filesystem;

constexpr double kNoQuota = std::numeric_limits<int>::max();

bool lists_cpu(const std::string& names) { return (',' + names + ',').find(",cpu,") != std::string::npos; }

/// The process's group in the v2 hierarchy, or in the v1 hierarchy that has the cpu controller.
fs::path own_cgroup(const fs::path& root, bool is_v2) {
  std::ifstream file(root / "proc/self/cgroup");
  std::string id;
  std::string controllers;
  std::string group;
  while (std::getline(file, id, ':') && std::getline(file, controllers, ':') && std::getline(file, group)) {
    if (is_v2 ? controllers.empty() : lists_cpu(controllers)) return group;
  }
  return {};
}

/// Returns a cgroup's quota in cores, or kNoQuota. A group with none has "max" in v2, and -1 in v1.
double quota_in(const fs::path& folder, bool is_v2) {
  double time = 0;
  double period = 0;
  if (is_v2) {
    std::ifstream(folder / "cpu.max") >> time >> period;
  } else {
    std::ifstream(folder / "cpu.cfs_quota_us") >> time;
    std::ifstream(folder / "cpu.cfs_period_us") >> period;
  }
  return time > 0 && period > 0 ? time / period : kNoQuota;
}

/// Returns the tightest quota under `mount`, a line of mountinfo. A container may mount only a subtree.
double quota_under(const fs::path& root, const std::string& mount) {
  std::istringstream fields(mount);
  std::string skipped;
  std::string branch;
  std::string mount_point;
  std::string type;
  std::string options;
  fields >> skipped >> skipped >> skipped >> branch >> mount_point;
  while (fields >> skipped && skipped != "-") continue;
  fields >> type >> skipped >> options;
  const bool is_v2 = type == "cgroup2";
  if (!is_v2 && !(type == "cgroup" && lists_cpu(options))) return kNoQuota;

  const fs::path below = own_cgroup(root, is_v2).lexically_relative(branch);
  if (below.empty() || *below.begin() == "..") return kNoQuota;
  fs::path folder = root / fs::path(mount_point).relative_path();
  double quota = quota_in(folder, is_v2);
  for (const fs::path& name : below) quota = std::min(quota, quota_in(folder /= name, is_v2));
  return quota;
}

}  // namespace

std::optional<int> cpu_quota(const fs::path& root) {
  double quota = kNoQuota;
  std::ifstream mounts(root / "proc/self/mountinfo");
  for (std::string mount; std::getline(mounts, mount);) quota = std::min(quota, quota_under(root, mount));
  return quota < kNoQuota ? std::optional(static_cast<int>(std::ceil(quota))) : std::nullopt;
}

}  // namespace hipcv
