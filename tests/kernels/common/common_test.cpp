#include <atomic>
#include <barrier>
#include <thread>

#include "common/exec/driver.hpp"
#include "common/geometry/point_map.hpp"
#include "common/image/border.hpp"
#include "common/threads/thread_pool.hpp"
#include "tests/support/harness.hpp"

namespace hipcv {
namespace {

std::string extended(Border border, const std::string& samples) {
  std::string result;
  for (int i = -5; i < static_cast<int>(samples.size()) + 5; ++i) {
    const int index = border_index(i, static_cast<int>(samples.size()), border);
    result += index == kUseBorderColor ? '.' : samples.at(index);
  }
  return result;
}

TEST(Border, EachRuleReachesPastAWholePeriod) {
  EXPECT_EQ(extended(Border::constant, "abc"), ".....abc.....");
  EXPECT_EQ(extended(Border::replicate, "abc"), "aaaaaabcccccc");
  EXPECT_EQ(extended(Border::reflect, "abc"), "bccbaabccbaab");
  EXPECT_EQ(extended(Border::reflect101, "abc"), "babcbabcbabcb");
  EXPECT_EQ(extended(Border::wrap, "abc"), "bcabcabcabcab");
  EXPECT_EQ(extended(Border::reflect101, "a"), "aaaaaaaaaaa");
}

TEST(Geometry, InverseUndoesAPerspective) {
  const Matrix3 map{{1.5, 0.2, 7, -0.1, 0.9, 3, 0.001, 0.002, 1}};
  const Point back = (map.inverse().value_or(Matrix3{}) * map)({12, 34});
  EXPECT_NEAR(back.x, 12, 1e-9);
  EXPECT_NEAR(back.y, 34, 1e-9);
  EXPECT_FALSE((Matrix3{{1, 2, 3, 2, 4, 6, 0, 0, 1}}.inverse()));
  EXPECT_FALSE((Matrix3{{0.1, 0.2, 5, 0.3, 0.6, 7, 0, 0, 1}}.inverse()));
  EXPECT_TRUE((Matrix3{{1e-6, 0, 1e9, 0, 1e-6, 1e9, 0, 0, 1}}.inverse()));
}

TEST(Geometry, BoxesAreTightClippedAndDroppedOnlyWhenOutside) {
  const Size frame{90, 90};
  const PointMap third{Matrix3::placing(frame, {0, 0, 30, 30}), frame, {30, 30}};
  EXPECT_EQ(third.follow({3, 6, 21, 30}), (Rect{1, 2, 7, 10}));
  EXPECT_EQ(third.follow({4, 4, 1, 3}), (Rect{1, 1, 1, 2}));
  EXPECT_EQ(third.follow(bounded_box(60, -9, 4e9, 18)), (Rect{20, 0, 10, 3}));
  EXPECT_EQ(third.follow({31, 31, 0, 0}), (Rect{10, 10, 0, 0}));
  EXPECT_EQ(third.follow({90, 0, 5, 5}), std::nullopt);
  EXPECT_EQ((PointMap{third.forward, frame, {20, 30}}.follow({60, 0, 5, 5})), std::nullopt);
}

TEST(Geometry, ABoxHoldsOnlyWhatArrives) {
  // Sheared, the box would span columns 0 to 30, but only its top ten rows are in the output.
  const PointMap shear{{{1, 1, 0, 0, 1, 0, 0, 0, 1}}, {40, 40}, {40, 10}};
  EXPECT_EQ(shear.follow({0, 0, 10, 20}), (Rect{0, 0, 20, 10}));
  EXPECT_EQ((PointMap{shear.forward, {40, 40}, {15, 40}}.follow({5, 10, 10, 20})), std::nullopt);
}

TEST(Geometry, ABoxAcrossTheHorizonReachesTheEdge) {
  for (const double sign : {1, -1}) {
    const PointMap tilt{
        {{sign, 0, 0, 0, sign, 0, 0, sign * -0.05, sign}}, {40, 40}, {100, 100}};  // Row 20 goes to infinity
    EXPECT_EQ(tilt.follow({2, 10, 3, 20}), (Rect{4, 20, 26, 80}));
    EXPECT_EQ(tilt.follow({2, 25, 3, 5}), std::nullopt);
  }
}

class Tally final : public ParallelWork {
 public:
  static constexpr int kPieces = 37;
  static constexpr int kThreads = 3;

  void run_piece(int piece, int thread_index) noexcept override {
    clashed_ = clashed_ || thread_index >= kThreads || busy_[thread_index].exchange(true);
    ++runs_[piece];
    busy_[thread_index % kThreads] = false;
  }

  bool ran_each_once() const { return !clashed_ && std::ranges::count(runs_, 1) == kPieces; }

 private:
  std::array<int, kPieces> runs_{};
  std::array<std::atomic<bool>, kThreads> busy_{};
  std::atomic<bool> clashed_ = false;
};

TEST(ThreadPool, ManyCallersEachGetEveryPieceOnce) {
  std::atomic<int> good = 0;
  {
    std::vector<std::jthread> callers(6);
    for (std::jthread& caller : callers) {
      caller = std::jthread([&] {
        for (int i = 0; i < 300; ++i) {
          Tally tally;
          run_in_parallel(tally, Tally::kPieces, Tally::kThreads);
          good += tally.ran_each_once() ? 1 : 0;
        }
      });
    }
  }
  EXPECT_EQ(good, 1800);
}

TEST(Driver, AFrameIsOneBandWhileOtherStreamsHaveTheCores) {
  const auto bands_in_a_frame = [] {
    std::atomic<int> count = 0;
    Driver({}).for_each_band({{0, 1000}, 1 << 30}, [&](Rows, std::uint8_t*) { ++count; });
    return count.load();
  };
  std::barrier meeting(available_cores() + 1);
  {
    std::vector<std::jthread> streams(available_cores());
    for (std::jthread& stream : streams) {
      stream = std::jthread([&] { run_pieces(2, 1, [&](int, int) { meeting.arrive_and_wait(); }); });
    }
    meeting.arrive_and_wait();
    EXPECT_EQ(bands_in_a_frame(), 1);
    meeting.arrive_and_wait();
  }
  EXPECT_EQ(bands_in_a_frame() > 1, available_cores() > 1);
}

}  // namespace
}  // namespace hipcv
