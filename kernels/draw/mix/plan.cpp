#include <map>

#include "common/exec/roi.hpp"
#include "kernels/color/repack/repack.hpp"
#include "kernels/draw/mix/mix.hpp"
#include "kernels/draw/mix/outline.hpp"
#include "kernels/draw/mix/scaled_input.hpp"
#include "kernels/draw/mix/visibility.hpp"
#include "kernels/draw/premultiply/premultiply.hpp"

namespace hipcv::mix {
namespace {

/// Past this many rectangles, it costs less to draw what is covered than to keep track of it.
constexpr std::size_t kMostPartsOfAnInput = 32;
constexpr std::size_t kMostPartsOfTheBackground = 1024;

/// Mixes into planewise frames. All scaling comes before all blending, on the host within each strip. An
/// opaque picture with nothing drawn under it is scaled straight into the output.
class Mixer {
 public:
  Mixer(const Layout& layout, const Executor& executor)
      : layout_(layout),
        driver_(executor),
        artwork_(layout, executor),
        scaler_(executor),
        stack_(executor),
        added_alpha_(executor),
        copier_(copy_kernel(layout, executor)) {}

  Status run(const Frame& in, const Frame& out, const Scene& scene) {
    begin(out, scene);
    std::vector<Rect> covers;
    std::vector<std::vector<Rect>> shown(scene.inputs.size());
    for (std::size_t i = shown.size(); i-- > 0;) {
      const Input& input = scene.inputs[i];
      if (input.alpha <= 0) continue;
      shown[i] = uncovered(aligned_outward(input.place, layout_), covers, kMostPartsOfAnInput);
      covers.push_back(aligned_inward(hidden_by(input), layout_));
    }
    if (scene.background == Background::frame) {
      HIPCV_TRY(copier_->run(in, out));
    } else {
      HIPCV_TRY(add_background(scene, uncovered(layout_.bounds(), covers, kMostPartsOfTheBackground)));
    }
    for (std::size_t i = 0; i < shown.size(); ++i) {
      if (!shown[i].empty()) HIPCV_TRY(add_input(scene, scene.inputs[i], shown[i]));
    }
    HIPCV_TRY(draw(scene));
    artwork_.end_frame();
    return {};
  }

 private:
  void begin(const Frame& out, const Scene& scene) {
    const auto any_has = [&](Blending blending) {
      return std::ranges::find(scene.inputs, blending, &Input::blending) != scene.inputs.end();
    };
    const bool is_background_opaque = scene.background == Background::checker ||
                                      (scene.background == Background::color && scene.color.alpha() == 255);
    const bool has_plane = layout_.info().has_alpha_plane();
    is_opaque_ = !layout_.info().has_alpha || (is_background_opaque && !any_has(Blending::source));
    adds_to_plane_ = has_plane && !is_opaque_ && any_has(Blending::add);
    out_ = out;
    drawn_.clear();
    scaler_.begin(layout_.height);
    stack_.begin(is_opaque_ && !has_plane ? without_alpha(layout_) : layout_, out, out);
    added_alpha_.begin(layout_, out, out, kAlpha);
    std::erase_if(inputs_, [&](const auto& entry) {
      return std::ranges::find(scene.inputs, entry.first, &Input::id) == scene.inputs.end();
    });
  }

  /// Returns whether only the colours of this input count, and neither its own alpha nor its `alpha`.
  bool is_copied(const Input& input) const {
    return input.blending == Blending::source && !layout_.info().has_alpha;
  }

  bool is_opaque(const Input& input) const {
    return is_copied(input) || (input.alpha >= 1 && !input.layout.info().has_alpha);
  }

  bool clears(const Input& input) const {
    return input.blending == Blending::source && layout_.info().has_alpha;
  }

  /// Returns a rectangle in which nothing under the input shows.
  Rect hidden_by(const Input& input) const {
    if (!input.has_picture()) return {};
    if (clears(input)) return input.place;
    return is_opaque(input) ? Outline(input, layout_).solid_part() : Rect{};
  }

