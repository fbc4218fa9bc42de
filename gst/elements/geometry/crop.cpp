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

  /// Its start and length along one axis. A window that the frame cannot fill has the frame in its middle.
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

  FormatList formats() const override { return window::kFormats; }
  CapsRule caps_rule() const override {
    return {.sizing = (x | y | width | height) == 0 ? Sizing::kept : Sizing::set};
  }
  Size output_size(Size in, double /*pixel_aspect*/) const override {
    return {area(in).width, area(in).height};
  }

  Size input_size(Size out) const override {
    return {width != 0 ? 0 : out.width + (center ? 0 : x), height != 0 ? 0 : out.height + (center ? 0 : y)};
  }

  Status check_fit(Size in) const override {
    const auto misfit = [&](const char* name, int value, const char* fault) {
      return fail(name, "=", value, fault, " the ", in.width, "x", in.height, " frame. Lower ", name,
                  ", or put hipcvresize with a fixed size before this element");
    };
    if (width > in.width) return misfit("width", width, " is wider than");
    if (height > in.height) return misfit("height", height, " is higher than");
    if (!center && width == 0 && x >= in.width) return misfit("x", x, " leaves nothing of");
    if (!center && height == 0 && y >= in.height) return misfit("y", y, " leaves nothing of");
    return {};
  }

  bool is_identity(const Layout& in, const Layout& /*out*/) const override {
    return area(in.size()) == in.bounds();
  }

  std::optional<Matrix3> geometry(const Layout& in, const Layout& /*out*/) const override {
    return window::geometry(origin(in.size()), in);
  }

  Planned plan(const Layout& in, const Layout& out, const Executor& executor) const override {
    return window::plan(origin(in.size()), in, out, executor);
  }
};

const Registration kCropElement(register_element<Crop>);

}  // namespace
}  // namespace hipcv::gst
