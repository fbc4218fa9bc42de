// gst-launch-1.0 videotestsrc ! hipcvcrop x=60 y=10 width=160 height=120 ! fakesink
#include "gst/base/filter.hpp"
#include "kernels/geometry/window/window.hpp"

namespace hipcv::gst {
namespace {

struct Crop final : Operator {
  static constexpr About kAbout{"hipcvcrop", "GstHipCvCrop", "Crop", "Filter/Effect/Video",
                                "Cuts out a window, which can move while playing; boxes follow"};

  int x = 0;
  int y = 0;
  int width = 0;
  int height = 0;
  bool center = false;

  static Properties properties() {
    return {number("x", &Crop::x, 0, kMaxFrameSide,
                   "The window's left edge. With a width, it is held inside the frame"),
            number("y", &Crop::y, 0, kMaxFrameSide,
                   "The window's top edge. With a height, it is held inside the frame"),
            number("width", &Crop::width, 0, kMaxFrameSide, "The window's width (0: to the right edge)"),
            number("height", &Crop::height, 0, kMaxFrameSide, "The window's height (0: to the bottom edge)"),
            flag("center", &Crop::center, "Put the window in the middle, whatever x and y are")};
  }

  /// Returns the window's start and length on one axis. A window larger than the frame is centred on it.
  std::pair<int, int> span(int start, int length, int frame) const {
    if (length == 0) return center || start >= frame ? std::pair{0, frame} : std::pair{start, frame - start};
    if (length > frame) return {(frame - length) / 4 * 2, length};  // An even start leaves chroma as it is
    return {center ? frame / 2 - length / 2 : std::min(start, frame - length), length};
  }

  Rect area(Size in) const {
    const auto [left, across] = span(x, width, in.width);
    const auto [top, down] = span(y, height, in.height);
    return {left, top, across, down};
  }

  window::Params origin(Size in) const { return {{}, area(in).x, area(in).y}; }

  Status check_size(Size in) const {
    const auto refuse = [&](const char* name, int value, const char* problem) {
      return fail(name, "=", value, problem, " the ", in.width, "x", in.height, " frame. Lower ", name,
                  ", or put hipcvresize with a fixed size before this element");
    };
    if (width > in.width) return refuse("width", width, " is wider than");
    if (height > in.height) return refuse("height", height, " is higher than");
    if (!center && width == 0 && x >= in.width) return refuse("x", x, " leaves nothing of");
    if (!center && height == 0 && y >= in.height) return refuse("y", y, " leaves nothing of");
    return {};
  }

  Output describe_output(const Layout& in, const Layout* /*out*/) const override {
    const Rect kept = area(in.size());
    return {.formats = window::kFormats,
            .caps = {.sizing = (x | y | width | height) == 0 ? Sizing::kept : Sizing::set},
            .added_width = width == 0 ? std::optional(center ? 0 : -x) : std::nullopt,
            .added_height = height == 0 ? std::optional(center ? 0 : -y) : std::nullopt,
            .size = Size{kept.width, kept.height},
            .size_check = check_size(in.size()),
            .is_identity = kept == in.bounds(),
            .geometry = window::geometry(origin(in.size()), in)};
  }

  PlannedProcessor plan(const Layout& in, const Layout& out, const Executor& executor) const override {
    return make_processor(window::plan(origin(in.size()), in, out, executor));
  }
};

const Registration kCropElement(register_element<Crop>);

}  // namespace
}  // namespace hipcv::gst
