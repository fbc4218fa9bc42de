// What the host's and the GPU's drawing rows draw.
#pragma once

#include <cmath>

#include "kernels/draw/boxes/boxes.hpp"
#include "kernels/draw/redact/redact.hpp"
#include "kernels/draw/redact/silhouette.hpp"

namespace bench {

/// A head and shoulders with a soft edge, in 256×256 samples over the whole frame.
inline hipcv::Mask portrait_mask(hipcv::Size frame) {
  constexpr int kSide = 256;
  hipcv::Mask mask{{kSide, kSide}, {}, {0, 0, 1.0 * frame.width, 1.0 * frame.height}};
  for (int y = 0; y < kSide; ++y) {
    for (int x = 0; x < kSide; ++x) {
      const double head = std::hypot((x - 128) / 32.0, (y - 100) / 70.0);
      const double shoulders = std::hypot((x - 128) / 80.0, (y - 256) / 95.0);
      mask.coverage.push_back(
          static_cast<std::uint8_t>(std::clamp((1 - std::min(head, shoulders)) * 2500, 0.0, 255.0)));
    }
  }
  return mask;
}

/// White strokes 200 pixels long and 3 wide, at all angles, between pixel centres.
inline hipcv::boxes::Scene spread_strokes(int count, hipcv::Size frame) {
  hipcv::boxes::Scene scene;
  for (int i = 0; i < count; ++i) {
    const hipcv::Point from{210.5 + 363 * i % (frame.width - 420), 210.5 + 197 * i % (frame.height - 420)};
    const hipcv::Point to{from.x + std::round(200 * std::cos(i)), from.y + std::round(200 * std::sin(i))};
    scene.strokes.push_back({from, to, 3, {0xffffffff}});
  }
  return scene;
}

/// Returns the work that blurs all but a mask, or else the mask and a margin.
inline hipcv::redact::Work blur_by_mask(const hipcv::Mask& mask, bool invert, const hipcv::Layout& layout) {
  namespace redact = hipcv::redact;
  const redact::Params params{.method = redact::Method::blur, .shape = redact::Shape::mask, .invert = invert};
  const redact::Silhouette silhouette =
      (invert ? redact::exact_silhouette(mask, layout.size())
              : redact::grown_silhouette(mask, params.margin, layout.size()))
          .value_or(redact::Silhouette());
  return work_for(params, {&silhouette.box, 1}, layout, {{&silhouette.weights, 1}}).value_or(redact::Work());
}

}  // namespace bench
