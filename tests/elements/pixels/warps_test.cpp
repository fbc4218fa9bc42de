// Crop, border, rotate, warp and remap: sizes, boxes, animation, files and mistakes.
#include <gst/controller/controller.h>

#include <cmath>
#include <filesystem>

#include "tests/elements/support/support.hpp"

namespace elements {
namespace {

std::string size_from(const Rig& rig) { return rig.output_field("width") + "x" + rig.output_field("height"); }

std::string size_after(const std::string& line, const std::string& in, const std::string& out = "") {
  const Rig rig(line, in, out);
  rig.process(busy_frame(in));
  return size_from(rig);
}

Outcome outcome_of(const std::string& line, const std::string& caps) {
  return Rig(line, caps).outcome(busy_frame(caps));
}

/// How many caps events and allocation queries have left the element.
class Renegotiations {
 public:
  explicit Renegotiations(const Rig& rig) {
    const auto count = [](GstPad* /*pad*/, GstPadProbeInfo* info, gpointer total) {
      const bool is_event = (info->type & GST_PAD_PROBE_TYPE_EVENT_DOWNSTREAM) != 0;
      if (is_event ? GST_EVENT_TYPE(info->data) == GST_EVENT_CAPS
                   : GST_QUERY_TYPE(info->data) == GST_QUERY_ALLOCATION) {
        ++*static_cast<int*>(total);
      }
      return GST_PAD_PROBE_OK;
    };
    gst_pad_add_probe(rig.harness()->sinkpad,
                      static_cast<GstPadProbeType>(GST_PAD_PROBE_TYPE_EVENT_DOWNSTREAM |
                                                   GST_PAD_PROBE_TYPE_QUERY_DOWNSTREAM),
                      count, &total, nullptr);
  }