  /// Returns a colour, to be blended by its alpha and by `alpha`.
  Result<blend::Source> paint(Argb color, const Rect& area, double alpha) {
    const Result<Frame> colors = artwork_.solid({color.value | kOpaqueBlack.value});
    HIPCV_TRY(colors);
    alpha *= color.alpha() / 255.0;
    return blend::Source{.picture = intersect(area, layout_.bounds()),
                         .colors = *colors,
                         .alpha = alpha,
                         .replaces = alpha >= 1};
  }

  /// Adds a part that makes an area black and transparent.
  Status add_clearing(const Rect& area) {
    const Result<Frame> clear = artwork_.solid({});
    HIPCV_TRY(clear);
    parts_.push_back({.picture = intersect(area, layout_.bounds()), .colors = *clear, .replaces = true});
    return {};
  }

  /// Moves the parts to the stack, cut to the areas in which they show.
  void stack_parts(std::span<const Rect> shown) {
    for (const blend::Source& part : parts_) {
      for (const Rect& area : shown) {
        blend::Source source = part.within(area, layout_);
        if (adds_to_plane_) added_alpha_.add(source);
        source.adds_alpha = source.adds_alpha && !adds_to_plane_;
        stack_.add(source);
      }
    }
    parts_.clear();
    drawn_.insert(drawn_.end(), shown.begin(), shown.end());
  }

  Status add_background(const Scene& scene, std::span<const Rect> shown) {
    parts_.clear();
    if (scene.background == Background::checker) {
      const Result<Frame> checker = artwork_.checker();
      HIPCV_TRY(checker);
      parts_.push_back({.picture = layout_.bounds(), .colors = *checker, .replaces = true});
    } else {
      const Argb color{scene.color.value | (layout_.info().has_alpha ? 0 : kOpaqueBlack.value)};
      if (color.alpha() != 255) HIPCV_TRY(add_clearing(layout_.bounds()));
      const Result<blend::Source> source = paint(color, layout_.bounds(), 1);
      HIPCV_TRY(source);
      if (color.alpha() != 0) parts_.push_back(*source);
    }
    stack_parts(shown);
    return {};
  }

  Status add_input(const Scene& scene, const Input& input, std::span<const Rect> shown) {
    parts_.clear();
    const Outline outline(input, layout_);
    if (input.has_picture()) HIPCV_TRY(add_picture(scene, input, outline, bounds_of(shown)));
    if (outline.has_border()) {
      const Result<blend::Source> border = paint(input.border_color, input.place, input.alpha);
      HIPCV_TRY(border);
      HIPCV_TRY(outline.add_border(*border, artwork_, parts_));
    }
    if (input.caption.text) HIPCV_TRY(add_caption(input));
    stack_parts(shown);
    return {};
  }

  Status add_picture(const Scene& scene, const Input& input, const Outline& outline, const Rect& shown) {
    ScaledInput& scaled = inputs_[input.id];
    const convert::Params params{convert::ChromaInterpolation::linear, scene.tone_mapping, scene.dither};
    const bool uses_alpha = input.layout.info().has_alpha && !is_copied(input);
    HIPCV_TRY(scaled.begin({input, layout_, shown, uses_alpha, outline.is_rounded(), params}, driver_));
    const std::optional<Rect> window = scaled.direct_window();
    if (window && is_opaque(input) && !outline.is_rounded() &&
        std::ranges::all_of(drawn_, [&](const Rect& area) { return intersect(area, *window).empty(); })) {
      drawn_.push_back(*window);
      return scaled.write(out_, scaler_);
    }

    Result<blend::Source> source = scaled.source(scaler_, driver_.executor());
    HIPCV_TRY(source);
    *source = source->within(intersect(input.place, shown), layout_);
    if (layout_.info().has_alpha_plane()) {
      const Result<Frame> opaque = artwork_.solid(kOpaqueBlack);
      HIPCV_TRY(opaque);
      source->colors[kAlpha] = (*opaque)[kAlpha];
    }
    source->alpha = is_copied(input) ? 1 : input.alpha;
    source->replaces = is_opaque(input);
    source->adds_alpha = input.blending == Blending::add && !is_opaque_;
    if (clears(input)) {
      HIPCV_TRY(add_clearing(input.place));
    } else if (source->is_full && source->replaces) {
      // Such chroma is blended, not copied, and how a tie rounds depends on what was there.
      HIPCV_TRY(add_clearing(aligned_inward(hidden_by(input), layout_)));
    }
    if (outline.is_rounded()) return outline.add_picture(*source, artwork_, parts_);
    parts_.push_back(*source);
    return {};
  }

