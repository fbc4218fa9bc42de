#pragma once

#include <cstdint>

namespace hipcv::gst {

enum class Sizing : std::uint8_t {
  kept,
  set,        ///< By Operator::output_size()
  at_least,   ///< By Operator::output_size(), or larger to suit the format or downstream
  suggested,  ///< By Operator::output_size(), unless downstream wants another
  scaled,     ///< Downstream chooses, and what it leaves free keeps the picture's shape
};

/// How an operator's output caps may differ from its input's. By default they do not.
struct CapsRule {
  bool any_format = false;  ///< With any colorimetry and chroma siting
  Sizing sizing = Sizing::kept;
  bool prefers_square_pixels = false;
  bool only_progressive = false;
  bool transposes = false;     ///< Swaps the sides, of the frame and of a pixel
  bool reverses_rows = false;  ///< Which swaps the fields of a frame of even height

  bool operator==(const CapsRule&) const = default;
};

}  // namespace hipcv::gst
