#include "common/threads/thread_pool.hpp"

#include <pthread.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <mutex>
#include <thread>

#include "common/threads/cpu_quota.hpp"

namespace hipcv {
namespace {

/// Returns the main thread's CPU affinity, or an empty set if it cannot be read. The caller's own affinity
/// will not do, since an application may pin its streaming threads.
cpu_set_t cores_of_process() {
  cpu_set_t cores{};
  sched_getaffinity(getpid(), sizeof cores, &cores);
  return cores;
}

/// One call of run_in_parallel(). It lives on the caller's stack.
struct Job {
  ParallelWork* work;
  int pieces;
  int threads;
  std::atomic<int> next_piece = 0;
  std::atomic<int> helpers_working = 0;
  int threads_joined = 1;  ///< This and `next` are guarded by the pool's mutex
  Job* next = nullptr;

  void take_pieces(int thread_index) {
    for (int piece = next_piece++; piece < pieces; piece = next_piece++) work->run_piece(piece, thread_index);
  }
};

class Pool {
 public:
  Pool() {
    const cpu_set_t cores = cores_of_process();
    try {
      for (; workers_ < available_cores() - 1; ++workers_) {
        std::thread worker([this] { serve(); });
        // The worker has inherited the caller's affinity, which may be narrower than the process's.
        pthread_setaffinity_np(worker.native_handle(), sizeof cores, &cores);
        worker.detach();
      }
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): fewer workers do the same work
    }
  }

  void run(Job& job) {
    {
      const std::scoped_lock lock(mutex_);
      job.next = open_jobs_;
      open_jobs_ = &job;
    }
    for (int i = 0; i < std::min(job.threads - 1, workers_); ++i) job_posted_.notify_one();
    job.take_pieces(0);
    {
      const std::scoped_lock lock(mutex_);
      close(job);
    }
    // Spin first: a helper has at most one piece left, which usually takes less time than a wake-up.
    for (int i = 0; i < kYieldsBeforeSleep && job.helpers_working != 0; ++i) std::this_thread::yield();
    std::unique_lock lock(mutex_);
    helper_done_.wait(lock, [&] { return job.helpers_working == 0; });
  }

 private:
  static constexpr int kYieldsBeforeSleep = 100;

  void close(const Job& job) {
    for (Job** link = &open_jobs_; *link != nullptr; link = &(*link)->next) {
      if (*link == &job) {
        *link = job.next;
        return;
      }
    }
  }

  [[noreturn]] void serve() {
    pthread_setname_np(pthread_self(), "hipcv-worker");
    std::unique_lock lock(mutex_);
    for (;;) {
      job_posted_.wait(lock, [this] { return open_jobs_ != nullptr; });
      Job& job = *open_jobs_;
      const int thread_index = job.threads_joined++;
      if (job.threads_joined == job.threads) close(job);
      ++job.helpers_working;
      lock.unlock();
      job.take_pieces(thread_index);
      lock.lock();
      close(job);
      if (--job.helpers_working == 0) helper_done_.notify_all();
    }
  }

  std::mutex mutex_;
  std::condition_variable job_posted_;
  std::condition_variable helper_done_;
  Job* open_jobs_ = nullptr;
  int workers_ = 0;
};

/// Returns the pool. It is never destroyed, since streaming threads may outlive static destructors.
Pool& shared_pool() {
  static Pool* const pool = new Pool;
  return *pool;
}

std::atomic<int> callers = 0;

}  // namespace

int available_cores() {
  // More workers than the cgroup's quota allows would get the whole process throttled.
  static const int cores = [] {
    const cpu_set_t allowed = cores_of_process();
    const int count = std::max(CPU_COUNT(&allowed), 1);
    return std::min(count, cpu_quota().value_or(count));
  }();
  return cores;
}

int fair_share_of_cores() { return std::max(available_cores() / (callers + 1), 1); }

void run_in_parallel(ParallelWork& work, int pieces, int threads) {
  Job job{&work, pieces, std::min(threads, pieces)};
  Pool* const helpers = job.threads > 1 ? &shared_pool() : nullptr;
  ++callers;
  helpers != nullptr ? helpers->run(job) : job.take_pieces(0);
  --callers;
}

}  // namespace hipcv
