// gst-launch-1.0 videotestsrc ! hipcvcrop x=60 y=10 width=160 height=120 ! fakesink
#include <tuple>

#include "gst/base/filter.hpp"
#include "kernels/geometry/window/window.hpp"

namespace hipcv::gst {
namespace {

/// The two margins along one axis. Those that are -1 take what the size downstream leaves over.
struct CropMargins {
  const char* first_name;
  const char* second_name;
  const char* side_name;
  int first;
  int second;

  bool is_open() const { return first < 0 || second < 0; }
  int stated() const { return std::max(first, 0) + std::max(second, 0); }

  /// Returns the start and length that remain of `frame`. `chosen` is the output's length, or 0 if unknown.
  std::pair<int, int> window(int frame, int chosen) const {
    if (!is_open() || chosen == 0) {
      return stated() < frame ? std::pair{std::max(first, 0), frame - stated()} : std::pair{0, frame};
    }
    if (first >= 0) return {first, chosen};
    return {std::max(second >= 0 ? frame - chosen - second : (frame - chosen) / 2, 0), chosen};
  }

  Status check(Size in, int frame, int chosen) const {
    const auto refuse = [&](const std::string& remainder, const std::string& advice) {
      return fail(first_name, "=", first, " and ", second_name, "=", second, " leave ", remainder, " of the ",
                  in.width, "x", in.height, " frame", advice,
                  ", or put hipcvresize with a fixed size before this element");
    };
    if (stated() > 0 && stated() >= frame) return refuse("nothing", ". Lower them");
    if (!is_open() || chosen <= frame - stated()) return {};
    return refuse(fail("a ", side_name, " of at most ", frame - stated()).message,
                  fail(", but downstream wants ", chosen, ". Ask for less").message);
  }
};

struct Crop final : Operator {
  static constexpr About kAbout{
      "hipcvcrop", "GstHipCvCrop", "Crop", "Filter/Effect/Video",
      "Crops video, either to a window that can move while playing or by margins as videocrop does"};

  int x = 0;
  int y = 0;
  int width = 0;
  int height = 0;
  bool center = false;
  int left = 0;
  int right = 0;
  int top = 0;
  int bottom = 0;

  static Properties properties() {
    return {
        number("x", &Crop::x, 0, kMaxFrameSide,
               "Left edge of the window, in pixels. If width is set, the window is kept inside the frame"),
        number("y", &Crop::y, 0, kMaxFrameSide,
               "Top edge of the window, in pixels. If height is set, the window is kept inside the frame"),
        number("width", &Crop::width, 0, kMaxFrameSide,
               "Width of the window, in pixels (0 = up to the frame's right edge)"),
        number("height", &Crop::height, 0, kMaxFrameSide,
               "Height of the window, in pixels (0 = down to the frame's bottom edge)"),
        flag("center", &Crop::center, "Centre the window, and ignore x and y"),
        number("left", &Crop::left, -1, kMaxFrameSide,
               "Pixels to remove on the left, instead of setting a window (-1 = as many as the width "
               "downstream needs)"),
        number("right", &Crop::right, -1, kMaxFrameSide,
               "Pixels to remove on the right, instead of setting a window (-1 = as many as the width "
               "downstream needs)"),
        number("top", &Crop::top, -1, kMaxFrameSide,
               "Pixels to remove at the top, instead of setting a window (-1 = as many as the height "
               "downstream needs)"),
        number("bottom", &Crop::bottom, -1, kMaxFrameSide,
               "Pixels to remove at the bottom, instead of setting a window (-1 = as many as the height "
               "downstream needs)")};
  }

  bool has_margins() const { return (left | right | top | bottom) != 0; }
  CropMargins across() const { return {"left", "right", "width", left, right}; }
  CropMargins down() const { return {"top", "bottom", "height", top, bottom}; }

  Status check() const override {
    const auto first_set = [](std::initializer_list<std::pair<const char*, int>> settings) -> const char* {
      for (const auto& [name, value] : settings) {
        if (value != 0) return name;
      }
      return nullptr;
    };
    const char* margin = first_set({{"left", left}, {"right", right}, {"top", top}, {"bottom", bottom}});
    const char* other =
        first_set({{"x", x}, {"y", y}, {"width", width}, {"height", height}, {"center", center ? 1 : 0}});
    if (margin == nullptr || other == nullptr) return {};
    return fail(margin, " and ", other, " are both set. Use either the margins (left, right, top, bottom) ",
                "or a window (x, y, width, height, center)");
  }

  /// Returns the window's start and length on one axis. A window larger than the frame is centred on it.
  std::pair<int, int> span(int start, int length, int frame) const {
    if (length == 0) return center || start >= frame ? std::pair{0, frame} : std::pair{start, frame - start};
    if (length > frame) return {(frame - length) / 4 * 2, length};  // An even start leaves chroma as it is
    return {center ? frame / 2 - length / 2 : std::min(start, frame - length), length};
  }

  /// `out` is the output's size, or empty if that is not yet known.
  Rect area(Size in, Size out) const {
    const auto columns = has_margins() ? across().window(in.width, out.width) : std::pair{x, width};
    const auto rows = has_margins() ? down().window(in.height, out.height) : std::pair{y, height};
    Rect kept;
    std::tie(kept.x, kept.width) = span(columns.first, columns.second, in.width);
    std::tie(kept.y, kept.height) = span(rows.first, rows.second, in.height);
    return kept;
  }

  window::Params origin(Size in, Size out) const { return {{}, area(in, out).x, area(in, out).y}; }

  Status check_size(Size in, Size out) const {
    HIPCV_TRY(across().check(in, in.width, out.width));
    HIPCV_TRY(down().check(in, in.height, out.height));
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

  Output describe_output(const Layout& in, const Layout* out) const override {
    const Size chosen = out != nullptr ? out->size() : Size{};
    const Rect kept = area(in.size(), chosen);
    const bool cuts = has_margins() || (x | y | width | height) != 0;
    return {.formats = window::kFormats,
            .caps = {.sizing = cuts ? Sizing::set : Sizing::kept,
                     .open_width = across().is_open(),
                     .open_height = down().is_open()},
            .added_width = width == 0 ? std::optional(center ? 0 : -x - across().stated()) : std::nullopt,
            .added_height = height == 0 ? std::optional(center ? 0 : -y - down().stated()) : std::nullopt,
            .size = Size{kept.width, kept.height},
            .size_check = check_size(in.size(), chosen),
            .is_identity = kept == in.bounds(),
            .geometry = window::geometry(origin(in.size(), chosen), in)};
  }

  PlannedProcessor plan(const Layout& in, const Layout& out, const Executor& executor) const override {
    return make_processor(window::plan(origin(in.size(), out.size()), in, out, executor));
  }
};

const Registration kCropElement(register_element<Crop>);

}  // namespace
}  // namespace hipcv::gst
