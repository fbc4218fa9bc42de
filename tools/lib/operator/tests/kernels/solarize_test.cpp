#include "kernels/color/solarize/solarize.hpp"

#include "tests/support/filter_cases.hpp"

namespace hipcv::solarize {
namespace {

using namespace support;

TEST(Solarize, IsItsFormulaInEveryFormat) {
  for_each_trial(1, tested(kPlanewiseFormats), 2, [](const Trial& trial) {
    const double level = trial.random.between(0, 255);
    const double black = trial.video.black();
    const double white = trial.video.white();
    const auto formula = [&](const reference::Sheet& sheet) {
      return sheet.map([&](int x, int y) {
        const double sample = sheet.at(x, y);
        return (sample - black) * 255 > level * (white - black) ? std::max(black + white - sample, black)
                                                                : sample;
      });
    };
    const bool in_place = trial.round == 1;
    EXPECT_TRUE(is_within(0, trial.result(Params{level}, in_place),
                          trial.expected(reference::Scope::brightness, formula)));
  });
}

}  // namespace
}  // namespace hipcv::solarize
