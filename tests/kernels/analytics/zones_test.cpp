#include <cmath>
#include <numbers>

#include "kernels/analysis/zones/counter.hpp"
#include "tests/support/content.hpp"
#include "tests/support/files.hpp"

namespace hipcv::zones {
namespace {

using support::Random;

constexpr tracking::Step kTenth{{640, 480}, 0.1, 0.1};

Counter counter_for(Kind kind, const std::vector<double>& numbers) {
  Counter counter;
  counter.set_zones({{*make_zone("zone", kind, numbers)}});
  return counter;
}

Counter square_counter() { return counter_for(Kind::polygon, {100, 100, 300, 100, 300, 300, 100, 300}); }

Sighting sighting_at(Point centre, std::int64_t track = 1) {
  return {track, {centre.x - 20, centre.y - 20, 40, 40}};
}

/// Returns events as "down1 ", with the count, or as "leave(moved,0.3) ", with the reason and the dwell.
std::string words_for(const std::vector<Event>& events) {
  std::string words;
  for (const Event& event : events) {
    words +=
        (event.type == Event::Type::cross   ? fail(name_of(event.direction), event.count)
         : event.type == Event::Type::leave ? fail("leave(", name_of(event.reason), ',', event.dwell, ')')
                                            : fail(name_of(event.type), event.count))
            .message +
        ' ';
  }
  return words;
}

std::string walk(Counter& counter, const std::vector<Point>& path, const Params& params = {}) {
  std::string words;
  for (const Point point : path) {
    words += words_for(counter.advance(params, kTenth, std::array{sighting_at(point)}));
  }
  return words;
}

std::string crossings(const std::vector<double>& line, const std::vector<Point>& path,
                      const Params& params = {}) {
  Counter counter = counter_for(Kind::line, line);
  return walk(counter, path, params);
}

TEST(Zones, ADirectionIsAsItLooksWhicheverEndComesFirst) {
  for (const std::vector<double>& level : {std::vector{0.0, 180.0, 640.0, 220.0}, {640, 220, 0, 180}}) {
    EXPECT_EQ(crossings(level, {{300, 100}, {300, 300}, {300, 100}, {300, 300}}), "down1 up1 down2 ");
  }
  for (const std::vector<double>& upright : {std::vector{200.0, 0.0, 260.0, 480.0}, {260, 480, 200, 0}}) {
    EXPECT_EQ(crossings(upright, {{100, 200}, {400, 200}, {100, 200}}), "right1 left1 ");
  }
}

TEST(Zones, OnlyAPathBetweenALinesEndsCrossesIt) {
  const std::vector<double> line{100, 200, 300, 200};
  EXPECT_EQ(crossings(line, {{350, 100}, {350, 300}, {200, 300}, {200, 100}}), "up1 ");
  EXPECT_EQ(crossings(line, {{0, 100}, {400, 300}}), "down1 ");
  EXPECT_EQ(crossings(line, {{200, 190}, {200, 200}, {200, 210}}), "down1 ");
  EXPECT_EQ(crossings(line, {{200, 100}, {200, 190}}), "");
  EXPECT_EQ(crossings(line, {{200, 100}, {200, 190}}, {.anchor = Anchor::bottom}), "down1 ");
}

TEST(Zones, ABoxThatJittersOnABorderAtAnyAngleCountsOnce) {
  Random random(1);
  for (int degrees = 0; degrees < 360; degrees += 7) {
    const Point along{std::cos(degrees * std::numbers::pi / 180), std::sin(degrees * std::numbers::pi / 180)};
    const auto at = [&](double sideways, double ahead) {
      return Point{320 + along.x * sideways - along.y * ahead, 240 + along.y * sideways + along.x * ahead};
    };
    std::vector<Point> path{at(0, -60)};
    for (int i = 0; i < 200; ++i) {
      const int sideways = random.between(-15, 15);
      path.push_back(at(sideways, random.between(-19, 19)));
    }
    path.push_back(at(0, 60));
    const auto [a, b, c] = std::array{at(-200, 0), at(200, 0), at(0, 200)};

    Counter line = counter_for(Kind::line, {a.x, a.y, b.x, b.y});
    walk(line, path);
    const auto& [first, second] = line.tallies()[0].crossings;
    EXPECT_EQ(first + second, 1) << degrees;
    Counter triangle = counter_for(Kind::polygon, {a.x, a.y, b.x, b.y, c.x, c.y});
    EXPECT_EQ(walk(triangle, path), "enter1 ") << degrees;

    std::ranges::reverse(path);
    walk(line, path);
    EXPECT_TRUE(first == 1 && second == 1) << degrees;
    walk(triangle, path);
    EXPECT_TRUE(triangle.tallies()[0].entries == 1 && triangle.tallies()[0].occupancy == 0) << degrees;
  }
}

TEST(Zones, AVisitHasOneDwellEventAndItsLength) {
  Counter counter = square_counter();
  const std::vector<Point> path{{50, 200}, {150, 200}, {180, 200}, {210, 200}, {240, 200}, {350, 200}};
  EXPECT_EQ(walk(counter, path, {.dwell_time = 0.2}), "enter1 dwell1 leave(moved,0.4) ");
  EXPECT_EQ(walk(counter, path), "enter2 leave(moved,0.4) ");
}

TEST(Zones, TheNotchOfAConcavePolygonIsOutside) {
  Counter counter = counter_for(Kind::polygon, {0, 0, 400, 0, 400, 400, 200, 100, 0, 400});
  EXPECT_EQ(walk(counter, {{200, 300}, {350, 100}, {200, 300}}), "enter1 leave(moved,0.1) ");
}

TEST(Zones, PredictionsAndSkippedFramesKeepAnObjectAndDoNotMoveIt) {
  const Params params{.max_age = 2};
  Counter counter = square_counter();
  EXPECT_EQ(walk(counter, {{200, 200}, {200, 200}}), "enter1 ");
  tracking::Step skipped = kTenth;
  skipped.was_skipped = true;
  Sighting predicted = sighting_at({500, 200});
  predicted.is_predicted = true;
  for (int i = 0; i < 9; ++i) EXPECT_EQ(words_for(counter.advance(params, skipped, {})), "");
  for (int i = 0; i < 9; ++i) EXPECT_EQ(words_for(counter.advance(params, kTenth, {&predicted, 1})), "");
  EXPECT_EQ(words_for(counter.advance(params, kTenth, {})), "leave(lost,0.1) ");
  EXPECT_EQ(counter.size(), 0);
}

TEST(Zones, AnEventHasTheLabelThatItsObjectMostlyHad) {
  Counter counter = counter_for(Kind::line, {0, 200, 640, 200});
  for (const std::uint32_t label : {2, 1, 1, 1}) {
    counter.advance({}, kTenth, std::array{Sighting{1, {0, 0, 9, 9}, label}});
  }
  EXPECT_EQ(counter.advance({}, kTenth, std::array{Sighting{1, {0, 300, 9, 9}, 2}}).at(0).label, 1);
}

TEST(Zones, AChangeOfSizeCrossesNothing) {
  // This line turns from level to upright in the narrow frame.
  Counter counter = counter_for(Kind::line, {0, 0, 640, 480});
  EXPECT_EQ(walk(counter, {{400, 100}, {100, 400}}), "down1 ");
  const tracking::Step narrow{{160, 480}};
  EXPECT_EQ(words_for(counter.advance({}, narrow, std::array{sighting_at({25, 400})})), "");
  EXPECT_EQ(counter.zones()[0].points[1].x, 160);
  EXPECT_EQ(words_for(counter.advance({}, narrow, std::array{sighting_at({100, 100})})), "right1 ");
}

TEST(Zones, TracksStayWithinTheLimitAndEveryEntryLeaves) {
  Counter counter = square_counter();
  std::vector<Sighting> crowd(10000);
  std::int64_t next = 0;
  for (int frame = 0; frame < 4; ++frame) {
    for (Sighting& one : crowd) one = sighting_at({200, 200}, next++);
    counter.advance({}, kTenth, crowd);
    EXPECT_LE(counter.size(), kMaxTracks);
    EXPECT_EQ(counter.tallies()[0].occupancy, counter.size());
  }
  EXPECT_EQ(counter.end_tracks(Reason::end).size(), kMaxTracks);
  EXPECT_EQ(counter.tallies()[0].entries, next);
  EXPECT_EQ(counter.tallies()[0].occupancy, 0);
}

using ZoneFile = WithFiles;

TEST_F(ZoneFile, IsReadAsPeopleSaveIt) {
  const Zones expected{
      {{"é \"1\"", Kind::line, {{0, 4}, {9.5, 4}}}, {"bay", Kind::polygon, {{0, 0}, {5, 0}, {5, 5}}}},
      {10, 8}};
  for (
      const char* text :
      {R"({"width":10,"height":8,"lines":[{"name":"é \"1\"","points":[[0,4],[9.5,4]]}],)"
       R"("polygons":[{"name":"bay","points":[[0,0],[5,0],[5,5]]}]})",
       "\xef\xbb\xbf\r\n\r\n{ // Camera 1\r\n"
       R"("WIDTH":1e1,"Height":8.0,"note":"x","Polygons":[{"Name":"bay","POINTS":[0,0,5,0,5,5],"color":[1]}],)"
       "\r\n\r\n"
       R"("Lines":{"\u00e9 \"1\"":[{"X":0,"y":4},{"x":9.5,"y":4}]}})"
       "\r\n\r\n"}) {
    const Result<Zones> zones = read_zones(file_of(text));
    ASSERT_TRUE(zones) << zones.error().message;
    EXPECT_TRUE(*zones == expected) << text;
  }
}

