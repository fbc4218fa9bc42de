// The peers for transcoding: zimg, and FFmpeg's filters.
#pragma once

#include <span>

#include "tests/bench/host/element.hpp"

namespace bench {

/// Resizes I420, with the Lanczos filter or else the bicubic one.
Runner zimg_resize(const Image& in, const Image& out, bool is_lanczos);

/// Each run sends the next of `frames` through a filter graph on one thread, and takes all that comes out.
/// The runner's output is the last picture after it has sent them all in order. It must have 8 bits.
Runner ffmpeg_filters(const std::string& name, const std::string& graph, std::span<const Video> frames);

}  // namespace bench
