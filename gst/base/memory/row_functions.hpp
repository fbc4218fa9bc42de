// Reads and writes any format on the host, with GStreamer's own functions for packing and unpacking a row.
#pragma once

#include "common/exec/driver.hpp"
#include "gst/base/caps/caps.hpp"

namespace hipcv::gst {

/// Fails unless every row that the row functions will touch lies within the buffer.
Status check_rows(GstBuffer* buffer, const CapsInfo& info);

/// Fills `to`, which has the layout in `info`.
Status unpack_rows(GstBuffer* from, const CapsInfo& info, const Frame& to, const Driver& driver);

using Palette = std::array<std::uint32_t, 256>;

/// The format must have a palette.
Result<Palette> palette_of(GstBuffer* buffer, const GstVideoInfo& video);

/// Fills a buffer from a frame that has the layout in `info`. A format with a palette gets the nearest
/// colours in `palette` or, if that is null, in GStreamer's standard one.
Status pack_rows(const Frame& from, GstBuffer* to, const CapsInfo& info, const Palette* palette,
                 const Driver& driver);

}  // namespace hipcv::gst
