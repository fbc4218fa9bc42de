#include "kernels/filter/deinterlace/deinterlace.hpp"

#include "tests/reference/deinterlace.hpp"
#include "tests/support/filter_cases.hpp"

namespace hipcv::deinterlace {
namespace {

using namespace support;
using reference::FieldPictures;
using reference::Picture;

constexpr std::array kMethodNames{"adaptive", "bob", "blend"};

/// Returns what every variant makes of the fields, whose pictures have the layout `in`.
Picture completed(Method method, const Layout& in, const Layout& out, const FieldPictures& pictures,
                  bool is_bottom) {
  OtherInputs others;
  for (const auto& [time, picture] : pictures) others.pictures.emplace_back(in, picture);
  const auto planner = [&](const Executor& executor) {
    std::map<int, Frame> frames;
    for (std::size_t i = 0; const auto& entry : pictures) frames[entry.first] = others.frames[i++];
    return with_data(plan({method}, in, out, executor),
                     Fields{is_bottom, frames[-2], frames[-1], frames[1], frames[2]});
  };
  return run_everywhere({in, out, planner, false, &others}, pictures.at(0));
}

/// Returns the picture with a third of its columns unchanged, a third nearly so, and a third replaced.
Picture partly_moved(Picture picture, Random& random, int highest) {
  for (reference::Channel& channel : picture) {
    for (int y = 0; y < channel.height; ++y) {
      for (int x = 0; x < channel.width; ++x) {
        double& value = channel.at(x, y);
        if (x % 3 == 0) value = random.between(0, highest);
        if (x % 3 == 1) value = std::clamp<double>(value + random.between(-2, 2), 0, highest);
      }
    }
  }
  return picture;
}

/// Returns a picture of the full height in which each row of a single field appears twice.
Picture line_doubled(const Picture& field, const reference::Video& video) {
  Picture picture = video.filled(0);
  for (std::size_t c = 0; c < picture.size(); ++c) {
    for (int y = 0; y < picture[c].height; ++y) {
      for (int x = 0; x < picture[c].width; ++x) picture[c].at(x, y) = field[c].at(x, y / 2);
    }
  }
  return picture;
}

void expect_formula(const Trial& trial, Method method, const std::vector<int>& times) {
  const bool is_bottom = trial.random.coin();
  const bool is_alternate = trial.random.coin();
  SCOPED_TRACE(testing::Message() << kMethodNames[static_cast<int>(method)] << ", bottom " << is_bottom
                                  << ", alternate " << is_alternate << ", " << testing::PrintToString(times));
  Layout in = trial.layout;
  if (is_alternate) in.height = divide_up(in.height, 2);
  const Picture scene =
      trial.random.picture(video_of(in), trial.round % 2 ? Content::extremes : Content::noise);
  FieldPictures stored{{0, scene}};
  for (const int time : times) stored[time] = partly_moved(scene, trial.random, trial.video.max_value());
  FieldPictures whole = stored;
  if (is_alternate) {
    for (auto& [time, picture] : whole) picture = line_doubled(picture, trial.video);
  }
  EXPECT_TRUE(is_within(
      0.5, completed(method, in, trial.layout, stored, is_bottom),
      reference::deinterlaced(trial.video, kMethodNames[static_cast<int>(method)], whole, is_bottom)));
}

TEST(Deinterlace, IsItsFormulaInEveryFormat) {
  for_each_trial(1, tested(kFormats), 6, [](const Trial& trial) {
    expect_formula(trial, trial.round < 4 ? Method::adaptive : static_cast<Method>(trial.round - 3),
                   {-2, -1, 1, 2});
  });
}

TEST(Deinterlace, MakesDoWithTheFieldsThatThereAre) {
  const std::vector<std::vector<int>> runs{{}, {1}, {-1}, {-1, 1}, {1, 2}, {-2, -1}, {-1, 1, 2}, {-2, -1, 1}};
  for_each_trial(2, std::array{Format::nv12, Format::p010}, 8, [&](const Trial& trial) {
    for (const Method method : {Method::adaptive, Method::blend}) {
      expect_formula(trial, method, runs[trial.round]);
    }
  });
}

TEST(Deinterlace, AStillPictureComesBackWhole) {
  for_each_trial(3, kUnlikeFormats, 2, [](const Trial& trial) {
    FieldPictures fields;
    for (int time = trial.round == 0 ? -2 : 0; time <= 2; ++time) fields[time] = trial.input;
    EXPECT_TRUE(
        is_within(0, completed(Method::adaptive, trial.layout, trial.layout, fields, trial.random.coin()),
                  trial.input));
  });
}

TEST(Deinterlace, AMovingBarHasNoComb) {
  const Layout layout = usual_layout(Format::gray8, 80, 12);
  FieldPictures fields;
  for (int time = -2; time <= 2; ++time) {
    Picture& picture = fields[time] = video_of(layout).filled(30);
    for (int y = 0; y < layout.height; ++y) std::fill_n(&picture[0].at(30 + 7 * time, y), 20, 220);
  }
  for (const bool is_bottom : {false, true}) {
    EXPECT_TRUE(is_within(0, completed(Method::adaptive, layout, layout, fields, is_bottom), fields[0]));
  }
}

}  // namespace
}  // namespace hipcv::deinterlace
