// gst-launch-1.0 videotestsrc ! hipcvwarp corners="<60,0, 260,0, 319,239, 0,239>" ! fakesink
#include <algorithm>
#include <cmath>

#include "gst/base/filter.hpp"
#include "gst/elements/border_properties.hpp"

namespace hipcv::gst {
namespace {

struct Warp final : Operator, warp::Params {
  static constexpr About kAbout{
      "hipcvwarp", "GstHipCvWarp", "Warp", "Filter/Effect/Video",
      "Applies an affine or perspective transform, given as a matrix or as four corner points"};

  std::vector<double> matrix;
  bool inverse = false;
  std::vector<double> corners;

  static Properties properties() {
    return Properties{
               numbers("matrix", &Warp::matrix,
                       "The transform from input to output pixels, row by row: 6 numbers as for OpenCV's "
                       "warpAffine, or 9 as for warpPerspective"),
               flag("inverse", &Warp::inverse, "Take matrix as the transform from output to input pixels"),
               numbers(
                   "corners", &Warp::corners,
                   "Instead of a matrix: the four input points that become the output's corner pixels, as "
                   "<x,y, x,y, x,y, x,y>, clockwise from the top left. They must form a convex shape")} +
           sampling_properties();
  }

  Result<Matrix3> to_source(Size out) const {
    if (!corners.empty()) {
      const auto corner = [&](std::size_t i) { return Point{corners[2 * i], corners[2 * i + 1]}; };
      if (const std::optional map = warp::to_corners(out, {corner(0), corner(1), corner(2), corner(3)})) {
        return *map;
      }
      return fail("corners do not make a convex shape; give them in order, clockwise from the top left");
    }
    Matrix3 given;
    std::ranges::copy(matrix, given.m.begin());
    const std::optional<Matrix3> undone = given.inverse();
    if (!undone || !undone->inverse()) {
      return fail("matrix is singular: it flattens the picture to a line or a point");
    }
    return inverse ? given : *undone;
  }

  Status check() const override {
    if (!matrix.empty() && !corners.empty()) {
      return fail("matrix and corners are both set; use one, and set the other to <>");
    }
    if (!matrix.empty() && matrix.size() != 6 && matrix.size() != 9) {
      return fail("matrix has ", matrix.size(), " numbers, but needs 6 (affine) or 9 (perspective)");
    }
    if (!corners.empty() && corners.size() != 8) {
      return fail("corners has ", corners.size(), " numbers, but needs 8");
    }
    if (!std::ranges::all_of(matrix.empty() ? corners : matrix,
                             [](double number) { return std::isfinite(number); })) {
      return fail(matrix.empty() ? "corners" : "matrix", " holds something that is not a finite number");
    }
    HIPCV_TRY(to_source({}));
    return {};
  }

  Output describe_output(const Layout& in, const Layout* out) const override {
    Output output{.formats = warp::kFormats,
                  .caps = {.sizing = Sizing::suggested, .only_progressive = true},
                  .border = border};
    if (out == nullptr) return output;
    if (const Result<Matrix3> map = to_source(out->size())) output.geometry = warp::geometry(*map);
    output.is_identity = in.size() == out->size() && output.geometry == Matrix3{};
    return output;
  }

  PlannedProcessor plan(const Layout& in, const Layout& out, const Executor& executor) const override {
    const Result<Matrix3> map = to_source(out.size());
    HIPCV_TRY(map);
    return make_processor(warp::plan(*this, *map, in, out, executor));
  }
};

const Registration kWarpElement(register_element<Warp>);

}  // namespace
}  // namespace hipcv::gst
