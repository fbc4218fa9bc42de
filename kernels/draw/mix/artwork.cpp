#include "kernels/draw/mix/artwork.hpp"

#include <bit>
#include <cmath>
#include <cstring>

namespace hipcv::mix {
namespace {

constexpr int kCheckerSide = 8;
constexpr std::array<Argb, 2> kCheckerColors{{{0xff505050}, {0xffa0a0a0}}};

Frame bytes_of_size(Size size) {
  return {View{nullptr, size.height, size.width, 1, SampleType::u8, size.width}};
}

/// Returns how much of a pixel lies at least `inset` inside a rounded rectangle. (x, y) is the pixel's place,
/// counted from the nearest corner.
double coverage_at(int x, int y, int radius, int inset) {
  if (x < inset || y < inset) return 0;
  if (x >= radius || y >= radius) return 1;
  const double across = radius - x - 0.5;
  const double down = radius - y - 0.5;
  return std::clamp(radius - inset + 0.5 - std::sqrt(across * across + down * down), 0.0, 1.0);
}

void draw_ring(const Ring& ring, const View& mask) {
  for (int y = 0; 2 * y < mask.height; ++y) {
    std::uint8_t* row = mask.row(y);
    for (int x = 0; 2 * x < mask.width; ++x) {
      const double hole = ring.inner_inset != 0 ? coverage_at(x, y, ring.radius, ring.inner_inset) : 0;
      const double coverage = coverage_at(x, y, ring.radius, ring.outer_inset) - hole;
      row[x] = row[mask.width - 1 - x] = static_cast<std::uint8_t>(std::lrint(255 * coverage));
    }
    std::memmove(mask.row(mask.height - 1 - y), row, mask.width);
  }
}

}  // namespace

Result<Artwork::Piece*> Artwork::find(const Key& key, Frame shape,
                                      const std::function<void(const Frame&)>& draw) {
  if (const auto known = pieces_.find(key); known != pieces_.end()) {
    known->second.is_used = true;
    return &known->second;
  }
  std::array<std::size_t, kMaxPlanes + 1> offsets{};
  for (int p = 0; p < kMaxPlanes; ++p) {
    const std::size_t rows = shape[p].row_stride != 0 ? shape[p].height : 1;
    offsets[p + 1] = round_up<std::size_t>(offsets[p] + rows * shape[p].row_bytes(), 16);
  }
  const auto at = [&](std::uint8_t* start) {
    for (int p = 0; p < kMaxPlanes && shape[p].height != 0; ++p) shape[p].data = start + offsets[p];
    return shape;
  };

  // A GPU's stream reuses a freed block for a piece of the same size, so text that changes allocates nothing.
  const std::size_t bytes = offsets.back();
  Result<gpu::Memory> memory =
      allocate(executor_.stream != nullptr ? std::bit_ceil(bytes) : bytes, executor_);
  HIPCV_TRY(memory);
  if (executor_.stream != nullptr) {
    std::vector<std::uint8_t> on_host(bytes);
    draw(at(on_host.data()));
    HIPCV_TRY(executor_.stream->upload(memory->get(), on_host.data(), bytes));
  } else {
    draw(at(memory->get()));
  }
  const Frame frame = at(memory->get());
  return &pieces_.emplace(key, Piece{std::move(*memory), frame}).first->second;
}

Result<Frame> Artwork::solid(Argb color) {
  Frame shape = layout_.shape();
  for (View& plane : shape) plane.row_stride = 0;
  const Result<Piece*> piece = find({Kind::solid, {color.value}}, shape, [&](const Frame& frame) {
    for (int p = 0; p < layout_.info().planes(); ++p) {
      const std::uint32_t pixel = plane_pixel(color, layout_, p);
      for (int x = 0; x < frame[p].width; ++x) {
        std::memcpy(frame[p].pixel(x, 0), &pixel, frame[p].pixel_bytes());
      }
    }
  });
  HIPCV_TRY(piece);
  return (*piece)->frame;
}

Result<Frame> Artwork::checker() {
  const Result<Piece*> piece = find({Kind::checker, {}}, layout_.shape(), [&](const Frame& frame) {
    for (int p = 0; p < layout_.info().planes(); ++p) {
      const View& plane = frame[p];
      const std::array pixels{plane_pixel(kCheckerColors[0], layout_, p),
                              plane_pixel(kCheckerColors[1], layout_, p)};
      for (int y = 0; y < plane.height; ++y) {
        for (int x = 0; x < plane.width; ++x) {
          std::memcpy(plane.pixel(x, y), &pixels[(x / kCheckerSide + y / kCheckerSide) % 2],
                      plane.pixel_bytes());
        }
      }
    }
  });
  HIPCV_TRY(piece);
  return (*piece)->frame;
}

Result<View> Artwork::mask(const Ring& ring) {
  const Key key{Kind::mask,
                {ring.size.width, ring.size.height, ring.radius, ring.outer_inset, ring.inner_inset}};
  const Result<Piece*> piece =
      find(key, bytes_of_size(ring.size), [&](const Frame& frame) { draw_ring(ring, frame[0]); });
  HIPCV_TRY(piece);
  return (*piece)->frame[0];
}

Result<View> Artwork::text(const std::shared_ptr<const boxes::Bitmap>& bitmap) {
  const Result<Piece*> piece =
      find({Kind::text, {reinterpret_cast<std::intptr_t>(bitmap.get())}}, bytes_of_size(bitmap->size),
           [&](const Frame& frame) { std::ranges::copy(bitmap->coverage, frame[0].data); });
  HIPCV_TRY(piece);
  (*piece)->bitmap = bitmap;
  return (*piece)->frame[0];
}

void Artwork::end_frame() {
  std::erase_if(pieces_, [](const auto& entry) { return !entry.second.is_used; });
  for (auto& [key, piece] : pieces_) piece.is_used = false;
}

}  // namespace hipcv::mix
