// Captions take bounded memory and are drawn whole, whatever fonts and labels a stream brings.
#include <algorithm>

#include "tests/elements/support/meddler.hpp"

namespace elements {
namespace {

Bytes captioned(const Rig& rig, const std::string& caps, const std::string& label) {
  Buffer input = frame(caps, flat(caps, {0}));
  add_region(input, 2, 30, 20, 10, label.c_str());
  return rig.pixels(std::move(input));
}

GST_START_TEST(memory_is_flat_while_the_font_keeps_changing) {
  const Rig rig("hipcvboxes", kGray);
  const Bytes usual = captioned(rig, kGray, "car");
  int step = 0;
  // The heap rises and falls as font maps are replaced, and Pango's own threads can free an old map late.
  // So each measurement is the least over several replacements.
  const auto least_heap_during = [&](int changes) {
    std::int64_t least = G_MAXINT64;
    for (const int end = step + changes; step < end; ++step) {
      rig.set(printed("font=Sans %d.%02d", 8 + step / 100, step % 100));
      captioned(rig, kGray, "car");
      least = std::min(least, heap_bytes());
    }
    return least;
  };
  least_heap_during(272);  // Cairo keeps the last 256 fonts.
  const std::int64_t early = least_heap_during(48);
  least_heap_during(48);
  EXPECT_NEAR(least_heap_during(48), early, 500000);
  rig.set("font=Sans Bold 11");
  EXPECT(captioned(rig, kGray, "car") == usual);
}
GST_END_TEST

/// GLib keeps the quark of each label for good, so those are all made before the heap is measured.
GST_START_TEST(memory_is_flat_while_labels_keep_changing) {
  constexpr int kLabels = 2500;
  const auto label = [](int i) { return printed("plate %d", i); };
  for (int i = 0; i < kLabels; ++i) g_quark_from_string(label(i).c_str());
  const Rig rig("hipcvboxes", kGray);
  const Bytes first = captioned(rig, kGray, label(0));
  std::int64_t early = 0;
  for (int i = 1; i < kLabels; ++i) {
    captioned(rig, kGray, label(i));
    if (i == kLabels / 5) early = heap_bytes();
  }
  EXPECT_NEAR(heap_bytes(), early, 300000);
  EXPECT(captioned(rig, kGray, label(0)) == first);
}
GST_END_TEST

GST_START_TEST(decomposed_accents_are_drawn_as_composed_ones) {
  const std::string caps = video("RGB", 96, 48);
  const Rig rig("hipcvboxes", caps);
  EXPECT(captioned(rig, caps, "ve\u0301lo") == captioned(rig, caps, "v\u00e9lo"));
  EXPECT(captioned(rig, caps, "Vie\u0323\u0302t") == captioned(rig, caps, "Vi\u1ec7t"));
  EXPECT(captioned(rig, caps, "velo") != captioned(rig, caps, "v\u00e9lo"));
}
GST_END_TEST

GST_START_TEST(stacked_accents_are_not_cut_off) {
  const std::string caps = video("GRAY8", 128, 160);
  const Rig rig("hipcvboxes color=0xffffffff thickness=0 font=\"Sans Bold 40\"", caps);
  const auto dark_pixels = [&](const char* label) {
    Buffer input = frame(caps, flat(caps, {255}));
    add_region(input, 2, 140, 20, 10, label);
    return std::ranges::count_if(rig.pixels(std::move(input)), [](int value) { return value < 128; });
  };
  const auto tilde = dark_pixels("\u00c3") - dark_pixels("A");
  EXPECT(tilde > 0);
  EXPECT(2 * (dark_pixels("\u1eaa") - dark_pixels("\u00c2")) > tilde);  // A tilde on a circumflex
  EXPECT(dark_pixels("q\u0323") > dark_pixels("q"));                    // A dot under a descender
}
GST_END_TEST

void add_resource_tests(TCase* tests) {
  tcase_add_test(tests, memory_is_flat_while_the_font_keeps_changing);
  tcase_add_test(tests, memory_is_flat_while_labels_keep_changing);
  tcase_add_test(tests, decomposed_accents_are_drawn_as_composed_ones);
  tcase_add_test(tests, stacked_accents_are_not_cut_off);
}

const TestGroup kResourceTests({.name = "resources", .add_tests = add_resource_tests});

}  // namespace
}  // namespace elements
