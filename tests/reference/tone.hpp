// Tone and colour, a sample or a pixel at a time.
#pragma once

#include <array>

#include "tests/reference/planewise.hpp"

namespace reference {

using Rgb = std::array<double, 3>;  ///< From 0 to 1
using Grade = std::function<Rgb(const Rgb&)>;

/// Each pixel takes the chroma that it shares, and chroma becomes the mean of its pixels'. The result is held
/// to the stream's range. `grade` does any clipping of RGB itself. Not for interlaced video.
Picture graded(const Video& video, const Picture& picture, const Grade& grade);

/// videobalance's formula, for a stream with these luma weights.
Rgb balanced(const Video& video, const Rgb& color, double brightness, double contrast, double saturation,
             double hue);

/// Nodes at evenly spaced inputs from 0 to 1: curves; or a lattice, red fastest, in tetrahedra.
Rgb along_curves(const std::vector<Rgb>& nodes, const Rgb& color);
Rgb in_lattice(const std::vector<Rgb>& nodes, const Rgb& color);

/// These take whole values from 0 to `most`.
Channel equalized(const Channel& channel, int most);
Channel clahe(const Channel& channel, int most, int tiles, double clip_limit);
int otsu_level(const Channel& channel, int most);

/// `type` is the element's word. Black is 0.
double thresholded(const std::string& type, double value, double level, double bright);

}  // namespace reference
