#pragma once

namespace hipcv::gst {

/// How an operator's output caps may differ from its input's. By default they do not.
struct CapsRule {
  bool any_format = false;  ///< With any colorimetry and chroma siting
  bool any_size = false;    ///< With any pixel aspect ratio
  bool prefers_square_pixels = false;
  bool transposes = false;     ///< Swaps the sides, and takes only progressive video
  bool reverses_rows = false;  ///< Which swaps the fields of a frame of even height

  bool operator==(const CapsRule&) const = default;
};

}  // namespace hipcv::gst