TEST_F(ZoneFile, ABadOneNamesItsFault) {
  const auto many = [](const std::string& item, int times) {
    std::string list = item;
    for (int i = 1; i < times; ++i) list += ',' + item;
    return '[' + list + ']';
  };
  const std::vector<std::pair<std::string, std::string>> cases{
      {"", "empty"},
      {"{\n\"lines\": [[0,0,9,9],]}", "not valid JSON in UTF-8, at line 2, column 21"},
      {R"({"lines":[)", "ends before"},
      {std::string("\xff\xfe{\0}\0", 6), "Save it as UTF-8"},
      {"[]", "one object"},
      {R"({"lines":null})", R"(no "lines")"},
      {R"({"lines":3})", "must be a list"},
      {R"({"lines":[[0,0,9,9]],"polygon":[]})", R"("polygon" is an unknown list)"},
      {R"({"lines":{"a":[0,0,9,9],"a":[0,0,5,5]}})", R"("a" is given twice)"},
      {R"({"lines":[[0,0,9,9]],"Lines":[]})", R"("lines" is given twice)"},
      {R"({"lines":{"a":[0,0,9,9]},"polygons":{"a":[0,0,5,5,0,5]}})", R"(two zones are named "a")"},
      {R"({"lines":[{"name":5}]})", "line 1 needs its name in quotes"},
      {R"({"lines":[{"name":"a"}]})", R"(line 1 ("a") needs a list of "points")"},
      {R"({"lines":[[[0,0],["9",9]]]})", "for point 2"},
      {R"({"lines":[[0,0,9,9,5,5]]})", "has 6 numbers"},
      {R"({"lines":[[4,4,4,4]]})", "in one place"},
      {R"({"lines":[[0,0,1e9,4]]})", "beyond a million"},
      {R"({"lines":[[0,0,1e999,4]]})", "too large"},
      {R"({"polygons":[[0,0,1,1,2,2]]})", "one straight line"},
      {R"({"width":9,"lines":[[0,0,9,9]]})", "or both be left out"},
      {R"({"lines":)" + many("[0,0,9,9]", 65) + '}', "limit of 64"},
      {R"({"polygons":[)" + many("[1,2]", 257) + "]}", "257 points"},
      {std::string(100000, '['), "nested"},
      {std::string((1 << 20) + 1, ' '), "limit of 1 MiB"}};
  for (const auto& [text, words] : cases) EXPECT_TRUE(fails_with(read_zones(file_of(text)), words));
}

}  // namespace
}  // namespace hipcv::zones
