// Deinterlacing, one sample at a time.
#pragma once

#include <map>

#include "tests/reference/picture.hpp"

namespace reference {

/// Maps a field's time, from -2 to 2, to a picture of the full height. Only that field's rows of it are read.
using FieldPictures = std::map<int, Picture>;

/// Completes field 0 by "adaptive", "bob" or "blend". The result is clipped, but not rounded.
Picture deinterlaced(const Video& video, std::string method, const FieldPictures& fields, bool is_bottom);

}  // namespace reference
