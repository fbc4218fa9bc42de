#include "tests/reference/motion.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace reference {
namespace {

/// A background's level, and the frame's level in the same place.
using LevelPair = std::pair<double, double>;

struct Exposure {
  double gain = 1;
  double offset = 0;

  double of(double mean) const { return gain * mean + offset; }
  double shown(double mean) const { return std::clamp(of(mean), 0.0, 255.0); }
  double miss(const LevelPair& pair) const { return std::abs(std::round(shown(pair.first)) - pair.second); }
};

Exposure best_trial_exposure(const std::vector<LevelPair>& pairs) {
  Exposure best;
  double least = INFINITY;
  for (int i = 0; i < 64; ++i) {
    const auto [mean, level] = pairs[i * 397 % 1024];
    const auto [other_mean, other_level] = pairs[(i * 683 + 512) % 1024];
    Exposure trial;
    if (i >= 16 && std::abs(mean - other_mean) >= 16) {
      trial.gain = std::clamp((level - other_level) / (mean - other_mean), 0.125, 8.0);
    }
    if (i > 0) trial.offset = level - trial.gain * mean;
    double cost = trial.gain == 1 ? 0 : 128;
    for (const LevelPair& pair : pairs) cost += std::min(trial.miss(pair), 8.0);
    if (cost < least) std::tie(least, best) = std::pair(cost, trial);
  }
  return best;
}

Exposure exposure_between(const Channel& mean, const Channel& frame) {
  std::vector<LevelPair> pairs;
  for (int i = 0; i < 1024; ++i) {
    const int x = i * 633 % 1024 * frame.width / 1024;
    const int y = i * frame.height / 1024;
    pairs.emplace_back(std::floor(mean.at(x, y) + 0.5), frame.at(x, y));
  }
  const Exposure trial = best_trial_exposure(pairs);
  std::erase_if(pairs, [&](const LevelPair& pair) {
    return trial.miss(pair) >= 8 || std::abs(trial.of(pair.first) - 127.5) > 128;
  });
  if (pairs.empty()) return trial;

  const auto average = [&](const auto& term) {
    double sum = 0;
    for (const auto& [x, y] : pairs) sum += term(x, y);
    return sum / static_cast<double>(pairs.size());
  };
  const double middle_x = average([](double x, double /*y*/) { return x; });
  const double middle_y = average([](double /*x*/, double y) { return y; });
  const double variance = average([&](double x, double /*y*/) { return (x - middle_x) * (x - middle_x); });
  const double covariance = average([&](double x, double y) { return (x - middle_x) * (y - middle_y); });
  const double gain = std::clamp((covariance + 16 * trial.gain) / (variance + 16), 0.125, 8.0);
  return {gain, middle_y - gain * middle_x};
}

}  // namespace

Channel Background::moving_in(const Channel& frame) {
  Channel moving(frame.width, frame.height);
  if (frames_++ == 0) {
    last_ = mean_ = frame;
    deviation_ = age_ = moving;
    return moving;
  }
  const Exposure exposure = exposure_between(mean_, frame);
  const double rate = 1.0 / std::min(frames_, history_);
  const int patience = std::min(history_, std::max((frames_ - 1) / 2, 10));
  for (std::size_t i = 0; i < frame.values.size(); ++i) {
    const double level = frame.values[i];
    double& mean = mean_.values[i];
    double& deviation = deviation_.values[i];
    double& age = age_.values[i];
    const double expected = exposure.shown(mean);
    double target = exposure.of(mean);
    const double limit = std::max(threshold_, 4 * deviation);
    if (std::abs(level - expected) <= limit) {
      age = 0;
      target += level - expected;
      deviation += rate * (std::abs(level - expected) - deviation);
    } else {
      if (std::abs(level - last_.values[i]) <= threshold_) {
        ++age;
      } else {
        age = 0;
        deviation += rate * (limit / 2 - deviation);
      }
      const bool was_clipped = level > expected ? mean >= 250 : mean <= 5;
      if (was_clipped || age >= patience) {
        mean = std::clamp((level - exposure.offset) / exposure.gain, -255.0, 1020.0);
        target = level;
      } else {
        moving.values[i] = 1;
      }
    }
    mean += rate * (std::clamp(target, -255.0, 1020.0) - mean);
  }
  last_ = frame;
  return moving;
}

std::vector<std::array<int, 5>> moving_areas(const Channel& moving) {
  using Place = std::pair<int, int>;  // A row and a column
  std::map<Place, std::vector<Place>> cells;
  for (int y = 0; y < moving.height; ++y) {
    for (int x = 0; x < moving.width; ++x) {
      if (moving.at(x, y) != 0) cells[{y / 4, x / 4}].emplace_back(y, x);
    }
  }
  std::erase_if(cells, [](const auto& cell) { return cell.second.size() < 3; });

  std::vector<std::array<int, 5>> areas;
  while (!cells.empty()) {
    std::array<int, 5> area{moving.width, moving.height, 0, 0, 0};
    std::vector<Place> reached{cells.begin()->first};
    while (!reached.empty()) {
      const auto cell = cells.extract(reached.back());
      reached.pop_back();
      if (!cell) continue;
      for (const auto& [y, x] : cell.mapped()) {
        area = {std::min(area[0], x), std::min(area[1], y), std::max(area[2], x + 1),
                std::max(area[3], y + 1), area[4] + 1};
      }
      for (int i = 0; i < 9; ++i) {
        reached.emplace_back(cell.key().first + i / 3 - 1, cell.key().second + i % 3 - 1);
      }
    }
    areas.push_back(area);
  }
  return areas;
}

}  // namespace reference
