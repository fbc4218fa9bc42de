// Whatever a buffer may legally be, or carry, every element gives the same on each back end.
#include "tests/elements/support/specimens.hpp"

namespace elements {
namespace {

constexpr int kLongestSide = 16384;

/// Returns what the host made of `plain()`.
template <class Plain, class Wild>
std::vector<Outcome> expect_alike(const Subject& it, const Plain& plain, const Wild& wild) {
  std::vector<Outcome> expected = run_through(it.lines()[0], plain()).clean();
  EXPECT_EQ(expected.size(), plain().size());
  for (const std::string& line : it.lines()) EXPECT(run_through(line, wild()).clean() == expected);
  return expected;
}

GST_START_TEST(frames_are_found_between_guard_pages_and_upside_down) {
  const Subject it = specimen(__i__);
  const auto inputs = [&](bool are_wild) {
    std::vector<Input> all;
    const int least = it.least_side;
    for (const std::string& format : it.formats()) {
      for (const std::string& caps : {video(format, least, least), video(format, 131, 4)}) {
        for (const Packing packing : {Packing::read_only, Packing::after_guard, Packing::bottom_up}) {
          all.push_back({caps, busy_frame(caps, 1, are_wild ? packing : Packing::usual)});
        }
      }
    }
    return all;
  };
  expect_alike(it, [&] { return inputs(false); }, [&] { return inputs(true); });
}
GST_END_TEST

/// What makes a frame larger needs room to do so.
int longest_side_for(const Subject& it) {
  return it.name == "hipcvborder" ? kLongestSide - 4 : it.name == "hipcvrotate" ? 700 : kLongestSide;
}

GST_START_TEST(a_side_may_be_as_long_as_the_limit) {
  const Subject it = specimen(__i__);
  const auto inputs = [&] {
    std::vector<Input> all;
    for (const std::string& caps :
         {video("RGB", longest_side_for(it), 2), video("NV12", 2, longest_side_for(it))}) {
      all.push_back({caps, busy_frame(caps, 1, Packing::read_only)});
    }
    return all;
  };
  if (effort(0, 1) != 0) {
    expect_alike(it, inputs, inputs);
  } else {
    EXPECT_EQ(run_through(it.lines()[0], inputs()).clean().size(), 2);
  }
}
GST_END_TEST

GST_START_TEST(the_largest_frame_goes_through) {
  const Subject it = specimen(__i__);
  const int side = it.name == "hipcvrotate" ? 12000 : longest_side_for(it);
  const std::string caps = video("GRAY8", side, side);
  std::vector<Input> inputs;
  inputs.push_back({caps, Buffer(gst_buffer_new_allocate(nullptr, info_of(caps).size, nullptr))});
  gst_buffer_memset(inputs[0].buffer.get(), 0, 0x60, info_of(caps).size);
  add_region(inputs[0].buffer, 1, 1, side, side);
  EXPECT_EQ(run_through(it.lines()[0], std::move(inputs)).clean().size(), 1);
}
GST_END_TEST

GST_START_TEST(a_mixed_stream_goes_by_each_frames_flag) {
  const Subject it = specimen(__i__);
  const auto frames = [](std::initializer_list<std::pair<const char*, bool>> kinds) {
    std::vector<Input> all;
    for (const auto& [mode, is_flagged] : kinds) {
      const std::string caps = video("I420", 18, 12, printed(",interlace-mode=%s", mode));
      all.push_back({caps, busy_frame(caps)});
      if (is_flagged) GST_BUFFER_FLAG_SET(all.back().buffer.get(), GST_VIDEO_BUFFER_FLAG_INTERLACED);
    }
    return all;
  };
  const Run plain = run_through(it.lines()[0], frames({{"interleaved", false}, {"progressive", false}}));
  for (const std::string& line : it.lines()) {
    const Run mixed = run_through(line, frames({{"mixed", true}, {"mixed", false}, {"mixed", true}}));
    if (!plain.complaints.errors.empty()) {
      EXPECT(mixed.outcomes.empty() && is_one_with({mixed.complaints.errors.at(0)}, "progressive"));
      continue;
    }
    for (std::size_t i = 0; i < 3; ++i) EXPECT(mixed.clean().at(i).pixels == plain.outcomes.at(i % 2).pixels);
  }
}
GST_END_TEST

GST_START_TEST(a_buffer_too_small_is_an_error_and_a_gap_is_none) {
  const Subject it = specimen(__i__);
  for (const std::string& line : it.lines()) {
    std::vector<Input> inputs = busy_frames(kSmall, 3);
    gst_buffer_remove_all_memory(inputs[1].buffer.get());
    GST_BUFFER_FLAG_SET(inputs[1].buffer.get(), GST_BUFFER_FLAG_GAP);
    inputs.push_back({kSmall, busy_frame(kSmall, 1, Packing::read_only)});
    gst_buffer_get_video_meta(inputs[3].buffer.get())->stride[0] += 1;
    const char* reader = it.touches_pixels() ? "" : " ! hipcvflip video-direction=horiz";
    const Run run = run_through(line + reader + " ! identity drop-buffer-flags=gap", std::move(inputs));
    EXPECT_EQ(run.outcomes.size(), it.has_own_clock() ? 3 : 2);
    EXPECT(is_one_with({run.complaints.errors.at(0)}, "plane 0"));
  }
}
GST_END_TEST

std::vector<Input> frames_with_wild_boxes(int count) {
  constexpr std::array kNumbers{0, 1, 5, 17, 18, 40, 65536, G_MAXINT / 2, G_MAXINT, G_MININT, -1, -7};
  std::vector<Input> inputs = busy_frames(kSmall, 1);
  GRand* random = g_rand_new_with_seed(count);
  const auto any = [&] { return kNumbers.at(g_rand_int_range(random, 0, kNumbers.size())); };
  for (int i = 1; i < count; ++i) {
    const std::array box{any(), any(), any(), any()};
    add_region(inputs[0].buffer, box[0], box[1], box[2], box[3]);
  }
  g_rand_free(random);
  return inputs;
}

GST_START_TEST(boxes_may_lie_anywhere_and_be_ten_thousand) {
  Subject it = specimen(__i__);
  const bool picks_boxes = it.has_property("roi-label");
  for (const char* more : {"", " roi-label=thing"}) {
    if (*more != '\0' && !picks_boxes) continue;
    it.settings += more;
    const std::vector<Outcome> expected = run_through(it.lines().front(), frames_with_wild_boxes(60)).clean();
    EXPECT(!expected.empty() &&
           run_through(it.lines().back(), frames_with_wild_boxes(60)).clean() == expected);
    EXPECT(!run_through(it.lines().front(), frames_with_wild_boxes(10000)).clean().empty());
  }
}
GST_END_TEST

void add_wild_buffer_tests(TCase* tests) {
  ADD_FOR_EACH_ELEMENT(tests, frames_are_found_between_guard_pages_and_upside_down);
  ADD_FOR_EACH_ELEMENT(tests, a_side_may_be_as_long_as_the_limit);
  ADD_FOR_EACH_ELEMENT(tests, a_mixed_stream_goes_by_each_frames_flag);
  ADD_FOR_EACH_ELEMENT(tests, a_buffer_too_small_is_an_error_and_a_gap_is_none);
  ADD_FOR_EACH_ELEMENT(tests, boxes_may_lie_anywhere_and_be_ten_thousand);
  if (effort(0, 1) != 0) ADD_FOR_EACH_ELEMENT(tests, the_largest_frame_goes_through);
}

const TestGroup kWildBufferTests({.name = "wild-buffers",
                                  .add_tests = add_wild_buffer_tests,
                                  .is_stress = true});

}  // namespace
}  // namespace elements
