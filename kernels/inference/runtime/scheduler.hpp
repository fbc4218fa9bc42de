// Runs one model for all the streams that use it. Streams queue pictures, and worker threads take them in
// batches. A stream thus never runs the model itself, and can stop waiting for it at any moment.
#pragma once

#include <chrono>
#include <condition_variable>
#include <deque>
#include <filesystem>
#include <functional>
#include <mutex>
#include <optional>
#include <set>

#include "kernels/inference/picture_input.hpp"
#include "kernels/inference/runtime/session.hpp"

namespace hipcv::inference {

/// Some consecutive pictures in host memory, in the model's own layout and type.
struct Pictures {
  std::shared_ptr<const std::byte> data;
  Size size;
  int count = 1;
};

struct Batching {
  int batch_size = 0;  ///< The most pictures in a run. With 0, the provider and the size decide.
  std::chrono::nanoseconds max_wait{};  ///< How long a picture may wait for its batch to fill
};

/// A file that has been replaced is another model.
struct ModelFile {
  std::string path;       ///< A model's further files lie beside this one
  std::string real_path;  ///< The path with its links followed
  std::filesystem::file_time_type changed;

  static ModelFile at(const std::string& path);
  bool operator==(const ModelFile&) const = default;
};

class Scheduler : public std::enable_shared_from_this<Scheduler> {
 public:
  Scheduler(ModelFile file, ProviderChoice choice) : file_(std::move(file)), choice_(std::move(choice)) {}

  /// Adds a user, and loads the model for the first. `threads` is the user's wish for the pool, or 0.
  Status join(int threads);

  /// After the last user has left, the model is freed.
  void leave(int threads);

  // The functions below are only for a user.
  std::shared_ptr<const Session> session() const;
  const PictureInput& input() const { return input_; }

  /// Returns each picture's outputs. It fails soon after `is_cancelled`, which it polls, has returned true.
  Result<std::vector<Outputs>> run(const Pictures& pictures, const Batching& batching,
                                   const std::function<bool()>& is_cancelled);

 private:
  using Clock = std::chrono::steady_clock;

  struct Request {
    Pictures pictures;
    int batch_size = 1;
    Clock::time_point deadline;
    std::vector<Outputs> results;
    int unfinished = 0;
    Status status;
    std::exception_ptr exception;  ///< A worker's exception is thrown again on the stream's thread
    bool is_abandoned = false;
    std::condition_variable finished;
  };

  struct Item {
    std::shared_ptr<Request> request;
    int index;
  };

  struct Run {
    const std::vector<Item>& items;
    RunControl control;
  };

  // These need the lock.
  int wanted_threads() const;
  int most_workers() const;
  int batch_limit(const Request& request) const;
  void abandon(Request& request);
  std::vector<Item> take_batch(std::unique_lock<std::mutex>& lock);
  void resize_pool(std::unique_lock<std::mutex>& lock);
  Result<Outputs> run_unlocked(const std::vector<Item>& items, std::unique_lock<std::mutex>& lock);
  void run_batch(const std::vector<Item>& items, std::unique_lock<std::mutex>& lock);

  void work();
  Result<Outputs> run_model(const Session& session, const Run& run) const;

  const ModelFile file_;
  const ProviderChoice choice_;
  PictureInput input_;
  std::mutex loading_mutex_;

  mutable std::mutex mutex_;
  std::condition_variable queue_changed_;
  std::condition_variable worker_ended_;
  std::shared_ptr<const Session> session_;
  std::multiset<int> users_;  ///< Each user's wish for threads
  std::deque<Item> queue_;
  std::vector<const Run*> runs_;
  int workers_ = 0;
  int tried_threads_ = 0;      ///< The size of the last pool that was asked for
  bool takes_batches_ = true;  ///< Some models declare an open batch size, and work only with one picture
};

/// One user's share of a model. All handles for one file and provider share a scheduler.
class SharedModel {
 public:
  static Result<std::shared_ptr<SharedModel>> open(const std::string& path, const ProviderChoice& choice,
                                                   int threads);

  SharedModel() = default;
  SharedModel(const SharedModel&) = delete;
  SharedModel& operator=(const SharedModel&) = delete;
  ~SharedModel() {
    if (scheduler_) scheduler_->leave(threads_);
  }

  Scheduler& scheduler() const { return *scheduler_; }

 private:
  std::shared_ptr<Scheduler> scheduler_;
  int threads_ = 0;
};

}  // namespace hipcv::inference
