// How many workers there are, and where they may run.
#include <sched.h>

#include <thread>

#include "common/threads/cpu_quota.hpp"
#include "common/threads/thread_pool.hpp"
#include "tests/support/files.hpp"

namespace hipcv {
namespace {

class CpuQuota : public WithFiles {
 protected:
  void write(const std::string& name, const std::string& text) const {
    std::filesystem::create_directories(std::filesystem::path(path(name)).parent_path());
    std::ofstream(path(name)) << text << '\n';
  }
  std::optional<int> quota() const { return cpu_quota(path("")); }
};

TEST_F(CpuQuota, IsTheTightestOfAVersion2GroupAndItsParents) {
  EXPECT_EQ(quota(), std::nullopt);
  write("proc/self/cgroup", "0::/pods/ours");
  write("proc/self/mountinfo",
        "20 1 8:1 / / rw - ext4 /dev/sda1 rw\n"
        "30 20 0:26 / /sys/fs/cgroup rw,nosuid shared:4 - cgroup2 cgroup2 rw");
  write("sys/fs/cgroup/pods/other/cpu.max", "100000 100000");
  write("sys/fs/cgroup/pods/ours/cpu.max", "max 100000");
  EXPECT_EQ(quota(), std::nullopt);
  write("sys/fs/cgroup/pods/ours/cpu.max", "200000 50000");
  EXPECT_EQ(quota(), 4);
  write("sys/fs/cgroup/pods/cpu.max", "250000 100000");
  EXPECT_EQ(quota(), 3);

  write("proc/self/cgroup", "0::/");  // A container has a namespace of its own.
  write("sys/fs/cgroup/cpu.max", "10000 100000");
  EXPECT_EQ(quota(), 1);
}

TEST_F(CpuQuota, IsFoundInAVersion1BranchThatAContainerMounts) {
  write("proc/self/cgroup", "5:cpuset:/elsewhere\n4:cpu,cpuacct:/docker/ours\n0::/");
  write("proc/self/mountinfo",
        "31 30 0:27 / /sys/fs/cgroup/cpuset ro - cgroup cgroup rw,cpuset\n"
        "32 30 0:28 /docker/ours /sys/fs/cgroup/cpu,cpuacct ro master:9 - cgroup cgroup rw,cpu,cpuacct");
  write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000");
  write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "-1");
  EXPECT_EQ(quota(), std::nullopt);
  write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "150000");
  EXPECT_EQ(quota(), 2);
  write("proc/self/cgroup", "4:cpu,cpuacct:/docker/another");
  EXPECT_EQ(quota(), std::nullopt);
}

/// Starts the pool from a thread that is pinned to one core, and counts the other threads that are not.
int workers_with_every_core() {
  cpu_set_t all;
  sched_getaffinity(0, sizeof all, &all);
  const auto count_unpinned = [&] {
    int count = 0;
    for (const auto& task : std::filesystem::directory_iterator("/proc/self/task")) {
      cpu_set_t own;
      const bool is_known = sched_getaffinity(std::stoi(task.path().filename()), sizeof own, &own) == 0;
      count += is_known && CPU_EQUAL(&own, &all) ? 1 : 0;
    }
    return count;
  };
  int workers = 0;
  std::thread([&] {
    cpu_set_t one{};
    CPU_SET(sched_getcpu(), &one);
    sched_setaffinity(0, sizeof one, &one);
    const int before = count_unpinned();
    for_each_in_parallel(2, [](int /*index*/) {});
    workers = count_unpinned() - before;
  }).join();
  return workers;
}

/// A process starts its pool once, so the test runs in a new process.
TEST(Workers, GetTheCoresOfTheProcessThoughTheFirstCallerIsPinned) {
  if (available_cores() == 1) GTEST_SKIP() << "One core has no workers";
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(_exit(available_cores() - 1 == workers_with_every_core() ? 0 : 1), testing::ExitedWithCode(0),
              "");
}

}  // namespace
}  // namespace hipcv
