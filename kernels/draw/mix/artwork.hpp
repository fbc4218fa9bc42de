// The colours, masks and text that a mix draws with, in the executor's memory.
#pragma once

#include <functional>
#include <map>

#include "common/exec/storage.hpp"
#include "kernels/draw/boxes/lettering.hpp"

namespace hipcv::mix {

/// The part of a rounded rectangle that lies between two distances from its edge.
struct Ring {
  Size size;
  int radius;
  int outer_inset;
  int inner_inset;  ///< With 0, the ring has no hole.
};

/// Each piece is made at its first use, and is kept for as long as every frame uses it.
class Artwork {
 public:
  Artwork(const Layout& layout, const Executor& executor) : layout_(layout), executor_(executor) {}

  /// Returns a frame of one colour, in which all of a plane's rows are the same bytes.
  Result<Frame> solid(Argb color);

  Result<Frame> checker();

  /// These return a byte of coverage for each pixel.
  Result<View> mask(const Ring& ring);
  Result<View> text(const std::shared_ptr<const boxes::Bitmap>& bitmap);

  /// Frees what has not been used since the last call.
  void end_frame();

 private:
  enum class Kind : std::uint8_t { solid, checker, mask, text };
  using Key = std::pair<Kind, std::array<std::int64_t, 5>>;

  struct Piece {
    gpu::Memory memory;
    Frame frame;
    bool is_used = true;
    std::shared_ptr<const boxes::Bitmap> bitmap{};  ///< This keeps the address in the key from being reused.
  };

  /// `draw` fills a frame of this shape on the host. A plane whose stride is 0 has only one row.
  Result<Piece*> find(const Key& key, Frame shape, const std::function<void(const Frame&)>& draw);

  Layout layout_;
  Executor executor_;
  std::map<Key, Piece> pieces_;
};

}  // namespace hipcv::mix
