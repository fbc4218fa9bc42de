// Pieces of text, shaped once and kept as stencils for one layout of frame.
#pragma once

#include <functional>
#include <string>
#include <unordered_map>

#include "kernels/draw/boxes/shape.hpp"

namespace hipcv::boxes {

/// A line of text, as the share of each pixel that it covers, to 255.
struct Bitmap {
  Size size;
  std::vector<std::uint8_t> coverage;
};

struct Typeface {
  std::string name;  ///< Equal names give equal bitmaps
  /// It need make no more than `room`.
  std::function<Bitmap(const std::string& text, Size room)> render;
};

class Lettering {
 public:
  explicit Lettering(const Layout& layout) : layout_(layout), ink_version_(new_ink_version()) {}

  // These two are for the Drawing that uses the stencils.
  std::span<const std::uint8_t> ink() const { return ink_; }
  std::uint64_t ink_version() const { return ink_version_; }

  /// Pixels from one corner of a stencil to the next place where it could be.
  Size grain() const;

  /// Call it before each frame's text. Stencils from before may then be gone.
  void begin(const Typeface& typeface);

  /// Null once the frame has too much text.
  const Stencil* stencil_of(const std::string& text, const Typeface& typeface);

 private:
  static std::uint64_t new_ink_version();
  Stencil cut(const Bitmap& bitmap);

  Layout layout_;
  std::vector<std::uint8_t> ink_;
  std::uint64_t ink_version_;
  std::string typeface_;
  std::unordered_map<std::string, Stencil> stencils_;
  std::size_t words_in_frame_ = 0;
  std::size_t most_words_ = 0;  ///< In one frame, since the cache last started afresh
};

}  // namespace hipcv::boxes
