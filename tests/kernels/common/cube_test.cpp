#include "common/files/cube.hpp"

#include <regex>

#include "tests/support/files.hpp"

namespace hipcv::lut {
namespace {

using Cube = WithFiles;
using Node = lut::Table::Node;

const std::string kCorners = "0 0 0\n1 0 0\n0 1 0\n1 1 0\n0 0 1\n1 0 1\n0 1 1\n1 0.5 0.25\n";
const std::string kAdobe =
    "# A comment\nTITLE \"Look #2\"\nLUT_3D_SIZE 2\nDOMAIN_MIN 0 0.1 0\nDOMAIN_MAX 1 2 4\n\n" + kCorners;

std::string replaced(const std::string& text, const char* pattern, const char* with) {
  return std::regex_replace(text, std::regex(pattern), with);
}

TEST_F(Cube, AsAdobeWritesItHoweverItIsSaved) {
  for (const std::string& text :
       {kAdobe, replaced(kAdobe, "\n", "\r\n"), replaced(kAdobe, "\n", "\r"),
        replaced(kAdobe, "\n", " \n\n\t"), "\xef\xbb\xbf" + kAdobe, replaced(kAdobe, " ", "\t"),
        replaced(kAdobe, "LUT_3D_SIZE", "lut_3d_size"), replaced(kAdobe, "0.25\n", "+2.5E-1"),
        replaced(kAdobe, "0.25", ".25 # The last"), replaced(kAdobe, "Look", "Cin\xe9ma")}) {
    const auto lut = read_cube(file_of(text));
    ASSERT_TRUE(lut) << lut.error().message;
    const lut::Table& lattice = (*lut)->lattice;
    EXPECT_EQ((*lut)->curves.size, 0);
    EXPECT_EQ(std::tuple(lattice.size, lattice.low, lattice.high),
              std::tuple(2, Color{0, 0.1, 0}, Color{1, 2, 4}));
    ASSERT_EQ(lattice.nodes.size(), 8);
    EXPECT_EQ(lattice.nodes[1], (Node{1, 0, 0}));
    EXPECT_EQ(lattice.nodes[7], (Node{1, 0.5, 0.25}));
  }
}

TEST_F(Cube, ResolvesCurvesComeBeforeItsLattice) {
  const auto lut =
      read_cube(file_of("LUT_1D_SIZE 3\nLUT_1D_INPUT_RANGE -1 4\nLUT_3D_SIZE 2\nLUT_3D_INPUT_RANGE 0 2\n0 0 "
                        "0\n.1 .2 .3\n2 2 2\n" +
                        kCorners));
  ASSERT_TRUE(lut) << lut.error().message;
  const auto& [curves, lattice] = **lut;
  EXPECT_EQ(curves.nodes, (std::vector<Node>{{0, 0, 0}, {0.1F, 0.2F, 0.3F}, {2, 2, 2}}));
  EXPECT_EQ(std::tuple(curves.low[1], curves.high[1], lattice.low[1], lattice.high[1]),
            std::tuple(-1, 4, 0, 2));
  EXPECT_EQ(lattice.nodes.size(), 8);
}

TEST_F(Cube, VideoRangeInAndOutCancel) {
  const auto lut =
      read_cube(file_of("LUT_1D_SIZE 2\nLUT_IN_VIDEO_RANGE\nLUT_OUT_VIDEO_RANGE\n0 0 0\n1 1 1\n"));
  ASSERT_TRUE(lut) << lut.error().message;
  const lut::Table& curves = (*lut)->curves;
  for (const double first : {curves.low[0], double{curves.nodes[0][0]}}) {
    EXPECT_NEAR(first, -64 / 876.0, 1e-6);
  }
  for (const double last : {curves.high[2], double{curves.nodes[1][2]}}) EXPECT_NEAR(last, 959 / 876.0, 1e-6);
}

TEST_F(Cube, MistakesNameTheirLine) {
  for (const auto& [text, words] : std::vector<std::pair<std::string, std::string>>{
           {replaced(kAdobe, "1 0 1", "1 0"), "line 12: there should be 3 numbers, not 2"},
           {replaced(replaced(kAdobe, "1 0 1", "1 0 1 1"), "\n", "\r\n"),
            "line 12: there should be 3 numbers, not 4"},
           {replaced(kAdobe, "0.5", "0,5"),
            "line 14: \"0,5\" is not a number that a table can hold; decimals need a point"},
           {replaced(kAdobe, "0.5", "nan"), "line 14: \"nan\" is not a number"},
           {replaced(kAdobe, "0.5", "1e999"), "line 14: \"1e999\" is not a number"},
           {replaced(kAdobe, "SIZE 2", "SIZE 257"),
            "line 3: LUT_3D_SIZE is 257, but must be a whole number from 2 to 256"},
           {replaced(kAdobe, "SIZE 2", "SIZE 3"), "the table ends after 8 of its 27 rows"},
           {replaced(kAdobe, "1 2 4", "1 0.1 4"), "line 7: the domain above does not rise"},
           {replaced(kAdobe, "TITLE", "T\xffTLE"), "line 2: \"T?TLE\" is neither a number nor a keyword"},
           {kAdobe + "1 1 1\n", "line 15: the table goes on past its 8 rows"},
           {kAdobe + "LUT_1D_SIZE 2\n", "line 15: LUT_1D_SIZE must come before the table"},
           {"LUT_3D_SIZE 2\n" + kAdobe, "line 4: LUT_3D_SIZE is there twice"},
           {kCorners, "line 1: the table starts before any LUT_1D_SIZE or LUT_3D_SIZE"},
           {"# Nothing\n", "there is no LUT_1D_SIZE or LUT_3D_SIZE"},
           {std::string("\xff\xfeL\0U\0", 6), "not plain text; save it as UTF-8"},
           {"", "the file is empty"}}) {
    EXPECT_TRUE(fails_with(read_cube(file_of(text)), words));
  }
  std::filesystem::resize_file(file_of(kAdobe), kMaxFileBytes + 1);
  EXPECT_TRUE(fails_with(read_cube(path("file")), "the limit is 64 MiB"));
}

TEST_F(Cube, IsReadAgainOnlyIfItHasChanged) {
  const auto first = read_cube(file_of(kAdobe));
  EXPECT_EQ(*read_cube(path("file")), *first);
  EXPECT_EQ((*read_cube(file_of(replaced(kAdobe, "0.25", "0.125"))))->lattice.nodes[7][2], 0.125);
}

}  // namespace
}  // namespace hipcv::lut
