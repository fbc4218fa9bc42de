#include "tests/support/standin/blocks.hpp"

#include <boost/context/fiber.hpp>

#include <cstdio>
#include <cstdlib>
#include <deque>
#include <utility>
#include <vector>

namespace standin {
namespace {

namespace context = boost::context;

constexpr std::size_t kStackBytes = std::size_t{128} * 1024;

/// One GPU thread. It lasts, and runs a kernel's body each time that it is resumed after finishing.
class Fiber {
 public:
  Fiber()
      : self_(std::allocator_arg, context::fixedsize_stack(kStackBytes), [this](context::fiber&& caller) {
          caller_ = std::move(caller);
          for (; body_ != nullptr; pause()) {
            (*body_)();
            finished_ = true;
          }
          return std::move(caller_);
        }) {}

  /// Runs to the next barrier, or to the end. True at the end.
  bool resume(const std::function<void()>& body) {
    body_ = &body;
    finished_ = false;
    self_ = std::move(self_).resume();
    return finished_;
  }

  void pause() { caller_ = std::move(caller_).resume(); }

 private:
  const std::function<void()>* body_ = nullptr;
  bool finished_ = false;
  context::fiber caller_;
  context::fiber self_;
};

Fiber* running = nullptr;

[[noreturn]] void diverged() {
  std::fputs("stand-in GPU: only some threads of a block reached a barrier\n", stderr);
  std::abort();
}

void run_block(dim3 block, unsigned warp_size, const std::function<void()>& body) {
  static auto* const fibers = new std::deque<Fiber>;
  const unsigned threads = block.x * block.y;
  if (fibers->size() < threads) fibers->resize(threads);
  // Warps and their lanes run in opposite orders, which alternate from block to block. So a missing barrier
  // shows whichever way data flows.
  const bool backwards = (blockIdx.x + blockIdx.y) % 2 != 0;
  const unsigned lanes = (threads + warp_size - 1) / warp_size * warp_size;
  for (unsigned finished = 0; finished != threads;) {
    for (unsigned turn = 0; turn < lanes; ++turn) {
      const unsigned thread = (backwards ? lanes - 1 - turn : turn) ^ (warp_size - 1);
      if (thread >= threads) continue;
      threadIdx = {thread % block.x, thread / block.x, 0};
      running = &(*fibers)[thread];
      finished += running->resume(body) ? 1 : 0;
    }
    if (finished != 0 && finished != threads) diverged();
  }
}

}  // namespace

void run_grid(dim3 grid, dim3 block, unsigned warp_size, std::size_t shared_bytes,
              const std::function<void()>& thread) {
  gridDim = grid;
  for (unsigned i = 0; i < grid.x * grid.y * grid.z; ++i) {
    std::vector<std::uint8_t> shared(shared_bytes, 0xcd);  // Of its exact size, for the address sanitiser
    shared_memory = shared.data();
    blockIdx = {i % grid.x, i / grid.x % grid.y, i / grid.x / grid.y};
    run_block(block, warp_size, thread);
  }
}

}  // namespace standin

void __syncthreads() { standin::running->pause(); }  // NOLINT(bugprone-reserved-identifier)
