// A mask's samples as a region file holds them: run-length coded with TIFF's PackBits, and then in base64.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "common/result.hpp"

namespace hipcv::regions {

std::string encode_mask(std::span<const std::uint8_t> samples);

/// Fails unless the text holds exactly `count` samples. The message follows the field's name.
Result<std::vector<std::uint8_t>> decode_mask(std::string_view text, std::size_t count);

}  // namespace hipcv::regions
