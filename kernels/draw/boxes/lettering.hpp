// A cache of rendered text, stored as stencils (alpha masks) for one frame layout.
#pragma once

#include <functional>
#include <string>
#include <unordered_map>

#include "kernels/draw/boxes/shape.hpp"

namespace hipcv::boxes {

/// A rendered line of text, as each pixel's coverage from 0 to 255.
struct Bitmap {
  Size size;
  std::vector<std::uint8_t> coverage;
};

struct Typeface {
  std::string name;  ///< Equal names give equal bitmaps
  /// Renders a line of text. The bitmap may be cropped to `room`.
  std::function<Bitmap(const std::string& text, Size room)> render;
};

class Lettering {
 public:
  explicit Lettering(const Layout& layout) : layout_(layout), ink_version_(new_ink_version()) {}

  // ink() holds the opacities of all stencils. Both values go into the Drawing that uses the stencils.
  std::span<const std::uint8_t> ink() const { return ink_; }
  std::uint64_t ink_version() const { return ink_version_; }

  /// Returns the alignment of a stencil's position and size, in pixels, which keeps chroma samples whole.
  Size grain() const;

  /// Starts a frame's text. This may clear the cache, which invalidates earlier stencils.
  void begin(const Typeface& typeface);

  /// Returns the text's stencil, and renders it if it is not cached. Returns null if the cache is full.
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
  std::size_t most_words_ = 0;  ///< The most words in one frame since the cache was last cleared
};

}  // namespace hipcv::boxes
