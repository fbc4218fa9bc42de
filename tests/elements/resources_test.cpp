// Memory and threads stay bounded, whatever a stream brings.
#include "tests/elements/meddler.hpp"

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
  const auto heap_after = [&](int changes) {
    for (const int end = step + changes; step < end; ++step) {
      rig.set(printed("font=Sans %d.%02d", 8 + step / 100, step % 100));
      captioned(rig, kGray, "car");
    }
    return heap_bytes();
  };
  const std::int64_t early = heap_after(320);  // Cairo keeps the last 256 fonts.
  EXPECT_NEAR(heap_after(96), early, 500000);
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

void add_resource_tests(TCase* tests) {
  tcase_add_test(tests, memory_is_flat_while_the_font_keeps_changing);
  tcase_add_test(tests, memory_is_flat_while_labels_keep_changing);
  tcase_add_test(tests, decomposed_accents_are_drawn_as_composed_ones);
}

const TestGroup kResourceTests({.name = "resources", .add_tests = add_resource_tests});

}  // namespace
}  // namespace elements
