// The slots of a batch, and what a back end has planned for each.
#pragma once

#include <algorithm>
#include <iterator>
#include <vector>

#include "common/exec/storage.hpp"
#include "kernels/geometry/batch/batch.hpp"
#include "kernels/geometry/resample/recipe.hpp"

namespace hipcv::resample {

/// `Plan` is a smart pointer to what a back end keeps for a cutout.
template <class Plan>
class Slots {
 public:
  explicit Slots(const Layout& out) : one_(out), count_(out.batch) { one_.batch = 1; }

  /// Gives each cutout a cached plan, or else `make_plan(recipe)`. Returns whether any slot's plan changed.
  template <class MakePlan>
  Result<bool> assign(std::span<const Cutout> cutouts, const MakePlan& make_plan) {
    if (std::ranges::equal(cutouts, used_, is_planned_alike, {}, &Slot::cutout)) return false;
    std::ranges::move(used_, std::back_inserter(spares_));
    used_.clear();
    for (const Cutout& cutout : cutouts) {
      const auto spare = std::ranges::find_if(
          spares_, [&](const Slot& slot) { return slot.plan && is_planned_alike(slot.cutout, cutout); });
      Result<Plan> plan = spare != spares_.end() ? Result<Plan>(std::move(spare->plan))
                                                 : make_plan(make_recipe(cutout.params, cutout.in, one_));
      HIPCV_TRY(plan);
      used_.push_back({cutout, std::move(*plan)});
    }
    std::erase_if(spares_, [](const Slot& slot) { return !slot.plan; });
    spares_.erase(spares_.begin(), spares_.end() - std::min<std::ptrdiff_t>(std::ssize(spares_), count_));
    return true;
  }

  const Plan& plan_of(std::size_t slot) const { return used_[slot].plan; }
  std::size_t slot_bytes() const { return dense_bytes(one_); }

  /// Returns where a slot lies in the batch that starts with `first`.
  Frame frame_of(std::size_t slot, const Frame& first) const {
    return dense_frame(one_, first[0].data + slot * slot_bytes());
  }

 private:
  struct Slot {
    Cutout cutout;
    Plan plan;
  };

  static bool is_planned_alike(const Cutout& a, const Cutout& b) {
    return a.params == b.params && a.in == b.in;
  }

  Layout one_;
  int count_;
  std::vector<Slot> used_;
  std::vector<Slot> spares_;  ///< The cache of recently used plans, newest last
};

}  // namespace hipcv::resample
