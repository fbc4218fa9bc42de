// Filters, a sample at a time. Sizes are in luma pixels, and nothing is rounded unless the formula says so.
#pragma once

#include "tests/reference/planewise.hpp"

namespace reference {

using Matrix = std::vector<std::vector<double>>;

// For one sheet.
Channel box_mean(const Sheet& sheet, int size);
Channel gaussian_mean(const Sheet& sheet, int size, double sigma);
Channel median(const Sheet& sheet, int size);
Channel correlate(const Sheet& sheet, const Matrix& kernel);

/// `operation` and `shape` are the element's words. A difference is counted from 0.
Channel morphology(const Sheet& sheet, const std::string& operation, const std::string& shape, int size,
                   int iterations);

/// `method` and `direction` are the element's words.
Channel edges(const Sheet& sheet, const std::string& method, const std::string& direction, int size);

/// RPP's tables.
Matrix emboss_kernel(int size);

/// The channels that share a plane share their weights.
Picture bilateral(const Video& video, const Picture& picture, const Outside& outside, int diameter,
                  double sigma_color, double sigma_space);

}  // namespace reference
