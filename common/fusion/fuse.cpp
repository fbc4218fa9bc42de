#include "common/fusion/fuse.hpp"

#include <algorithm>

#include "common/exec/chain.hpp"
#include "common/fusion/device_chain.hpp"
#include "common/fusion/gather.hpp"

namespace hipcv {
namespace {

std::optional<Narrowed> narrow(const SharedStage& stage, const SampleMap& wanted) {
  return stage->traits().is_pointwise ? Narrowed{stage, wanted} : stage->narrowed(wanted);
}

/// Rewrites a list of stages, from the last to the first, so that each makes only what the next reads.
class Narrower {
 public:
  Narrower(const StageList& stages, const Frame& in, const Executor& executor)
      : stages_(stages), executor_(executor), shapes_{in} {
    for (const ListedStage& listed : stages) shapes_.push_back(listed.shape.value_or(shapes_.back()));
    while (leading_windows_ < std::ssize(stages) && is_window(leading_windows_)) ++leading_windows_;
  }

  /// Returns the new stages, and the window of the input that the first of them reads.
  std::pair<StageList, SampleMap> run() && {
    wanted_ = SampleMap::whole(shapes_.back());
    for (int i = static_cast<int>(stages_.size()) - 1; i >= 0; --i) take(i);
    if (!wanted_.is_window() || result_.empty()) gather_from(shapes_[0]);
    std::ranges::reverse(result_);
    return {std::move(result_), std::move(wanted_)};
  }

 private:
  bool is_window(int index) const {
    const std::optional<Narrowed> part = narrow(stages_[index].stage, SampleMap::whole(shapes_[index + 1]));
    return part && !part->stage && part->input.is_window();
  }

  /// A filter reads scattered samples of its input as fast as a gather does. So it should ask for only those
  /// if that saves an earlier stage some work.
  bool saves_work_before(int index, const SampleMap& input) const {
    return index > leading_windows_ && narrow(stages_[index - 1].stage, input);
  }

  void gather_from(const Frame& shape) {
    result_.push_back({gather::host_stage[executor_.target](wanted_, shape), wanted_.shape(shape)});
    wanted_ = SampleMap::whole(shape);
  }

  void take(int index) {
    const Frame& out = shapes_[index + 1];
    const bool wants_all = wanted_ == SampleMap::whole(out);
    std::optional<Narrowed> part = narrow(stages_[index].stage, wanted_);
    if (!part && !wants_all) {
      gather_from(out);
      return take(index);
    }
    if (!part || (wants_all && part->stage && !saves_work_before(index, part->input))) {
      part = {stages_[index].stage, SampleMap::whole(shapes_[index])};
    }
    if (part->stage) prepend({std::move(part->stage), wanted_.shape(out)});
    wanted_ = std::move(part->input);
  }

  void prepend(ListedStage listed) {
    SharedStage both =
        result_.empty() ? nullptr : listed.stage->followed_by(*result_.back().stage, executor_);
    if (both) {
      result_.back().stage = std::move(both);
    } else {
      result_.push_back(std::move(listed));
    }
  }

  const StageList& stages_;
  const Executor& executor_;
  std::vector<Frame> shapes_;  ///< Stage i reads shape i, and writes shape i + 1.
  int leading_windows_ = 0;    ///< This many stages at the start only cut a window.
  StageList result_;           ///< The last stage comes first.
  SampleMap wanted_;           ///< The stages in `result_` read these samples of the next stage to be taken.
};

}  // namespace

Planned fuse(const StageList& stages, const Frame& in, const Executor& executor) {
  Executor host = executor;
  host.stream = nullptr;
  auto [narrowed, window] = Narrower(stages, in, host).run();
  const Planned chain =
      executor.stream != nullptr ? device_chain_of(narrowed, *executor.stream) : chain_of(narrowed, executor);
  HIPCV_TRY(chain);
  return kernel_from([chain = *chain, window = std::move(window)](const Frame& from, const Frame& to) {
    return chain->run(window.window_in(from), to);
  });
}

}  // namespace hipcv
