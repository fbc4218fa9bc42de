// The one pool of worker threads that serves every element in the process.
#pragma once

namespace hipcv {

/// Work in pieces that may run in any order, at the same time.
class ParallelWork {
 public:
  /// `seat` is below the `threads` given to run_in_parallel(), and no two running pieces share one.
  virtual void run_piece(int piece, int seat) noexcept = 0;

 protected:
  ~ParallelWork() = default;
};

/// The cores that this process may use.
int available_cores();

/// Runs every piece on the calling thread and on up to `threads - 1` idle workers, then returns.
/// It never waits for a worker to become free, so a busy pool only means less help.
void run_in_parallel(ParallelWork& work, int pieces, int threads);

/// Calls `body(i)` for each i below `count`, on all idle cores. It is for building tables, and `body` must
/// not throw.
template <class Body>
void for_each_in_parallel(int count, const Body& body) {
  static constexpr int kPieces = 64;
  struct Work final : ParallelWork {
    const Body& body;
    long count;

    Work(const Body& body, int count) : body(body), count(count) {}

    void run_piece(int piece, int /*seat*/) noexcept override {
      for (long i = count * piece / kPieces; i < count * (piece + 1) / kPieces; ++i) {
        body(static_cast<int>(i));
      }
    }
  } work(body, count);
  run_in_parallel(work, kPieces, available_cores());
}

}  // namespace hipcv