  int total = 0;
};

/// The property is `first` at the start, and grows by `step` each second.
void ramp(const Rig& rig, const char* property, double first, double step) {
  const Owned<GstControlSource> source(gst_interpolation_control_source_new());
  g_object_set(source.get(), "mode", GST_INTERPOLATION_MODE_LINEAR, nullptr);
  gst_timed_value_control_source_set(GST_TIMED_VALUE_CONTROL_SOURCE(source.get()), 0, first);
  gst_timed_value_control_source_set(GST_TIMED_VALUE_CONTROL_SOURCE(source.get()), 128 * GST_SECOND,
                                     first + 128 * step);
  GstObject* element = GST_OBJECT(rig.element());
  gst_object_add_control_binding(element,
                                 gst_direct_control_binding_new_absolute(element, property, source.get()));
}

Outcome outcome_at(const Rig& rig, const std::string& caps, int second) {
  Buffer input = busy_frame(caps);
  input->pts = second * GST_SECOND;
  return rig.outcome(std::move(input));
}

GST_START_TEST(settings_or_downstream_give_the_size) {
  EXPECT_TEXT(size_after("hipcvcrop x=4 y=9", kGray), "60x39");
  EXPECT_TEXT(size_after("hipcvcrop x=60 width=21 center=true", kGray), "21x48");
  EXPECT_TEXT(size_after("hipcvborder top=1 bottom=2 left=3 right=4", kGray), "71x51");
  EXPECT_TEXT(size_after("hipcvrotate angle=30", kGray), "64x48");
  EXPECT_TEXT(size_after("hipcvrotate angle=30 expand=true", kGray), "80x74");
  EXPECT_TEXT(size_after("hipcvwarp matrix=<2,0,0,0,2,0>", kGray), "64x48");
  EXPECT_TEXT(size_after("hipcvwarp", kGray, "video/x-raw,width=100"), "100x48");
  const std::string map = write_map("sizes.npy", 5, 3, std::vector<float>(30));
  EXPECT_TEXT(size_after("hipcvremap map=" + map, kGray), "5x3");
  EXPECT_TEXT(size_after("hipcvremap map=" + map, kGray, "video/x-raw,width=64,height=48"), "64x48");
  EXPECT_TEXT(size_after("hipcvremap map-type=relative-normalized map=" + map, kGray), "64x48");
}
GST_END_TEST

GST_START_TEST(a_source_is_asked_for_the_size_that_will_fit) {
  for (const char* element : {"hipcvborder left=7 top=3", "hipcvcrop x=7 y=3", "hipcvcrop width=50 height=40",
                              "hipcvcrop left=3 right=4 bottom=5", "hipcvrotate angle=3"}) {
    note(element);
    EXPECT(launch(printed("videotestsrc num-buffers=1 ! %s ! video/x-raw,width=50,height=40 ! fakesink",
                          element))
               .errors.empty());
  }
}
GST_END_TEST

GST_START_TEST(a_crop_is_held_inside_and_a_border_is_as_drawn) {
  const std::string row = video("GRAY8", 4, 1);
  const auto made = [&](const char* line) { return Rig(line, row).pixels(frame(row, {1, 2, 3, 4})); };
  EXPECT(made("hipcvcrop x=3 width=2") == Bytes{3, 4});
  EXPECT(made("hipcvcrop width=1 center=true") == Bytes{3});
  EXPECT(made("hipcvborder left=2 right=1 border-color=0xffffffff") == Bytes{255, 255, 1, 2, 3, 4, 255});
  EXPECT(made("hipcvborder left=2 right=1 border=reflect101") == Bytes{3, 2, 1, 2, 3, 4, 3});
  EXPECT(made("hipcvwarp matrix=<1,0,1,0,1,0> border=wrap") == Bytes{4, 1, 2, 3});
  EXPECT(made("hipcvwarp matrix=<1,0,1,0,1,0> border=wrap inverse=true") == Bytes{2, 3, 4, 1});
  EXPECT(made("hipcvwarp corners=<3,0,0,0,0,1,3,1>") == Bytes{4, 3, 2, 1});
}
GST_END_TEST

GST_START_TEST(margins_are_videocrops) {
  for (const auto& [margins, out] : {
           std::pair{"left=3 right=4 top=5 bottom=6", ""},
           {"right=63 top=47", ""},
           {"left=-1 right=-1 top=-1 bottom=-1", "video/x-raw,width=21,height=10"},
           {"left=-1 right=5 top=7 bottom=-1", "video/x-raw,width=20,height=11"},
           {"left=2 right=-1 top=-1", "video/x-raw,width=62,height=1"},
           {"left=-1 right=-1 bottom=9", "video/x-raw,width=30"},
       }) {
    note(margins);
    const Bytes expected =
        Rig(printed("videocrop %s", margins), kGray, out).pixels(frame(kGray, noise(kGray)));
    for (const std::string& backend : kBackends) {
      const Rig rig(printed("hipcvcrop %s%s", margins, backend.c_str()), kGray, out);
      EXPECT(rig.pixels(frame(kGray, noise(kGray))) == expected);
    }
  }
  EXPECT_TEXT(size_after("hipcvcrop left=-1 right=4 top=-1 bottom=-1", kGray), "60x48");
  EXPECT_TEXT(size_after("hipcvcrop left=-1", video("NV12", 64, 48), "video/x-raw,width=[1,33]"), "32x48");
  EXPECT(launch("videotestsrc num-buffers=1 ! hipcvcrop left=-1 right=8 top=-1 "
                "! video/x-raw,width=500,height=40 ! fakesink")
             .errors.empty());
}
GST_END_TEST

GST_START_TEST(margins_follow_the_size_of_the_input) {
  const auto made = [](const Rig& rig, const Bytes& row) {
    const std::string caps = video("GRAY8", static_cast<int>(row.size()), 1);
    rig.set_input(caps);
    return rig.pixels(frame(caps, row));
  };
  const Rig stated("hipcvcrop left=1 right=2", "");
  EXPECT(made(stated, {1, 2, 3, 4}) == Bytes{2});
  EXPECT(made(stated, {1, 2, 3, 4, 5, 6}) == Bytes{2, 3, 4});
  EXPECT(made(stated, {1, 2, 3}) == Bytes{1, 2, 3});
  EXPECT(is_one_with(stated.take_complaints().warnings, "left=1 and right=2 leave nothing of the 3x1 frame"));

  const Rig open("hipcvcrop left=-1 right=1", "", video("GRAY8", 3, 1));
  EXPECT(made(open, {1, 2, 3, 4, 5}) == Bytes{2, 3, 4});
  EXPECT(made(open, {1, 2, 3, 4, 5, 6}) == Bytes{3, 4, 5});
  open.set("right=4");
  EXPECT(made(open, {1, 2, 3, 4, 5, 6}) == Bytes{3, 4, 5});
  EXPECT(is_one_with(open.take_complaints().warnings, "The last good settings stay"));
  open.set("right=2");
  EXPECT(made(open, {1, 2, 3, 4, 5, 6}) == Bytes{2, 3, 4});
  EXPECT(made(open, {1, 2}) == Bytes{1, 2, 0});
  EXPECT(is_one_with(open.take_complaints().warnings, "Meanwhile the stream goes on"));
}
GST_END_TEST

GST_START_TEST(expanding_quarter_turns_are_flips) {
  for (const std::string& caps :
       {video("NV12", 19, 11), video("Y42B", 18, 10, ",pixel-aspect-ratio=64/45"), video("RGB", 7, 5)}) {
    for (const auto& [angle, direction] :
         {std::pair{90, "90l"}, {-90, "90r"}, {270, "90r"}, {180, "180"}, {720, "identity"}}) {
      note(caps + " " + direction);
      EXPECT(outcome_of(printed("hipcvrotate expand=true angle=%d", angle), caps) ==
             outcome_of(printed("hipcvflip video-direction=%s", direction), caps));
    }
  }
}
GST_END_TEST

GST_START_TEST(boxes_follow_each_of_them) {
  const std::string vga = video("GRAY8", 640, 480);
  const auto moved = [&](const std::string& line) {
    Buffer input = frame(vga, flat(vga, {0}));
    add_region(input, 100, 50, 40, 20);
    return regions_of(Rig(line, vga).process(std::move(input)));
  };
  EXPECT_TEXT(moved("hipcvcrop x=80 y=40"), "(20,10,40,20)");
  EXPECT_TEXT(moved("hipcvcrop x=110 width=10"), "(0,50,10,20)");
  EXPECT_TEXT(moved("hipcvcrop x=140"), "");
  EXPECT_TEXT(moved("hipcvcrop left=80 right=510 top=40"), "(20,10,30,20)");
  EXPECT_TEXT(moved("hipcvcrop left=-1 right=-1 ! video/x-raw,width=500 ! identity"), "(30,50,40,20)");
  EXPECT_TEXT(moved("hipcvborder left=5 top=7 border=reflect"), "(105,57,40,20)");
  EXPECT_TEXT(moved("hipcvrotate angle=180"), "(500,410,40,20)");
  EXPECT_TEXT(moved("hipcvwarp matrix=<2,0,0.5,0,2,0.5>"), "(200,100,80,40)");
  const std::string map = write_map("boxes.npy", 1, 1, {10 / 639.0F, -5 / 479.0F});
  EXPECT_TEXT(moved("hipcvremap map-type=relative-normalized map=" + map), "(90,55,40,20)");
}
GST_END_TEST

GST_START_TEST(position_and_angle_animate_with_no_renegotiation) {
  const std::string caps = video("NV12", 40, 30);
  struct Case {
    std::string line;
    const char* property;
  };
  for (const auto& [line, property] : {Case{"hipcvcrop width=20 height=10", "x"}, {"hipcvrotate", "angle"}}) {
    for (const std::string& backend : kBackends) {
      const Rig rig(line + backend, caps);
      ramp(rig, property, 1, 3);
      outcome_at(rig, caps, 0);
      const Renegotiations renegotiations(rig);
      for (int second = 1; second < 9; ++second) {
        EXPECT(outcome_at(rig, caps, second) ==
               outcome_of(printed("%s %s=%d", line.c_str(), property, 1 + 3 * second), caps));
      }
      EXPECT_EQ(renegotiations.total, 0);
      gst_harness_set_src_caps_str(rig.harness(), kGray.c_str());
      EXPECT(renegotiations.total > 0);
    }
  }
}
GST_END_TEST

GST_START_TEST(a_matrix_changes_with_no_renegotiation_and_a_singular_one_is_refused) {
  const Rig rig("hipcvwarp matrix=<1,0,1,0,1,0>", kGray);
  rig.process(busy_frame(kGray));
  const Renegotiations renegotiations(rig);
  const Outcome tilted = outcome_of("hipcvwarp matrix=<1,0.1,2,0,1,0,0.001,0,1>", kGray);
  rig.set("matrix=<1,0.1,2,0,1,0,0.001,0,1>");
  EXPECT(rig.outcome(busy_frame(kGray)) == tilted);
  rig.set("matrix=<1,2,0,2,4,0>");
  EXPECT(rig.outcome(busy_frame(kGray)) == tilted);
  EXPECT(is_one_with(rig.take_complaints().warnings, "matrix is singular"));
  EXPECT_EQ(renegotiations.total, 0);
}
GST_END_TEST

GST_START_TEST(a_crop_and_a_resize_pan_and_zoom) {
  const std::string caps = video("NV12", 64, 48);
  const std::string resize =
      " ! hipcvresize ! video/x-raw,width=32,height=24,pixel-aspect-ratio=1/1 ! identity";
  const Rig rig("hipcvcrop name=it" + resize, caps);
  ramp(rig, "x", 0, 3);
  ramp(rig, "width", 64, -0.25);
  ramp(rig, "height", 48, -0.25);
  for (int second = 0; second < 40; second += 4) {
    const std::string still =
        printed("hipcvcrop x=%d width=%d height=%d", 3 * second, 64 - second / 4, 48 - second / 4);
    EXPECT(outcome_at(rig, caps, second) == outcome_of(still + resize, caps));
  }
}
GST_END_TEST

GST_START_TEST(a_map_is_built_once_and_again_when_its_file_is_new) {
  const std::string path = write_map("live.npy", 2, 1, {3, 0, 1, 0});
  const std::string row = video("GRAY8", 4, 1);
  const Rig rig("hipcvremap map=" + path, row);
  const auto made = [&] { return rig.pixels(frame(row, {1, 2, 3, 4})); };
  EXPECT(made() == Bytes{4, 2});

  // A file of the same size and time is taken for the same file, which shows that it is not read again.
  const auto written = std::filesystem::last_write_time(path);
  write_map("live.npy", 2, 1, {0, 0, 0, 0});
  std::filesystem::last_write_time(path, written);
  rig.set("backend=hip");
  EXPECT(made() == Bytes{4, 2});

  write_map("live.npy", 3, 1, {0, 0, 2, 0, NAN, 0});
  rig.set("map=" + path);
  EXPECT(made() == Bytes{1, 3, 0});
  std::filesystem::remove(path);
  EXPECT(made() == Bytes{1, 3, 0});
  rig.set("map=" + path + ".missing");
  EXPECT(made() == Bytes{1, 3, 0});
  EXPECT(is_one_with(rig.take_complaints().warnings, "live.npy.missing: the file does not exist"));
}
GST_END_TEST

GST_START_TEST(geometry_mistakes_are_named) {
  for (const auto& [line, words] : {
           std::pair{"hipcvcrop width=65", "width=65 is wider than the 64x48 frame"},
           {"hipcvcrop y=48", "y=48 leaves nothing of the 64x48 frame"},
           {"hipcvcrop top=40 bottom=8", "top=40 and bottom=8 leave nothing of the 64x48 frame"},
           {"hipcvcrop right=2 width=9", "right and width are both set"},
           {"hipcvcrop left=-1 right=4 ! video/x-raw,width=61",
            "leave a width of at most 60 of the 64x48 frame, but downstream wants 61"},
           {"hipcvborder left=16384", "would make a frame of 16448x48"},
           {"hipcvwarp matrix=<0.1,0.2,5,0.3,0.6,7>", "matrix is singular"},
           {"hipcvwarp matrix=<0,0,0,0,0,0,0,0,0> inverse=true", "matrix is singular"},
           {"hipcvwarp matrix=<1,0,0,1>", "matrix has 4 numbers"},
           {"hipcvwarp matrix=<1,0,0,0,1,up>", "not a finite number"},
           {"hipcvwarp corners=<0,0,9,0,0,9,9,9>", "corners do not make a convex shape"},
           {"hipcvwarp corners=<0,0,9,0,9,9,0,9> matrix=<1,0,0,0,1,0>", "both set"},
           {"hipcvremap map=a calibration=b", "both set"},
           {"hipcvremap alpha=-0.5", "alpha is -0.5"},
           {"hipcvremap map=no-such.npy", "map no-such.npy: the file does not exist"},

       }) {
    note(line);
    const std::string source = "videotestsrc num-buffers=1 ! video/x-raw,format=GRAY8,width=64,height=48";
    EXPECT(is_one_with(launch(source + " ! " + line + " ! fakesink").errors, words));
  }
  const Rig fields("hipcvrotate angle=1", "");
  fields.set_input(kGray + ",interlace-mode=interleaved");
  EXPECT(
      is_one_with(fields.take_complaints().errors, "interlace-mode is interleaved, but must be progressive"));
}
GST_END_TEST

void add_warp_tests(TCase* tests) {
  tcase_add_test(tests, settings_or_downstream_give_the_size);
  tcase_add_test(tests, a_source_is_asked_for_the_size_that_will_fit);
  tcase_add_test(tests, a_crop_is_held_inside_and_a_border_is_as_drawn);
  tcase_add_test(tests, margins_are_videocrops);
  tcase_add_test(tests, margins_follow_the_size_of_the_input);
  tcase_add_test(tests, expanding_quarter_turns_are_flips);
  tcase_add_test(tests, boxes_follow_each_of_them);
  tcase_add_test(tests, position_and_angle_animate_with_no_renegotiation);
  tcase_add_test(tests, a_matrix_changes_with_no_renegotiation_and_a_singular_one_is_refused);
  tcase_add_test(tests, a_crop_and_a_resize_pan_and_zoom);
  tcase_add_test(tests, a_map_is_built_once_and_again_when_its_file_is_new);
  tcase_add_test(tests, geometry_mistakes_are_named);
}

const TestGroup kWarpTests({.name = "warps", .add_tests = add_warp_tests});

}  // namespace
}  // namespace elements
