#include "common/exec/chain.hpp"

#include <vector>

#include "common/exec/storage.hpp"
#include "common/exec/strips.hpp"

namespace hipcv {
namespace {

/// Each band computes the overlapping rows again, so past this many a whole frame in between is cheaper.
constexpr int kMostOverlap = 16;

/// Estimates how many more input rows a stage needs for a strip than the strip's share of them.
int overlap_of(const Stage& stage, int input_height, int height) {
  const int rows = std::min(stage.traits().row_multiple, height);
  int most = 0;
  for (const int begin : {0, height / 2 / rows * rows}) {
    most = std::max(most, stage.input_rows({begin, std::min(begin + rows, height)}, input_height).size());
  }
  return std::max(most - divide_up(rows * input_height, height), 0);
}

enum class RowOrder : std::uint8_t { steady, with_gaps, backwards };

/// Returns how a stage moves through its input as it fills its output from the top down.
RowOrder order_of(const Stage& stage, int input_height, int height) {
  const int step = stage.traits().row_multiple;
  RowOrder order = RowOrder::steady;
  Rows last;
  for (int y = 0; y < height; y += step) {
    const Rows read = stage.input_rows({y, std::min(y + step, height)}, input_height);
    if (read.empty()) continue;
    if (!last.empty() && read.end < last.end && read.begin < last.begin) return RowOrder::backwards;
    if (!last.empty() && read.begin > last.end) order = RowOrder::with_gaps;
    last = read;
  }
  return order;
}

class Chain final : public Kernel {
 public:
  explicit Chain(const Executor& executor) : driver_(executor) {}

  /// Appends a link, and returns its index.
  int append(Link link) {
    links_.push_back(std::move(link));
    return static_cast<int>(links_.size()) - 1;
  }

  /// Appends a kernel that reads the outputs of the links `inputs`, and returns the index of its own output.
  int append(const SharedKernel& kernel, Link::Inputs inputs) {
    if (!kernel) return inputs[0];
    const auto* chain = dynamic_cast<const Chain*>(kernel.get());
    if (chain == nullptr) return append({.kernel = kernel, .inputs = inputs});
    const int offset = static_cast<int>(links_.size()) - 1;
    for (Link link : std::span(chain->links_).subspan(1)) {
      if (link.inputs == Link::Inputs{0, Link::kNone}) {
        link.inputs = inputs;
      } else {
        for (int& input : link.inputs) input = input > 0 ? input + offset : input == 0 ? inputs[0] : input;
      }
      append(std::move(link));
    }
    return static_cast<int>(links_.size()) - 1;
  }

  void set_layout(int index, const Layout& layout) { links_[index].shape = layout.shape(); }

  StageList stages() const override {
    StageList list;
    for (int i = 1; i < std::ssize(links_); ++i) {
      const Link& link = links_[i];
      if (!link.stage || link.inputs != Link::Inputs{i - 1, Link::kNone}) return {};
      list.push_back({link.stage, link.shape});
    }
    return list;
  }

  SharedStage as_one_stage(const Frame& shape) const {
    if (const StageList list = stages(); list.size() == 1) return list[0].stage;
    decide_what_is_whole(shape, shape);
    const std::span inner = std::span(links_).subspan(1, links_.size() - 2);
    if (!links_.back().stage || std::ranges::any_of(inner, &Link::is_whole)) return nullptr;
    SharedStage all = strip_stage(links_, driver_.executor());
    const auto has_device_step = [](const Link& link) { return link.stage->on_device().has_value(); };
    if (!std::ranges::all_of(std::span(links_).subspan(1), has_device_step)) return all;
    return with_device_step(std::move(all), std::bind_front(on_device, links_));
  }

  Status run(const Frame& in, const Frame& out) const override {
    if (links_.size() == 2 && links_[1].stage && links_[1].inputs[1] == Link::kNone) {
      driver_.run(*links_[1].stage, in, out);
      return {};
    }
    return for_each_whole_link(in, out, [&](int index) {
      const Link& link = links_[index];
      if (link.kernel) {
        return link.kernel->run(link.gather([&](int input) { return links_[input].output; }), link.output);
      }
      run_in_strips(links_, index, driver_);
      return Status();
    });
  }

  /// Calls `visit(index)` for each link whose output is a whole frame, once that frame has memory.
  template <class Visit>
  Status for_each_whole_link(const Frame& in, const Frame& out, const Visit& visit) const {
    decide_what_is_whole(in, out);
    for (Buffer& buffer : buffers_) buffer.needed_until = 0;
    const Link& last = links_.back();
    const int joined = last.inputs[1] == Link::kNone ? Link::kNone : last.inputs[last.inputs[0] > 0 ? 0 : 1];
    for (int i = 1; i < std::ssize(links_); ++i) {
      Link& link = links_[i];
      if (!link.is_whole) continue;
      // A join can write over an input that nothing else reads, which then needs no buffer.
      if (&link == &last || (i == joined && link.readers == 1)) {
        link.output = out;
      } else {
        HIPCV_TRY(give_buffer(link, i));
      }
      HIPCV_TRY(visit(i));
    }
    return {};
  }

 private:
  struct Buffer {
    FrameBuffer memory;
    int needed_until = 0;
  };

