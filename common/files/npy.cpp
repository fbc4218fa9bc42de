#include "common/files/npy.hpp"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cstdint>
#include <new>
#include <optional>
#include <span>
#include <string_view>

#include "common/files/input_file.hpp"
#include "common/image/frame.hpp"

namespace hipcv::remap {
namespace {

constexpr std::string_view kNpyMagic = "\x93NUMPY";
constexpr std::size_t kMaxHeaderBytes = 65535;
constexpr std::uintmax_t kMaxDataBytes = std::uintmax_t{1} << 31;

struct NpyHeader {
  std::string type;  ///< Such as "<f4"; empty for a structured array
  bool fortran_order = false;
  std::vector<std::uint64_t> shape;
};

/// Reads `count` bytes, or fewer if the file ends.
std::string next_bytes(std::istream& stream, std::size_t count) {
  std::string bytes(count, '\0');
  stream.read(bytes.data(), std::ssize(bytes));
  bytes.resize(stream.gcount());
  return bytes;
}

/// Reads the header: the text of a Python dictionary that describes the array.
Result<std::string> header_text(std::istream& stream) {
  const std::string start = next_bytes(stream, kNpyMagic.size() + 2);
  if (start.starts_with("PK")) {
    return fail("the file is an .npz archive; save the one array with np.save, not np.savez");
  }
  if (!kNpyMagic.starts_with(start.substr(0, kNpyMagic.size()))) {
    return fail("the file is not in numpy's .npy format; save the map with np.save");
  }
  const Error cut_short = fail("the file is cut short inside its header");
  if (!stream) return cut_short;
  const int major = static_cast<unsigned char>(start[kNpyMagic.size()]);
  if (major < 1 || major > 3) {
    return fail("the file is in version ", major, " of the .npy format, and only versions 1 to 3 are known");
  }
  std::size_t length = 0;
  for (int shift = 0; const char byte : next_bytes(stream, major == 1 ? 2 : 4)) {
    length |= std::size_t{static_cast<unsigned char>(byte)} << shift;
    shift += 8;
  }
  if (length > kMaxHeaderBytes) {
    return fail("the file's header has ", length, " bytes, far more than a map's");
  }
  std::string text = next_bytes(stream, length);
  if (!stream) return cut_short;
  return text;
}

/// Removes `prefix` from the front of `text`, if it is there.
bool consume(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

std::optional<NpyHeader> parse_header(std::string text) {
  std::erase(text, ' ');
  std::ranges::replace(text, '"', '\'');
  const auto after = [&](std::string_view key) {
    const std::size_t at = text.find(key);
    return at == std::string::npos ? std::string_view{} : std::string_view(text).substr(at + key.size());
  };

  NpyHeader header;
  std::string_view type = after("'descr':");
  if (consume(type, "'")) {
    header.type = type.substr(0, type.find('\''));
    const auto is_visible = [](char c) { return c > ' ' && c <= '~'; };
    if (header.type.size() < 2 || header.type.size() > 16 || !std::ranges::all_of(header.type, is_visible)) {
      return std::nullopt;
    }
  } else if (!type.starts_with('[')) {
    return std::nullopt;
  }

  const std::string_view order = after("'fortran_order':");
  header.fortran_order = order.starts_with("True");
  if (!header.fortran_order && !order.starts_with("False")) return std::nullopt;

  constexpr std::size_t kMostAxes = 64;
  std::string_view shape = after("'shape':(");
  while (!shape.starts_with(')')) {
    const auto [end, error] =
        std::from_chars(shape.data(), shape.data() + shape.size(), header.shape.emplace_back());
    if (error != std::errc{} || header.shape.size() > kMostAxes) return std::nullopt;
    shape.remove_prefix(end - shape.data());
    consume(shape, "L");  // Python 2's long integers
    consume(shape, ",");
  }
  return header;
}

Result<NpyHeader> read_header(std::istream& stream) {
  const Result<std::string> text = header_text(stream);
  HIPCV_TRY(text);
  if (const std::optional<NpyHeader> header = parse_header(*text)) return *header;
  return fail("the file's header is damaged: it does not give the array's type, order and shape");
}

/// Returns numpy's usual name for a type code: "float64" for "<f8".
std::string dtype_name(const std::string& type) {
  if (type.empty()) return "records";
  std::uint8_t bytes = 0;
  std::from_chars(type.data() + 2, type.data() + type.size(), bytes);
  const std::string bits = std::to_string(8 * bytes);
  switch (type[1]) {
    case 'f': return "float" + bits;
    case 'i': return "int" + bits;
    case 'u': return "uint" + bits;
    case 'c': return "complex" + bits;
    case 'b': return "bool";
    case 'O': return "Python objects";
    default: return "type '" + type + "'";
  }
}

std::string shape_hint(const std::vector<std::uint64_t>& shape) {
  if (shape.size() == 2) return "; join the x and y maps with np.dstack((map_x, map_y))";
  if (shape.size() == 3 && shape[0] == 2) {
    return "; join the x and y maps with np.dstack, not np.stack or np.array";
  }
  if (shape.size() == 4 && shape[0] == 1 && shape[3] == 2) return "; drop the first axis with [0]";
  return "";
}

Result<Size> map_size(const NpyHeader& header) {
  if (header.type != "<f4" && header.type != ">f4") {
    // Casting OpenCV's fixed-point map would silently lose the fractions, which are in a second array.
    const bool may_be_fixed_point = header.type.ends_with("i2");
    return fail("the array holds ", dtype_name(header.type), ", but a map must be float32; ",
                may_be_fixed_point ? "ask OpenCV for CV_32FC2 rather than CV_16SC2, or " : "",
                "convert it with astype('float32')");
  }
  const std::vector<std::uint64_t>& shape = header.shape;
  std::string sides;
  for (const std::uint64_t side : shape) sides += (sides.empty() ? "" : ", ") + std::to_string(side);
  if (shape.size() != 3 || shape[2] != 2) {
    return fail("the array has shape (", sides, "), but a map must be (height, width, 2)", shape_hint(shape));
  }
  if (std::min(shape[0], shape[1]) == 0 || std::max(shape[0], shape[1]) > kMaxFrameSide) {
    return fail("the array has shape (", sides, "), but a map's height and width must be from 1 to ",
                kMaxFrameSide);
  }
  return Size{static_cast<int>(shape[1]), static_cast<int>(shape[0])};
}

void read_floats(std::istream& stream, std::endian order, std::span<float> values) {
  const std::span bytes(reinterpret_cast<char*>(values.data()), values.size_bytes());
  stream.read(bytes.data(), std::ssize(bytes));
  if (order == std::endian::native) return;
  for (std::size_t i = 0; i < bytes.size(); i += sizeof(float)) {
    std::ranges::reverse(bytes.subspan(i, sizeof(float)));
  }
}

/// Reads a map in Fortran order: all the columns of x, and then all those of y. Transposing several columns
/// at a time fills whole cache lines of the map.
void read_columns(std::istream& stream, std::endian order, FloatMap& map) {
  constexpr std::size_t kColumns = 16;
  const std::size_t width = map.size.width;
  const std::size_t height = map.size.height;
  std::vector<float> columns;
  for (std::size_t axis = 0; axis < 2; ++axis) {
    for (std::size_t left = 0; left < width; left += kColumns) {
      const std::size_t count = std::min(kColumns, width - left);
      columns.resize(count * height);
      read_floats(stream, order, columns);
      for (std::size_t y = 0; y < height; ++y) {
        for (std::size_t x = 0; x < count; ++x) {
          map.xy[(y * width + left + x) * 2 + axis] = columns[x * height + y];
        }
      }
    }
  }
}

}  // namespace

Result<Size> read_npy_size(const std::string& path) {
  Result<InputFile> file = open_input(path);
  HIPCV_TRY(file);
  const Result<NpyHeader> header = read_header(file->stream);
  HIPCV_TRY(header);
  return map_size(*header);
}

Result<FloatMap> read_npy(const std::string& path) try {
  Result<InputFile> file = open_input(path);
  HIPCV_TRY(file);
  const Result<NpyHeader> header = read_header(file->stream);
  HIPCV_TRY(header);
  const Result<Size> size = map_size(*header);
  HIPCV_TRY(size);

  const std::size_t count = std::size_t{2} * size->width * size->height;
  const std::uintmax_t present = file->size - static_cast<std::uintmax_t>(file->stream.tellg());
  if (present > kMaxDataBytes) {
    return fail("the file has ", file->size, " bytes, and a map may have at most 2 GiB");
  }
  if (present < count * sizeof(float)) {
    return fail("the file is cut short: a ", size->width, "x", size->height, " map needs ",
                count * sizeof(float), " bytes of data, and it has ", present);
  }

  FloatMap map{*size, std::vector<float>(count)};
  const std::endian order = header->type[0] == '<' ? std::endian::little : std::endian::big;
  if (header->fortran_order) {
    read_columns(file->stream, order, map);
  } else {
    read_floats(file->stream, order, map.xy);
  }
  if (!file->stream) return fail("the file cannot be read to its end");
  return map;
} catch (const std::bad_alloc&) {
  return fail("there is not enough memory for the map");
}

}  // namespace hipcv::remap
