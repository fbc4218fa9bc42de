// Paints a region, sends it through random chains of geometric elements, and holds the box to the paint.
#include <algorithm>
#include <cmath>
#include <random>

#include "tests/elements/support/support.hpp"

namespace elements {
namespace {

struct Edges {
  int left = G_MAXINT;
  int top = G_MAXINT;
  int right = 0;
  int bottom = 0;

  bool empty() const { return right <= left; }
};

/// Of the pixels above `level`.
Edges paint_in(const Bytes& pixels, int width, std::uint8_t level) {
  Edges paint;
  for (int i = 0; i < std::ssize(pixels); ++i) {
    if (pixels[i] <= level) continue;
    paint = {std::min(paint.left, i % width), std::min(paint.top, i / width),
             std::max(paint.right, i % width + 1), i / width + 1};
  }
  return paint;
}

class Chain {
 public:
  explicit Chain(unsigned seed) : random_(seed) {}

  int between(int low, int high) { return low + static_cast<int>(random_() % (high - low + 1)); }

  /// One that keeps a rectangle upright.
  std::string upright_step() {
    switch (between(0, 3)) {
      case 0: return printed("hipcvcrop x=%d y=%d", between(0, 15), between(0, 15));
      case 1: return printed("hipcvborder left=%d top=%d right=3", between(0, 20), between(0, 20));
      case 2: return printed("hipcvflip video-direction=%d", between(0, 7));
      default:
        return printed("hipcvresize ! video/x-raw,width=%d,height=%d,pixel-aspect-ratio=1/1",
                       between(90, 130), between(90, 130));
    }
  }

  std::string slanting_step(const std::string& map) {
    switch (between(0, 2)) {
      case 0:
        return printed("hipcvrotate angle=%d shift-x=%d expand=%d", between(-180, 180), between(-9, 9),
                       between(0, 1));
      case 1:
        return printed("hipcvwarp matrix=<1,%de-2,%d,%de-2,1,0,%de-4,0,1>", between(-20, 20), between(-9, 9),
                       between(-20, 20), between(-15, 15));
      default: return "hipcvremap map-type=relative-normalized map=" + map;
    }
  }

  std::string smooth_map() {
    std::vector<float> offsets(std::size_t{3} * 3 * 2);
    for (float& offset : offsets) offset = static_cast<float>(between(-6, 6)) / 100;
    return write_map("chain.npy", 3, 3, offsets);
  }

 private:
  std::mt19937 random_;
};

/// Paint fills whole pixels, so from there on the box stands for those, as a new detector's would.
void round_boxes_where_painted(const Rig& rig) {
  const auto forget_fractions = [](GstPad* /*pad*/, GstPadProbeInfo* info, gpointer /*data*/) {
    GstBuffer* buffer = GST_PAD_PROBE_INFO_BUFFER(info);
    if (GstMeta* meta = gst_buffer_get_meta(buffer, g_type_from_name("HipCvSidecarMetaAPI"))) {
      gst_buffer_remove_meta(buffer, meta);
    }
    return GST_PAD_PROBE_OK;
  };
  for (const GList* item = GST_BIN_CHILDREN(rig.harness()->element); item != nullptr; item = item->next) {
    if (!g_str_has_prefix(GST_OBJECT_NAME(item->data), "hipcvboxes")) continue;
    gst_pad_add_probe(GST_PAD(GST_ELEMENT(item->data)->srcpads->data), GST_PAD_PROBE_TYPE_BUFFER,
                      forget_fractions, nullptr, nullptr);
  }
}

/// Each step may round a box outwards, and may blur the paint, by a pixel.
/// Returns whether any solid paint came through, since a step may move it all out of the frame.
bool expect_box_on_paint(const std::string& line, const Edges& region, int slack, bool tight) {
  note(line);
  const std::string caps = video("GRAY8", 120, 100);
  Buffer input = frame(caps, flat(caps, {0}));
  add_region(input, region.left, region.top, region.right - region.left, region.bottom - region.top);
  const Rig rig("hipcvboxes labels=false color=0xffffffff thickness=-1 ! " + line + "identity", caps);
  round_boxes_where_painted(rig);
  const Buffer output = rig.process(std::move(input));
  const Bytes pixels = pixels_of(output.get(), rig.output_caps());
  const int width = std::stoi(rig.output_field("width"));
  const Edges solid = paint_in(pixels, width, 160);
  const Edges faint = paint_in(pixels, width, 0);
  const auto* meta = gst_buffer_get_video_region_of_interest_meta_id(output.get(), 0);
  EXPECT(meta != nullptr || solid.empty());
  if (meta == nullptr) return false;
  const Edges box{static_cast<int>(meta->x), static_cast<int>(meta->y), static_cast<int>(meta->x + meta->w),
                  static_cast<int>(meta->y + meta->h)};
  // A tight box with no paint can only be a sliver, where the paint has just left the frame.
  const int thickness = std::min(box.right - box.left, box.bottom - box.top);
  EXPECT(!tight || !solid.empty() || thickness <= 2 * slack);
  EXPECT(box.left <= solid.left && box.top <= solid.top && box.right >= solid.right &&
         box.bottom >= solid.bottom);
  if (!tight || solid.empty()) return !solid.empty();
  EXPECT_NEAR(box.left, faint.left, slack);
  EXPECT_NEAR(box.top, faint.top, slack);
  EXPECT_NEAR(box.right, faint.right, slack);
  EXPECT_NEAR(box.bottom, faint.bottom, slack);
  return true;
}

/// The box round a slanted region has empty corners, which a later step cannot know of. So a box is tight up
/// to the first slant; and past it, if each slant is followed by painting the box.
GST_START_TEST(a_box_holds_its_paint_tightly_through_any_chain) {
  constexpr int kChains = 60;
  constexpr int kSteps = 4;
  int painted = 0;
  for (unsigned seed = 0; seed < kChains; ++seed) {
    Chain chain(seed);
    const std::string map = chain.smooth_map();
    const int x = chain.between(5, 70);
    const int y = chain.between(5, 55);
    const Edges region{x, y, x + chain.between(8, 45), y + chain.between(8, 40)};
    std::string plain;
    std::string repainted;
    bool slanted = false;
    for (int step = 0; step < kSteps; ++step) {
      const bool slants = chain.between(0, 1) == 0;
      const std::string next = (slants ? chain.slanting_step(map) : chain.upright_step()) + " ! ";
      painted += expect_box_on_paint(plain += next, region, 2 + step / 2, !slanted) ? 1 : 0;
      expect_box_on_paint(repainted += next, region, 2, true);
      repainted += "hipcvboxes labels=false color=0xffffffff thickness=-1 ! ";
      slanted = slanted || slants;
    }
  }
  EXPECT(10 * painted > 9 * kChains * kSteps);
}
GST_END_TEST

void add_chain_tests(TCase* tests) { tcase_add_test(tests, a_box_holds_its_paint_tightly_through_any_chain); }

const TestGroup kChainTests({.name = "chains", .add_tests = add_chain_tests});

}  // namespace
}  // namespace elements