  Status add_caption(const Input& input) {
    const Caption& caption = input.caption;
    const Rect whole{caption.x, caption.y, caption.text->size.width, caption.text->size.height};
    const Rect area = intersect(intersect(whole, input.place), layout_.bounds());
    if (area.empty()) return {};
    const Result<blend::Source> plate = paint(caption.plate, area, input.alpha);
    HIPCV_TRY(plate);
    if (plate->alpha > 0) parts_.push_back(*plate);
    Result<blend::Source> ink = paint(caption.color, area, input.alpha);
    HIPCV_TRY(ink);
    const Result<View> text = artwork_.text(caption.text);
    HIPCV_TRY(text);
    ink->replaces = false;
    ink->weights = {part_of(*text, {area.x - whole.x, area.y - whole.y, area.width, area.height})};
    parts_.push_back(*ink);
    return {};
  }

  /// Planes with alpha are blended with their colours premultiplied, so that each plane needs no other.
  Status draw(const Scene& scene) {
    using premultiply::Direction;
    const bool is_on_frame = scene.background == Background::frame;
    const Rect multiplied = is_opaque_ || !layout_.info().has_alpha_plane() ? Rect{}
                            : is_on_frame                                   ? bounds_of(drawn_)
                                                                            : layout_.bounds();
    if (is_on_frame) {
      HIPCV_TRY(premultiply::run(Direction::multiply, layout_, out_, out_, multiplied, driver_));
    }
    HIPCV_TRY(scale_and_blend());
    HIPCV_TRY(premultiply::run(Direction::divide, layout_, out_, out_, multiplied, driver_));
    // The division needed the alpha that "over" gives. Only now can the sums take its place.
    return adds_to_plane_ ? added_alpha_.run() : Status();
  }

  Status scale_and_blend() {
    if (driver_.executor().stream != nullptr) {
      HIPCV_TRY(scaler_.launch());
      return stack_.run();
    }
    Driver::Job job = stack_.job();
    scaler_.add_cost(job);
    stack_.run_on_host(job, [&](Rows strip, std::uint8_t* scratch) { scaler_.fill(strip, scratch); });
    return {};
  }

  Layout layout_;
  Driver driver_;
  Artwork artwork_;
  Scaler scaler_;
  blend::Stack stack_;
  blend::Stack added_alpha_;  ///< It makes an alpha plane again, for Blending::add.
  SharedKernel copier_;
  std::map<int, ScaledInput> inputs_;

  // These describe the current frame.
  Frame out_;
  bool is_opaque_ = true;  ///< Every pixel of the output will be opaque.
  bool adds_to_plane_ = false;
  std::vector<blend::Source> parts_;  ///< What one input draws, in order
  std::vector<Rect> drawn_;           ///< Where the inputs so far, and the background, have drawn
};

}  // namespace

PlannedWith<const Scene&> plan(const Layout& out, const Executor& executor) {
  const auto mixer = std::make_shared<Mixer>(unpacked(out), executor);
  if (out.info().is_planewise()) {
    return kernel_from<const Scene&>(
        [=](const Frame& in, const Frame& to, const Scene& scene) { return mixer->run(in, to, scene); });
  }
  const Planned packer = repack::plan_pack(out, executor);
  HIPCV_TRY(packer);
  return kernel_from<const Scene&>([=, pack = *packer, buffer = std::make_shared<FrameBuffer>()](
                                       const Frame& /*in*/, const Frame& to, const Scene& scene) -> Status {
    const Result<Frame> planes = buffer->frame_like(unpacked(out).shape(), executor);
    HIPCV_TRY(planes);
    HIPCV_TRY(mixer->run({}, *planes, scene));
    return pack->run(*planes, to);
  });
}

}  // namespace hipcv::mix
