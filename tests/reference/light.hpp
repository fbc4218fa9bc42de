// Conversions of primaries and transfer, as BT.2087, BT.2100, BT.2390 and BT.2408 write them.
#pragma once

#include <array>
#include <string>

namespace reference {

struct Signal {
  std::string primaries = "bt709";  ///< Or bt2020, or p3
  std::string transfer = "bt709";   ///< Or srgb, linear, pq or hlg
  double peak_nits = 1000;
};

/// Returns the output's RGB, from 0 to 1. Without `compresses`, what is too bright is clipped.
std::array<double, 3> relight(const Signal& from, const Signal& to, bool compresses,
                              std::array<double, 3> rgb);

}  // namespace reference