  /// Returns the chain of the links' device steps.
  static Planned on_device(const std::vector<Link>& links, gpu::Stream& stream) {
    auto chain = std::make_shared<Chain>(Executor{.stream = &stream});
    for (const Link& link : std::span(links).subspan(1)) {
      const Planned kernel = link.stage->on_device().value_or(DeviceStep()).plan(stream, {});
      HIPCV_TRY(kernel);
      chain->append({.kernel = *kernel, .inputs = link.inputs, .shape = link.shape});
    }
    return chain;
  }

  static int overlap_in(const Link& reader, const Link& input) {
    return overlap_of(*reader.stage, input.output[0].height, reader.output[0].height);
  }

  /// Returns the least steady order in which a link's rows are asked for, through stages with no overlap.
  RowOrder order_asked_of(const Link& link) const {
    const Link& reader = links_[link.reader];
    const RowOrder order = order_of(*reader.stage, link.output[0].height, reader.output[0].height);
    return reader.is_whole || overlap_in(reader, link) > 0 ? order : std::max(order, order_asked_of(reader));
  }

  /// Returns whether a stage would repeat much work in strips. It starts afresh at each band, and at each
  /// strip that does not follow the last, and must then go over the rows around the strip again.
  bool restarts_dearly(const Link& link) const {
    if (link.stage->traits().row_multiple > kMostOverlap && driver_.may_use_threads()) return true;
    const int overlap = overlap_in(link, links_[link.inputs[0]]);
    if (overlap == 0) return false;
    return order_asked_of(link) >= (overlap > kMostOverlap ? RowOrder::with_gaps : RowOrder::backwards);
  }

  /// Gives each link the shape of its output, and chooses the outputs that must exist as whole frames.
  void decide_what_is_whole(const Frame& in, const Frame& out) const {
    links_[0].output = in;
    for (Link& link : std::span(links_).subspan(1)) {
      link.output = link.shape.value_or(links_[link.inputs[0]].output);
      link.is_whole = !link.stage;
      link.overlap = link.readers = link.needed_until = 0;
    }
    links_.back().output = out;
    links_.back().is_whole = true;
    for (int i = static_cast<int>(links_.size()) - 1; i > 0; --i) {
      const Link& reader = links_[i];
      for (const int index : reader.inputs) {
        if (index <= 0) continue;
        Link& input = links_[index];
        if (reader.stage) input.overlap = (reader.is_whole ? 0 : reader.overlap) + overlap_in(reader, input);
        ++input.readers;
        input.reader = i;
        input.is_whole = input.is_whole || !reader.stage || input.readers > 1 ||
                         input.overlap > kMostOverlap || restarts_dearly(input);
        input.needed_until = std::max(input.needed_until, reader.is_whole ? i : reader.needed_until);
      }
    }
  }

  Status give_buffer(Link& link, int index) const {
    auto buffer = std::ranges::find_if(buffers_, [&](const Buffer& b) { return b.needed_until < index; });
    if (buffer == buffers_.end()) buffer = buffers_.emplace(buffer);
    buffer->needed_until = link.needed_until;
    const Result<Frame> frame = buffer->memory.frame_like(link.output, driver_.executor());
    HIPCV_TRY(frame);
    link.output = *frame;
    return {};
  }

  Driver driver_;
  mutable std::vector<Link> links_{Link{.is_whole = true}};  ///< Link 0 stands for the chain's input.
  mutable std::vector<Buffer> buffers_;
};

}  // namespace

SharedKernel chain_of(OwnedStage stage, const Executor& executor) {
  const std::optional<Layout> layout = stage->traits().layout;
  return chain_of({{std::move(stage), layout ? std::optional(layout->shape()) : std::nullopt}}, executor);
}

SharedKernel chain_of(const StageList& stages, const Executor& executor) {
  auto chain = std::make_shared<Chain>(executor);
  for (int last = 0; const ListedStage& listed : stages) {
    last = chain->append({.stage = listed.stage, .inputs = {last, Link::kNone}, .shape = listed.shape});
  }
  return chain;
}

SharedStage as_one_stage(const Kernel& kernel, const Frame& shape) {
  const auto* chain = dynamic_cast<const Chain*>(&kernel);
  return chain != nullptr ? chain->as_one_stage(shape) : nullptr;
}

Status allocate_buffers(const Kernel& kernel, const Frame& in, const Frame& out) {
  const auto* chain = dynamic_cast<const Chain*>(&kernel);
  return chain != nullptr ? chain->for_each_whole_link(in, out, [](int /*index*/) { return Status(); })
                          : Status();
}

Planned then(const Planned& first, const Planned& second, const Executor& executor,
             const std::optional<Layout>& between) {
  HIPCV_TRY(first);
  HIPCV_TRY(second);
  if (!*first || !*second) return *first ? first : second;
  auto chain = std::make_shared<Chain>(executor);
  const int middle = chain->append(*first, {0, Link::kNone});
  if (between) chain->set_layout(middle, *between);
  chain->append(*second, {middle, Link::kNone});
  return chain;
}

Planned join(const Planned& a, const Planned& b, const Planned& last, const Executor& executor) {
  for (const Planned* part : {&a, &b, &last}) HIPCV_TRY(*part);
  auto chain = std::make_shared<Chain>(executor);
  chain->append(*last, {chain->append(*a, {0, Link::kNone}), chain->append(*b, {0, Link::kNone})});
  return chain;
}

}  // namespace hipcv
