// .npy files and the map types.
#include <sys/stat.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <random>

#include "kernels/geometry/remap/map_type.hpp"
#include "tests/support/files.hpp"

namespace hipcv::remap {
namespace {

using Npy = WithFiles;

constexpr float kNan = std::numeric_limits<float>::quiet_NaN();

std::string npy_start(std::string dictionary, int version = 1) {
  const std::size_t length_bytes = version == 1 ? 2 : 4;
  while ((8 + length_bytes + dictionary.size() + 1) % 64 != 0) dictionary += ' ';
  dictionary += '\n';
  std::string bytes = std::string("\x93NUMPY") + static_cast<char>(version) + '\0';
  for (std::size_t i = 0; i < length_bytes; ++i) bytes += static_cast<char>(dictionary.size() >> (8 * i));
  return bytes + dictionary;
}

std::string npy_dictionary(const std::string& type, const std::string& shape, bool fortran = false) {
  return "{'descr': '" + type + "', 'fortran_order': " + (fortran ? "True" : "False") +
         ", 'shape': " + shape + ", }";
}

std::string npy_data(const FloatMap& map, bool big_endian, bool fortran) {
  const std::size_t width = map.size.width;
  const std::size_t height = map.size.height;
  std::string bytes;
  for (std::size_t i = 0; i < map.xy.size(); ++i) {
    const std::size_t at = fortran ? (i % height * width + i / height % width) * 2 + i / height / width : i;
    const auto bits = std::bit_cast<std::uint32_t>(map.xy[at]);
    for (int byte = 0; byte < 4; ++byte) {
      bytes += static_cast<char>(bits >> (8 * (big_endian ? 3 - byte : byte)));
    }
  }
  return bytes;
}

FloatMap random_map(Size size) {
  std::mt19937 random(1);
  FloatMap map{size, std::vector<float>(std::size_t{2} * size.width * size.height)};
  std::ranges::generate(map.xy, [&] { return std::uniform_real_distribution<float>(-1, 1)(random); });
  return map;
}

TEST_F(Npy, ReadsEveryVersionAndOrder) {
  const FloatMap map = random_map({37, 5});
  for (int form = 0; form < 12; ++form) {
    const bool big_endian = (form & 1) != 0;
    const bool fortran = (form & 2) != 0;
    const std::string start =
        npy_start(npy_dictionary(big_endian ? ">f4" : "<f4", "(5, 37, 2)", fortran), 1 + form / 4);
    const Result<FloatMap> read = read_npy(file_of(start + npy_data(map, big_endian, fortran)));
    ASSERT_TRUE(read) << read.error().message;
    EXPECT_EQ(read->size, map.size) << form;
    EXPECT_EQ(read->xy, map.xy) << form;
  }
}

TEST_F(Npy, TakesNansAndOtherWritersHeaders) {
  const Result<FloatMap> read =
      read_npy(file_of(npy_start(R"({"shape":(1L,1L,2L),"fortran_order":False,"descr":"<f4"})") +
                       npy_data({{1, 1}, {kNan, 3}}, false, false)));
  ASSERT_TRUE(read) << read.error().message;
  EXPECT_TRUE(std::isnan(read->xy[0]));
  EXPECT_EQ(read->xy[1], 3);
}

TEST_F(Npy, NamesAWrongTypeOrShape) {
  const auto read = [&](const char* type, const char* shape) {
    return read_npy(file_of(npy_start(npy_dictionary(type, shape))));
  };
  EXPECT_TRUE(fails_with(read("<f8", "(4, 6, 2)"), "holds float64"));
  EXPECT_TRUE(fails_with(read("|u1", "(4, 6, 2)"), "astype('float32')"));
  EXPECT_TRUE(fails_with(read("<i2", "(4, 6, 2)"), "CV_32FC2"));
  EXPECT_TRUE(fails_with(read("|O", "()"), "Python objects"));
  EXPECT_TRUE(fails_with(read("<f4", "(4, 6)"), "np.dstack"));
  EXPECT_TRUE(fails_with(read("<f4", "(2, 4, 6)"), "np.dstack"));
  EXPECT_TRUE(fails_with(read("<f4", "(1, 4, 6, 2)"), "[0]"));
  EXPECT_TRUE(fails_with(read("<f4", "(4, 6, 3)"), "shape (4, 6, 3)"));
  EXPECT_TRUE(fails_with(read("<f4", "(0, 6, 2)"), "from 1 to 16384"));
  EXPECT_TRUE(fails_with(read("<f4", "(1, 16385, 2)"), "from 1 to 16384"));
  EXPECT_TRUE(fails_with(read("<f4", "(4294967297, 1, 2)"), "from 1 to 16384"));
  EXPECT_TRUE(fails_with(read("<f4", "(16384, 16384, 2)"), "needs 2147483648 bytes"));
  EXPECT_TRUE(fails_with(read("<f4", "(-4, 6, 2)"), "damaged"));
  EXPECT_TRUE(fails_with(read("", "(4, 6, 2)"), "damaged"));
}

TEST_F(Npy, RefusesAFileCutAnywhere) {
  const std::string whole = npy_start(npy_dictionary("<f4", "(2, 3, 2)")) + std::string(48, '\0');
  EXPECT_TRUE(read_npy(file_of(whole)));
  for (std::size_t size = 1; size < whole.size(); ++size) {
    EXPECT_TRUE(fails_with(read_npy(file_of(whole.substr(0, size))), "cut short")) << size;
  }
}

TEST_F(Npy, RefusesOtherFiles) {
  EXPECT_TRUE(fails_with(read_npy(file_of("")), "empty"));
  EXPECT_TRUE(fails_with(read_npy(file_of("PK\3\4 and so on")), ".npz"));
  EXPECT_TRUE(fails_with(read_npy(file_of("1.0 2.0\n3.0 4.0\n")), "np.save"));
  EXPECT_TRUE(fails_with(read_npy(file_of(npy_start("{}", 4))), "version 4"));
  EXPECT_TRUE(fails_with(read_npy(file_of(npy_start(std::string(70000, ' '), 2))), "far more"));
  EXPECT_TRUE(fails_with(read_npy(path("absent")), "does not exist"));
  EXPECT_TRUE(fails_with(read_npy(path("")), "directory"));
  ASSERT_EQ(mkfifo(path("pipe").c_str(), 0600), 0);
  EXPECT_TRUE(fails_with(read_npy(path("pipe")), "pipe"));

  const std::string sparse = file_of(npy_start(npy_dictionary("<f4", "(2, 3, 2)")));
  std::filesystem::resize_file(sparse, (std::uintmax_t{1} << 31) + 4096);
  EXPECT_TRUE(fails_with(read_npy(sparse), "2 GiB"));
}

TEST(MapTypes, AnAbsoluteMapGivesItsOwnValuesBesideNans) {
  FloatMap map = random_map({49, 7});
  for (std::size_t i = 0; i < map.xy.size(); i += 6) map.xy[i] = kNan;
  const warp::Mapping mapping = mapping_of(map, MapType::absolute, false, {100, 90}, map.size);
  for (int y = 0; y < 7; ++y) {
    for (int x = 0; x < 49; ++x) {
      const Point source = mapping({1.0 * x, 1.0 * y});
      const float* pair = &map.xy[std::size_t{2} * (y * 49 + x)];
      EXPECT_TRUE(std::isnan(pair[0]) ? std::isnan(source.x) : source.x == pair[0]) << x << ", " << y;
      EXPECT_EQ(source.y, pair[1]);
    }
  }
  EXPECT_TRUE(std::isnan(mapping({0.5, 0}).x));
  EXPECT_TRUE(std::isfinite(mapping({1.5, 0}).x));
}

/// A sum of tents, one on each sample.
double bilinear(const FloatMap& map, double x, double y, int axis) {
  const auto tent = [](double at, int sample, int size) {
    return std::max(0.0, 1 - std::abs(std::clamp(at, 0.0, size - 1.0) - sample));
  };
  const auto [width, height] = map.size;
  double sum = 0;
  for (int i = 0; i < width * height; ++i) {
    sum += tent(x, i % width, width) * tent(y, i / width, height) * map.xy[2 * i + axis];
  }
  return sum;
}

Point by_definition(const FloatMap& map, MapType type, bool aligned, Size in, Size out, Point at) {
  const double o = aligned ? 0 : 0.5;
  const bool relative = type == MapType::relative_normalized;
  const auto place = [&](double x, int map_side, int out_side) {
    return relative ? (x + o) * (map_side - 1) / out_side : x * map_side / out_side;
  };
  const auto source = [&](int axis, double x, int in_side, int out_side) {
    const double v =
        bilinear(map, place(at.x, map.size.width, out.width), place(at.y, map.size.height, out.height), axis);
    if (type == MapType::absolute) return v;
    if (relative) return (x + o) * in_side / out_side - o + v * (in_side - 1);
    return aligned ? (v + 1) * (in_side - 1) / 2 : (v + 1) * in_side / 2 - 0.5;
  };
  return {source(0, at.x, in.width, out.width), source(1, at.y, in.height, out.height)};
}

TEST(MapTypes, FollowTheirDefinitions) {
  const Size in{31, 17};
  const Size out{12, 9};
  for (const Size size : {Size{1, 1}, Size{5, 4}, out, Size{20, 11}}) {
    const FloatMap map = random_map(size);
    for (int form = 0; form < 6; ++form) {
      const auto type = static_cast<MapType>(form / 2);
      const bool aligned = form % 2 != 0;
      const warp::Mapping mapping = mapping_of(map, type, aligned, in, out);
      for (int i = 0; i < 28 * 22; ++i) {
        const std::div_t half = std::div(i, 28);
        const Point at{half.rem / 2.0 - 1, half.quot / 2.0 - 1};
        const Point expected = by_definition(map, type, aligned, in, out, at);
        ASSERT_LT(std::hypot(mapping(at).x - expected.x, mapping(at).y - expected.y), 1e-9)
            << form << ", " << i;
      }
    }
  }
}

}  // namespace
}  // namespace hipcv::remap
