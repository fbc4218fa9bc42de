#include "common/fusion/fuse.hpp"

#include <algorithm>
#include <numeric>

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
      : stages_(stages), executor_(executor), is_for_host_(executor.stream == nullptr), shapes_{in} {
    executor_.stream = nullptr;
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
    return index > leading_windows_ &&
           (narrow(stages_[index - 1].stage, input) || only_rows_of(index - 1, input));
  }

  SharedStage only_rows_of(int index, const SampleMap& wanted) const {
    return is_for_host_ ? stages_[index].stage->with_only_rows(wanted) : nullptr;
  }

  /// Takes a stage that makes whole rows, but only the wanted ones. A gather then picks their columns.
  void take_rows(SharedStage stage, const Frame& out) {
    Frame rows = out;
    for (int p = 0; p < std::ssize(wanted_.planes); ++p) {
      SampleMap::Indices& indices = wanted_.planes[p].rows;
      rows[p].height = static_cast<int>(indices.size());
      std::iota(indices.begin(), indices.end(), 0);
    }
    if (wanted_ != SampleMap::whole(rows)) gather_from(rows);
    result_.push_back({std::move(stage), rows});
    wanted_ = SampleMap::whole(out);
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
      if (SharedStage stage = only_rows_of(index, wanted_)) return take_rows(std::move(stage), out);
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
  Executor executor_;  ///< The stages are the host's, wherever the chain will run.
  bool is_for_host_;
  std::vector<Frame> shapes_;  ///< Stage i reads shape i, and writes shape i + 1.
  int leading_windows_ = 0;    ///< This many stages at the start only cut a window.
  StageList result_;           ///< The last stage comes first.
  SampleMap wanted_;           ///< The stages in `result_` read these samples of the next stage to be taken.
};

}  // namespace

Planned fuse(const StageList& stages, const Frame& in, const Executor& executor) {
  auto [narrowed, window] = Narrower(stages, in, executor).run();
  const Planned chain =
      executor.stream != nullptr ? device_chain_of(narrowed, *executor.stream) : chain_of(narrowed, executor);
  HIPCV_TRY(chain);
  return kernel_from([chain = *chain, window = std::move(window)](const Frame& from, const Frame& to) {
    return chain->run(window.window_in(from), to);
  });
}

}  // namespace hipcv
