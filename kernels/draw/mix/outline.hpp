// The rounded corners and the border of one picture. Only the corners need a mask, so the picture is cut into
// parts, along lines that no chroma sample crosses.
#pragma once

#include "kernels/draw/blend/blend.hpp"
#include "kernels/draw/mix/artwork.hpp"
#include "kernels/draw/mix/mix.hpp"

namespace hipcv::mix {

class Outline {
 public:
  /// `layout` is the output's, and must outlive this object.
  Outline(const Input& input, const Layout& layout);

  bool is_rounded() const { return radius_ > 0; }
  bool has_border() const { return border_ > 0; }

  /// Returns a rectangle of the picture from which the corners take nothing.
  Rect solid_part() const;

  /// Appends the parts of a picture with rounded corners. It has no `weights` of its own.
  Status add_picture(const blend::Source& picture, Artwork& artwork, std::vector<blend::Source>& parts) const;

  /// Appends the parts of the border. `paint` covers all that shows of the picture.
  Status add_border(const blend::Source& paint, Artwork& artwork, std::vector<blend::Source>& parts) const;

 private:
  Status add_corners(const blend::Source& source, int outer_inset, int inner_inset, Artwork& artwork,
                     std::vector<blend::Source>& parts) const;

  const Layout& layout_;
  Rect place_;
  int radius_;
  int border_;
  Size mask_size_;  ///< The mask is the picture's shape, less most of the straight stretch of each side.
  Rect middle_;     ///< Its columns and its rows are those that no corner has. It may have none of either.
};

}  // namespace hipcv::mix
