// The one pool of worker threads that serves every element in the process.
#pragma once

namespace hipcv {

/// Work in pieces that may run in any order, at the same time.
class ParallelWork {
 public:
  /// `thread_index` is below run_in_parallel()'s `threads`. No two running pieces have the same one.
  virtual void run_piece(int piece, int thread_index) noexcept = 0;

 protected:
  ~ParallelWork() = default;
};

/// Returns the number of cores that this process may use.
int available_cores();

/// Returns the cores that a new caller of run_in_parallel() gets if it shares equally with the current ones.
int fair_share_of_cores();

/// Runs every piece on the calling thread and on up to `threads - 1` idle workers, then returns.
/// It never waits for a worker to become free, so a busy pool only means less help.
void run_in_parallel(ParallelWork& work, int pieces, int threads);

/// Like run_in_parallel(), for a function `body(piece, thread_index)`, which must not throw.
template <class Body>
void run_pieces(int pieces, int threads, const Body& body) {
  struct Work final : ParallelWork {
    const Body& body;

    explicit Work(const Body& body) : body(body) {}
    void run_piece(int piece, int thread_index) noexcept override { body(piece, thread_index); }
  } work(body);
  run_in_parallel(work, pieces, threads);
}

/// Calls `body(i)` for each i below `count`, on all idle cores. It is for building tables.
template <class Body>
void for_each_in_parallel(int count, const Body& body) {
  constexpr int kPieces = 64;
  const auto first_of = [&](int piece) { return static_cast<int>(1LL * count * piece / kPieces); };
  run_pieces(kPieces, available_cores(), [&](int piece, int /*thread_index*/) {
    for (int i = first_of(piece); i < first_of(piece + 1); ++i) body(i);
  });
}

}  // namespace hipcv
