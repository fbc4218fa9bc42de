// What lies outside a picture.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>

namespace reference {

struct Outside {
  std::string rule = "constant";
  std::uint32_t argb = 0xff000000;
};

/// Walks back into the frame a bounce or a period at a time. -1 is the border colour.
inline int inside(int i, int count, const std::string& rule) {
  if (i >= 0 && i < count) return i;
  if (rule == "constant") return -1;
  if (rule == "replicate" || count == 1) return std::clamp(i, 0, count - 1);
  const int doubled = rule == "reflect" ? 1 : 0;
  i %= rule == "wrap" ? count : 2 * (count - 1 + doubled);
  while (i < 0 || i >= count) {
    i = rule == "wrap" ? i + count : i < 0 ? -i - doubled : 2 * (count - 1) + doubled - i;
  }
  return i;
}

}  // namespace reference
