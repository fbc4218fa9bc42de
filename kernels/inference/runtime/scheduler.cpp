#include "kernels/inference/runtime/scheduler.hpp"

#include <pthread.h>

#include <algorithm>
#include <cstring>
#include <thread>

#include "common/threads/thread_pool.hpp"

namespace hipcv::inference {
namespace {

constexpr std::chrono::milliseconds kCancelPollPeriod{10};

/// A node that takes longer than this to end is left to finish in the background.
constexpr std::chrono::seconds kLongestStop{1};

}  // namespace

ModelFile ModelFile::at(const std::string& path) {
  namespace fs = std::filesystem;
  std::error_code ignored;  // Session::open() reports a file that cannot be read
  const fs::path absolute = fs::absolute(path, ignored);
  return {absolute, fs::weakly_canonical(absolute, ignored), fs::last_write_time(absolute, ignored)};
}

Status Scheduler::join(int threads) {
  const std::scoped_lock loading(loading_mutex_);
  std::unique_lock lock(mutex_);
  if (session_) {
    users_.insert(threads);
    return {};
  }
  const int pool = tried_threads_ = threads > 0 ? threads : available_cores();
  lock.unlock();
  const auto session = Session::open(file_.path, choice_, pool);
  HIPCV_TRY(session);
  const Result<PictureInput> input = PictureInput::of((*session)->info());
  HIPCV_TRY(input);
  lock.lock();
  users_.insert(threads);
  session_ = *session;
  input_ = *input;
  return {};
}

void Scheduler::leave(int threads) {
  std::unique_lock lock(mutex_);
  users_.erase(users_.find(threads));
  queue_changed_.notify_all();
  worker_ended_.wait_for(lock, kLongestStop, [&] { return !users_.empty() || workers_ == 0; });
  if (users_.empty() && workers_ == 0) {
    session_.reset();  // A worker's thread could outlive the process's libraries
  }
}

std::shared_ptr<const Session> Scheduler::session() const {
  const std::scoped_lock lock(mutex_);
  return session_;
}

/// With about as many streams as cores, a run on one thread each is faster than any sharing of a pool.
int Scheduler::wanted_threads() const {
  if (*users_.begin() > 0) return *users_.rbegin();
  return 4 * std::ssize(users_) >= 3 * available_cores() ? 1 : available_cores();
}

/// A GPU gains from batches, which form while the workers are busy. A second worker hides the transfers.
int Scheduler::most_workers() const {
  const int useful = session_->provider() == Provider::cpu ? std::max(available_cores(), 2) : 2;
  return std::min(static_cast<int>(users_.size()), useful);
}

int Scheduler::batch_limit(const Request& request) const {
  constexpr int kUsualBatch = 16;
  constexpr int kPixelsInCache = 1 << 19;  // On a processor, a batch of more pixels than this is no faster
  if (input_.batch > 0) {
    return request.batch_size > 0 ? std::min(request.batch_size, input_.batch) : input_.batch;
  }
  if (!takes_batches_) return 1;
  if (request.batch_size > 0) return request.batch_size;
  const Size size = request.pictures.size;
  return session_->provider() != Provider::cpu
             ? kUsualBatch
             : std::clamp(kPixelsInCache / (size.width * size.height), 1, kUsualBatch);
}

Result<std::vector<Outputs>> Scheduler::run(const Pictures& pictures, const Batching& batching,
                                            const std::function<bool()>& is_cancelled) {
  const auto request = std::make_shared<Request>();
  request->pictures = pictures;
  request->batch_size = batching.batch_size;
  request->deadline = Clock::now() + batching.max_wait;
  request->results.resize(pictures.count);
  request->unfinished = pictures.count;

  std::unique_lock lock(mutex_);
  if (workers_ < most_workers()) {
    std::thread([self = shared_from_this()] { self->work(); }).detach();
    ++workers_;
  }
  for (int i = 0; i < pictures.count; ++i) queue_.push_back({request, i});
  queue_changed_.notify_one();
  const auto has_ended = [&] { return request->unfinished == 0 || !request->status || request->exception; };
  while (!request->finished.wait_for(lock, kCancelPollPeriod, has_ended)) {
    lock.unlock();
    const bool gives_up = is_cancelled();
    lock.lock();
    if (gives_up) request->status = fail("it was cancelled");
  }
  if (request->status && !request->exception) return std::move(request->results);
  abandon(*request);
  if (request->exception) std::rethrow_exception(request->exception);
  return request->status.error();
}

void Scheduler::abandon(Request& request) {
  request.is_abandoned = true;
  const auto is_abandoned = [](const Item& item) { return item.request->is_abandoned; };
  std::erase_if(queue_, is_abandoned);
  for (const Run* run : runs_) {
    if (std::ranges::all_of(run->items, is_abandoned)) run->control.cancel();
  }
}

/// Takes the oldest batch that is full or has waited long enough. It returns none when the users have left.
std::vector<Scheduler::Item> Scheduler::take_batch(std::unique_lock<std::mutex>& lock) {
  while (!users_.empty()) {
    std::optional<Clock::time_point> next_deadline;
    for (auto first = queue_.begin(); first != queue_.end(); ++first) {
      const Request& request = *first->request;
      const int limit = batch_limit(request);
      const auto fits = [&](const Item& item) {
        return item.request->pictures.size == request.pictures.size && batch_limit(*item.request) == limit;
      };
      std::vector<Item> items;
      for (auto item = first; item != queue_.end() && std::ssize(items) < limit; ++item) {
        if (fits(*item)) items.push_back(*item);
      }
      // Nothing more can come when every user is waiting here.
      const auto ends_request = [](const Item& item) {
        return item.index + 1 == item.request->pictures.count;
      };
      const bool may_grow = std::ranges::count_if(queue_, ends_request) < std::ssize(users_);
      if (std::ssize(items) < limit && may_grow && Clock::now() < request.deadline) {
        next_deadline = std::min(next_deadline.value_or(request.deadline), request.deadline);
        continue;
      }
      std::erase_if(queue_, [&](const Item& item) {
        return std::ranges::any_of(items, [&](const Item& taken) {
          return taken.request == item.request && taken.index == item.index;
        });
      });
      return items;
    }
    next_deadline ? static_cast<void>(queue_changed_.wait_until(lock, *next_deadline))
                  : queue_changed_.wait(lock);
  }
  return {};
}

/// A session's pool cannot change, so the session is replaced. The old one stays if that fails.
void Scheduler::resize_pool(std::unique_lock<std::mutex>& lock) {
  if (session_->provider() != Provider::cpu || wanted_threads() == tried_threads_) return;
  const int threads = tried_threads_ = wanted_threads();
  if (ModelFile::at(file_.path) != file_) return;
  lock.unlock();
  const auto next = Session::open(file_.path, {Provider::cpu}, threads);
  lock.lock();
  if (next && tried_threads_ == threads) session_ = *next;
}

Result<Outputs> Scheduler::run_model(const Session& session, const Run& run) const {
  const Pictures& first = run.items[0].request->pictures;
  const std::size_t bytes = input_.picture_bytes(first.size);
  const auto data_of = [&](const Item& item) {
    return item.request->pictures.data.get() + item.index * bytes;
  };
  const int count = std::max(static_cast<int>(run.items.size()), input_.batch);
  std::shared_ptr<const std::byte> data(first.data, data_of(run.items[0]));
  if (count > std::ssize(run.items) || run.items.back().request != run.items[0].request) {
    const auto joined = std::make_shared<std::vector<std::byte>>(count * bytes);
    for (std::size_t i = 0; i < run.items.size(); ++i) {
      std::memcpy(&(*joined)[i * bytes], data_of(run.items[i]), bytes);
    }
    data = {joined, joined->data()};
  }
  Result<Outputs> outputs =
      session.run(inputs_for(session.info(), input_, first.size, count, data), run.control);
  HIPCV_TRY(outputs);
  for (const Tensor& output : *outputs) {
    if (count > 1 && (output.shape.empty() || output.shape[0] != count)) {
      return fail("for a batch of ", count, " pictures it gave ", describe(std::vector<Port>{output}));
    }
  }
  return outputs;
}

Result<Outputs> Scheduler::run_unlocked(const std::vector<Item>& items, std::unique_lock<std::mutex>& lock) {
  const Result<RunControl> control = RunControl::make();
  HIPCV_TRY(control);
  const Run run{items, *control};
  const auto end_run = [&](const Run* ended) {
    if (!lock.owns_lock()) lock.lock();
    std::erase(runs_, ended);
  };
  const std::unique_ptr<const Run, decltype(end_run)> ender(&run, end_run);
  runs_.push_back(&run);
  if (!users_.empty()) resize_pool(lock);
  const std::shared_ptr<const Session> session = session_;
  lock.unlock();
  return run_model(*session, run);
}

void Scheduler::run_batch(const std::vector<Item>& items, std::unique_lock<std::mutex>& lock) {
  const Result<Outputs> outputs = run_unlocked(items, lock);
  const auto is_wanted = [](const Item& item) { return !item.request->is_abandoned; };
  if (!outputs && items.size() > 1 && input_.batch == 0 && std::ranges::any_of(items, is_wanted)) {
    // Each picture is tried alone, so that only its own stream sees a failure.
    for (const Item& item : items) {
      if (is_wanted(item)) run_batch({item}, lock);
    }
    takes_batches_ = takes_batches_ && !std::ranges::all_of(items, [](const Item& item) {
                       return static_cast<bool>(item.request->status);
                     });
    return;
  }
  for (std::int64_t slot = 0; const auto& [request, index] : items) {
    if (!outputs) request->status = outputs.error();
    for (std::size_t i = 0; outputs && i < outputs->size(); ++i) {
      const bool is_batch = items.size() > 1 || input_.batch > 1;
      request->results[index].push_back(is_batch ? (*outputs)[i].slice(slot) : (*outputs)[i]);
    }
    ++slot;
    if (--request->unfinished == 0 || !outputs) request->finished.notify_one();
  }
}

void Scheduler::work() {
  pthread_setname_np(pthread_self(), "hipcv-model");
  std::unique_lock lock(mutex_);
  while (!users_.empty()) {
    std::vector<Item> items;
    try {
      items = take_batch(lock);
      if (!queue_.empty()) queue_changed_.notify_one();
      if (!items.empty()) run_batch(items, lock);
    } catch (const std::exception&) {
      const auto pass_on = [](const Item& item) {
        item.request->exception = std::current_exception();
        item.request->finished.notify_one();
      };
      std::ranges::for_each(items, pass_on);
      if (items.empty() && !queue_.empty()) {
        pass_on(queue_.front());
        queue_.pop_front();
      }
    }
  }
  --workers_;
  worker_ended_.notify_all();
}

Result<std::shared_ptr<SharedModel>> SharedModel::open(const std::string& path, const ProviderChoice& choice,
                                                       int threads) {
  const ModelFile file = ModelFile::at(path);
  const std::tuple key(file.real_path, file.changed, choice);

  static std::mutex mutex;
  static auto* const schedulers = new std::map<std::remove_const_t<decltype(key)>, std::weak_ptr<Scheduler>>;
  std::unique_lock lock(mutex);
  std::erase_if(*schedulers, [](const auto& entry) { return entry.second.expired(); });
  std::shared_ptr<Scheduler> scheduler = (*schedulers)[key].lock();
  if (!scheduler) (*schedulers)[key] = scheduler = std::make_shared<Scheduler>(file, choice);
  lock.unlock();

  auto handle = std::make_shared<SharedModel>();
  HIPCV_TRY(scheduler->join(threads));
  handle->scheduler_ = std::move(scheduler);
  handle->threads_ = threads;
  return handle;
}

}  // namespace hipcv::inference
