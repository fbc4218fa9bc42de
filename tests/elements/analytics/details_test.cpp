// A detection's keypoints, attributes, embedding, mask and prediction, as an application sees them.
#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "tests/elements/support/support.hpp"

namespace elements {
namespace {

GstVideoRegionOfInterestMeta* nth_region(const Buffer& buffer, int index = 0) {
  gpointer state = nullptr;
  GstMeta* meta = nullptr;
  for (int i = 0; i <= index; ++i) {
    meta = gst_buffer_iterate_meta_filtered(buffer.get(), &state, GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE);
    EXPECT(meta != nullptr);
  }
  return reinterpret_cast<GstVideoRegionOfInterestMeta*>(meta);
}

const GstStructure* param_of(GstVideoRegionOfInterestMeta* region, const char* name) {
  const GstStructure* param = gst_video_region_of_interest_meta_get_param(region, name);
  EXPECT(param != nullptr);
  return param;
}

std::string param_text(GstVideoRegionOfInterestMeta* region, const char* name) {
  return Owned<gchar>(gst_structure_to_string(param_of(region, name))).get();
}

std::string place_in(const GstStructure* param) {
  return printed("%g,%g,%g,%g", number_in(param, "x"), number_in(param, "y"), number_in(param, "width"),
                 number_in(param, "height"));
}

void add_mask(GstVideoRegionOfInterestMeta* region, const std::string& fields, const Bytes& samples) {
  GstStructure* mask = gst_structure_from_string(("mask," + fields).c_str(), nullptr);
  gst_structure_set(mask, "data", GST_TYPE_BUFFER,
                    Buffer(gst_buffer_new_memdup(samples.data(), samples.size())).get(), nullptr);
  gst_video_region_of_interest_meta_add_param(region, mask);
}

Bytes data_of(const GstStructure* param) {
  return pixels_of(gst_value_get_buffer(gst_structure_get_value(param, "data")), "other/tensors");
}

/// Paints every region's mask on a black GRAY8 frame, by nearest samples.
Bytes painted_masks(const Buffer& buffer, const std::string& caps) {
  const GstVideoInfo info = info_of(caps);
  Bytes pixels = flat(caps, {0});
  for (int index = 0; index < std::ranges::count(regions_of(buffer), '('); ++index) {
    const GstStructure* mask = param_of(nth_region(buffer, index), "mask");
    const Bytes samples = data_of(mask);
    const double columns = number_in(mask, "columns");
    const double rows = number_in(mask, "rows");
    EXPECT_EQ(samples.size(), columns * rows);
    const auto [left, top, width, height] = std::array{number_in(mask, "x"), number_in(mask, "y"),
                                                       number_in(mask, "width"), number_in(mask, "height")};
    for (int y = 0; y < info.height; ++y) {
      for (int x = 0; x < info.width; ++x) {
        const double column = std::floor((x + 0.5 - left) * columns / width);
        const double row = std::floor((y + 0.5 - top) * rows / height);
        if (column >= 0 && column < columns && row >= 0 && row < rows) {
          pixels[y * info.width + x] = samples[static_cast<int>(row * columns + column)];
        }
      }
    }
  }
  return pixels;
}

/// A detection with every detail. Its mask has a sample for each pixel, and is brighter to the right and
/// below.
GstVideoRegionOfInterestMeta* add_detailed_region(const Buffer& buffer) {
  GstVideoRegionOfInterestMeta* region = add_region(buffer, 8, 12, 20, 16);
  add_param(region, "detection,confidence=0.5");
  add_param(region, "keypoints,points=<14.5,20.5,27.25,13.0>,confidences=<0.75,0.25>");
  add_param(region, "attributes,names=<color,age>,values=<red,\"young\">,confidences=<0.5,1.0>");
  add_param(region, "embedding,data=(buffer)0000803f000000c0");
  add_param(region, "predicted,x=4,y=10,width=28,height=20");
  Bytes samples;
  for (int i = 0; i < 20 * 16; ++i) samples.push_back(60 + 7 * (i % 20) + 3 * (i / 20));
  add_mask(region, "x=8,y=12,width=20,height=16,columns=20,rows=16", samples);
  return region;
}

/// The frame shows the detection's mask.
Buffer detailed_frame() {
  const Buffer blank = frame(kGray, flat(kGray, {0}));
  add_detailed_region(blank);
  Buffer buffer = frame(kGray, painted_masks(blank, kGray));
  add_detailed_region(buffer);
  return buffer;
}

GST_START_TEST(a_mask_keeps_its_samples_through_crops_flips_turns_and_borders) {
  for (const char* line :
       {"hipcvflip video-direction=horiz", "hipcvflip video-direction=vert", "hipcvflip video-direction=90r",
        "hipcvflip video-direction=90l", "hipcvflip video-direction=ul-lr", "hipcvflip video-direction=ur-ll",
        "hipcvcrop x=11 y=2", "hipcvcrop width=12 height=20 ! hipcvborder right=30 bottom=30",
        "hipcvborder left=20 top=30 border=reflect", "hipcvborder right=20 border=wrap",
        "hipcvresize interpolation=nearest ! video/x-raw,width=192,height=96 ! identity"}) {
    note(line);
    const Rig rig(line, kGray);
    const Buffer output = rig.process(detailed_frame());
    EXPECT(painted_masks(output, rig.output_caps()) == pixels_of(output.get(), rig.output_caps()));
  }
  const Buffer input = frame(kGray, noise(kGray));
  add_mask(add_region(input, 0, 0, 40, 40), "x=0,y=0,width=8,height=8,columns=1,rows=1", {255});
  const Rig rig("hipcvcrop x=20", kGray);
  const Buffer output = rig.process(shared(input));
  EXPECT_EQ(std::ranges::max(painted_masks(output, rig.output_caps())), 0);
}
GST_END_TEST

GST_START_TEST(keypoints_and_masks_stay_on_their_pixels) {
  const std::string map = write_map("bend.npy", 2, 1, {0.02F, 0.1F, -0.06F, 0.02F});
  for (const std::string& line : Strings{
           "hipcvrotate angle=30", "hipcvrotate angle=-100 expand=true", "hipcvflip video-direction=90r",
           "hipcvwarp matrix=<1,0.1,0.5,0,1,0,0.002,0,1>",
           "hipcvremap map-type=relative-normalized map=" + map,
           "hipcvresize fit=letterbox ! video/x-raw,width=100,height=100,pixel-aspect-ratio=1/1 ! identity",
           "hipcvcrop x=3 y=5"}) {
    note(line);
    const Rig rig(line, kGray);
    const Buffer output = rig.process(detailed_frame());
    const Bytes pixels = pixels_of(output.get(), rig.output_caps());
    const Bytes painted = painted_masks(output, rig.output_caps());
    double error = 0;
    double total = 0;
    for (std::size_t i = 0; i < pixels.size(); ++i) {
      error += std::abs(pixels[i] - painted[i]);
      total += pixels[i];
    }
    EXPECT_NEAR(error / total, 0, 0.12);  // The picture's edge is soft, and the painted mask's is not.

    // The first keypoint is at the centre of a pixel. Alone on a frame, that pixel shows where it must go.
    Bytes dot = flat(kGray, {0});
    dot[20 * 64 + 14] = 255;
    const Bytes spot = rig.pixels(frame(kGray, dot));
    const int width = info_of(rig.output_caps()).width;
    auto [x, y, weight] = std::array<double, 3>();
    for (int i = 0; i < std::ssize(spot); ++i) {
      const auto [row, column] = std::div(i, width);
      x += spot[i] * (column + 0.5);
      y += spot[i] * (row + 0.5);
      weight += spot[i];
    }
    const GstStructure* keypoints = param_of(nth_region(output), "keypoints");
    EXPECT_NEAR(numbers_in(keypoints, "points")[0], x / weight, 0.15);
    EXPECT_NEAR(numbers_in(keypoints, "points")[1], y / weight, 0.15);
    EXPECT(numbers_in(keypoints, "confidences") == std::vector{0.75, 0.25});

    const Buffer input = detailed_frame();
    for (const char* name : {"attributes", "embedding"}) {
      EXPECT_TEXT(param_text(nth_region(output), name), param_text(nth_region(input), name));
    }
    const GstStructure* possible = param_of(nth_region(output), "predicted");
    EXPECT(number_in(possible, "x") < nth_region(output)->x &&
           number_in(possible, "width") > nth_region(output)->w);
  }
}
GST_END_TEST

GST_START_TEST(details_follow_into_a_tensor_and_a_composite) {
  const Buffer tensor = Rig("hipcvtensor width=32 height=24", kGray).process(detailed_frame());
  EXPECT(numbers_in(param_of(nth_region(tensor), "keypoints"), "points") ==
         std::vector{7.25, 10.25, 13.625, 6.5});
  EXPECT_TEXT(place_in(param_of(nth_region(tensor), "mask")), "4,6,10,8");
  EXPECT_TEXT(place_in(param_of(nth_region(tensor), "predicted")), "2,5,14,10");

  const std::string large = video("GRAY8", 128, 96);
  Pipeline pipeline(Pipeline::source("back", large) + "hipcvcomposite name=mix x=30 y=10 ! OUT " +
                    Pipeline::source("front", kGray) + "mix.");
  pipeline.push("back", frame(large, flat(large, {0})), 0, 40);
  pipeline.push("front", detailed_frame(), 0, 40);
  pipeline.end("back");
  pipeline.end("front");
  const Pipeline::Output output = pipeline.pull();
  EXPECT(painted_masks(output.buffer, large) == output.pixels());
  EXPECT_EQ(numbers_in(param_of(nth_region(output.buffer), "keypoints"), "points")[0], 44.5);
}
GST_END_TEST

GST_START_TEST(details_get_through_stock_converters_and_scalers) {
  for (const auto& [stock, expected] :
       {std::pair{"videoconvert ! video/x-raw,format=RGB", "8,12,20,16 14.5"},
        {"videoscale ! video/x-raw,width=32,height=24 ! videoconvert ! video/x-raw,format=I420",
         "4,6,10,8 7.25"}}) {
    note(stock);
    const Rig rig(std::string("hipcvregions boxes=<0,0,2,2> ! ") + stock + " ! identity",
                  kGray + ",pixel-aspect-ratio=1/1");
    const Buffer output = rig.process(detailed_frame());
    GstVideoRegionOfInterestMeta* region = nth_region(output);
    EXPECT_TEXT(place_in(param_of(region, "mask")) +
                    printed(" %g", numbers_in(param_of(region, "keypoints"), "points")[0]),
                expected);
    EXPECT_EQ(number_in(param_of(region, "detection"), "confidence"), 0.5);
    EXPECT_EQ(g_list_length(region->params), 6);
    EXPECT_EQ(g_list_length(nth_region(output, 1)->params), 0);
  }
}
GST_END_TEST

GST_START_TEST(restoring_gives_back_exact_details) {
  const Buffer input = detailed_frame();
  for (const std::string between :
       {"hipcvrotate angle=20 ! hipcvflip video-direction=90r", "hipcvcrop x=15",
        "videoscale ! video/x-raw,width=32,height=24", "hipcvtensor width=9 height=9"}) {
    note(between);
    const Buffer output =
        Rig("hipcvstash ! " + between + " ! hipcvrestore", kGray + ",pixel-aspect-ratio=1/1")
            .process(shared(input));
    EXPECT_TEXT(regions_of(output), "(8,12,20,16)");
    for (const char* name : {"detection", "keypoints", "attributes", "embedding", "mask"}) {
      EXPECT_TEXT(param_text(nth_region(output), name), param_text(nth_region(input), name));
    }
  }
}
GST_END_TEST

GST_START_TEST(restoring_keeps_what_a_detection_has_gained) {
  const auto annotate = +[](GstElement* /*identity*/, GstBuffer* buffer, gpointer /*data*/) {
    GstVideoRegionOfInterestMeta* region = gst_buffer_get_video_region_of_interest_meta(buffer);
    g_list_free_full(std::exchange(region->params, nullptr),
                     reinterpret_cast<GDestroyNotify>(gst_structure_free));
    add_param(region, "attributes,names=<age,mood>,values=<old,glad>");
    add_param(region, "keypoints,points=<1,2>");
    add_mask(region, "x=4,y=6,width=2,height=3,columns=2,rows=1", {1, 2});
  };
  const Rig rig(
      "hipcvstash ! hipcvresize ! video/x-raw,width=32,height=24 ! identity name=it ! hipcvrestore ! "
      "hipcvregions dump=gained.jsonl",
      kGray);
  g_signal_connect(rig.element(), "handoff", G_CALLBACK(annotate), nullptr);
  rig.process(detailed_frame());
  const std::string text = read_file("gained.jsonl");
  EXPECT_TEXT(
      text.substr(text.find("\"boxes\"")),
      R"("boxes":[{"x":8,"y":12,"w":20,"h":16,"label":"thing","confidence":0.5,"id":0,"predicted":[4.0,10.0,28.0,20.0],)"
      R"("keypoints":[[2,4]],"attributes":{"color":{"value":"red","confidence":0.5},"age":{"value":"old"},"mood":{"value":"glad"}},)"
      R"("embedding":[1,-2],"mask":{"x":8.0,"y":12.0,"w":4.0,"h":6.0,"columns":2,"rows":1,"data":"AQEC"}}]})"
      "\n");
}
GST_END_TEST

GST_START_TEST(malformed_params_count_as_absent) {
  for (const char* param : {"keypoints",
                            "keypoints,points=3",
                            "keypoints,points=<1,2,3>",
                            "keypoints,points=<a,b>",
                            "keypoints,points=<1e300,0.0>",
                            "keypoints,points=<1,2>,confidences=<1,1>",
                            "keypoints,points=<1,2>,confidences=high",
                            "attributes,names=<a>",
                            "attributes,names=<a>,values=<1>",
                            "attributes,names=a,values=b",
                            "embedding,data=7",
                            "embedding,data=(buffer)000000",
                            "embedding,data=(buffer)0000c07f",
                            "mask",
                            "predicted",
                            "predicted,x=0,y=0,width=-1,height=1",
                            "mask,x=0,y=0,width=4,height=4,columns=2,rows=2,data=(buffer)00",
                            "mask,x=0,y=0,width=0,height=4,columns=1,rows=1,data=(buffer)00",
                            "mask,x=0,y=0,width=4,height=4,columns=-1,rows=-1,data=(buffer)00",
                            "mask,x=0,y=0,width=4,height=4,columns=1,rows=1,data=text",
                            "mask,x=0,y=0,width=4,height=4,columns=65536,rows=65536,data=(buffer)00"}) {
    note(param);
    const Buffer input = frame(kGray, noise(kGray));
    add_param(add_region(input, 8, 8, 8, 8), param);
    EXPECT_EQ(g_list_length(nth_region(input)->params), 1);
    Rig("hipcvstash ! hipcvrotate angle=9 ! hipcvrestore ! hipcvregions dump=malformed.jsonl", kGray)
        .process(shared(input));
    EXPECT(read_file("malformed.jsonl")
               .ends_with(R"("label":"thing","id":0}]})"
                          "\n"));
  }
}
GST_END_TEST

GST_START_TEST(the_mark_of_a_skipped_frame_gets_through_every_element) {
  const Subject& it = subject(__i__);
  for (const std::string& line : it.lines()) {
    const Rig rig(line, kSmall, it.output);
    for (const bool is_skipped : {true, false}) {
      Buffer input = busy_frame(kSmall);
      if (is_skipped) gst_buffer_add_custom_meta(input.get(), "HipCvSkippedMeta");
      EXPECT_EQ(
          gst_buffer_get_custom_meta(rig.process(std::move(input)).get(), "HipCvSkippedMeta") != nullptr,
          is_skipped);
    }
  }
}
GST_END_TEST

// Region files

/// Plays a file on one frame for each of its lines, and returns what `dump` writes after `between`.
std::string played_and_dumped(const std::string& lines, const std::string& between = "identity",
                              Strings* warnings = nullptr) {
  const Rig rig("hipcvregions location=" + write_file("details.jsonl", lines) + " ! " + between +
                    " ! hipcvregions dump=replayed.jsonl",
                kGray);
  for (int i = 0; i < std::ranges::count(lines, '\n'); ++i) rig.process(frame(kGray, flat(kGray, {0})));
  if (warnings != nullptr) *warnings = rig.take_complaints().warnings;
  return read_file("replayed.jsonl");
}

std::string line_with_fields(const std::string& fields) {
  return R"({"frame":0,"width":64,"height":48,"boxes":[{"x":8,"y":8,"w":8,"h":8,"label":"a","id":0)" +
         fields + "}]}\n";
}

std::string from_boxes_on(const std::string& line) { return line.substr(line.find("\"boxes\"")); }

GST_START_TEST(a_file_keeps_every_detail) {
  Bytes samples = noise(video("GRAY8", 40, 30));
  for (const auto& [start, length] :
       {std::pair{0, 2}, {10, 3}, {100, 128}, {300, 129}, {600, 400}, {1197, 3}}) {
    std::fill_n(&samples[start], length, 255);
  }
  const Buffer input = detailed_frame();
  add_mask(add_region(input, 1, 1, 4, 4), "x=0.5,y=1,width=4,height=3,columns=40,rows=30", samples);
  Rig("hipcvregions dump=first.jsonl", kGray).process(shared(input));
  const std::string first = read_file("first.jsonl");
  EXPECT_TEXT(played_and_dumped(first), first);

  const Buffer output = Rig("hipcvregions location=first.jsonl", kGray).process(frame(kGray, noise(kGray)));
  EXPECT(data_of(param_of(nth_region(output, 1), "mask")) == samples);
  EXPECT(data_of(param_of(nth_region(output), "embedding")) ==
         data_of(param_of(nth_region(input), "embedding")));
  EXPECT_TEXT(param_text(nth_region(output), "keypoints"), param_text(nth_region(input), "keypoints"));
}
GST_END_TEST

GST_START_TEST(a_file_is_read_as_people_write_it) {
  // The mask's data is a run of five 255s, and then 1, 2 and 3 as they are.
  const std::string lines =
      R"({"frame":0,"width":1,"height":1,"boxes":[{"x":0.125,"y":0.25,"w":0.5,"h":0.5,"label":"a","predicted":true,)"
      R"("Keypoints":[[0.5,0.5],[0.25,1,0.5]],"attributes":{"age":31,"hat":{"value":true,"note":{"a":[[]]}},"none":null},)"
      R"("embedding":null,"mask":{"x":0,"y":0,"w":1,"h":0.5,"columns":4,"rows":2,"data":"/P8CAQID"}}]})"
      "\n";
  EXPECT_TEXT(
      from_boxes_on(played_and_dumped(lines)),
      R"("boxes":[{"x":8,"y":12,"w":32,"h":24,"label":"a","id":0,"predicted":[8.0,12.0,32.0,24.0],"keypoints":[[32,24],[16,48,0.5]],)"
      R"("attributes":{"age":{"value":"31"},"hat":{"value":"true"}},)"
      R"("mask":{"x":0.0,"y":0.0,"w":64.0,"h":24.0,"columns":4,"rows":2,"data":"/P8CAQID"}}]})"
      "\n");
  const Buffer output = Rig("hipcvregions location=details.jsonl", kGray).process(frame(kGray, noise(kGray)));
  EXPECT(data_of(param_of(nth_region(output), "mask")) == Bytes{255, 255, 255, 255, 255, 1, 2, 3});
}
GST_END_TEST

GST_START_TEST(a_bad_detail_is_ignored_with_a_warning_that_names_it) {
  const auto list_of = [](const std::string& item, int count) {
    std::string text = "[" + item;
    for (int i = 1; i < count; ++i) text += "," + item;
    return text + "]";
  };
  const std::string mask = R"("mask":{"x":0,"y":0,"w":1,"h":1,)";
  for (const auto& [field, words] : std::vector<std::pair<std::string, std::string>>{
           {R"("keypoints":[1,2,2])", R"("keypoints" must be a list of [x,y])"},
           {R"("keypoints":[[1,"2"]])", R"("keypoints" must be a list of [x,y])"},
           {R"("keypoints":)" + list_of("[1,2]", 1025), "limit of 1024"},
           {R"("keypoints":)" + std::string(100000, '[') + std::string(100000, ']'),
            R"("keypoints" must be)"},
           {R"("attributes":["red"])", R"("attributes" must be like)"},
           {R"("attributes":{"a":{"x":1,"label":2}})", R"("attributes" must be like)"},
           {R"("embedding":"AAAA")", R"("embedding" must be a list of numbers)"},
           {R"("embedding":)" + list_of("1", 100000), "limit of 16384"},
           {R"("mask":"mask_001.png")", R"("mask" needs "x")"},
           {mask + R"("columns":2,"rows":2,"data":"/P8"})", "not PackBits"},
           {mask + R"("columns":2,"rows":2,"data":"a b"})", "not base64"},
           {mask + R"("columns":1e5,"rows":1e5,"data":""})", "limit of 2097152"},
           {R"("predicted":"car")", R"("predicted" must be [x,y,w,h])"}}) {
    note(words);
    Strings warnings;
    EXPECT_TEXT(from_boxes_on(played_and_dumped(line_with_fields("," + field), "identity", &warnings)),
                from_boxes_on(line_with_fields("")));
    EXPECT(is_one_with(warnings, words) && is_one_with(warnings, "so it is ignored. See box 1 of frame 0"));
  }
}
GST_END_TEST

GST_START_TEST(the_details_of_a_frame_in_a_file_have_a_limit) {
  std::string runs;
  for (int i = 0; i < 5461; ++i) runs += "gQCBAIEA";  // Three runs of 128 zeros
  const std::string line = line_with_fields(
      R"(,"mask":{"x":0,"y":0,"w":1,"h":1,"columns":5461,"rows":384,"data":")" + runs + "\"}");
  std::string lines;
  for (int i = 0; i < 40; ++i) lines += line;
  const Rig rig("hipcvregions location=" + write_file("large.jsonl", lines), kGray);
  const Buffer output = rig.process(frame(kGray, noise(kGray)));
  EXPECT(is_one_with(rig.take_complaints().warnings, "limit of 64 MiB"));
  EXPECT(nth_region(output, 30)->params != nullptr && nth_region(output, 39)->params == nullptr);
}
GST_END_TEST

GST_START_TEST(a_file_keeps_the_mark_of_a_skipped_frame) {
  const std::string lines = R"({"frame":0,"skipped":true,"boxes":[]})"
                            "\n"
                            R"({"frame":1,"skipped":"no","boxes":[]})"
                            "\n";
  for (const char* between :
       {"videoconvert ! video/x-raw,format=RGB", "hipcvstash ! hipcvcrop x=2 ! hipcvrestore"}) {
    const std::string text = played_and_dumped(lines, between);
    EXPECT(text.find(R"("skipped":true)") < text.find('\n') && text.find("skipped") == text.rfind("skipped"));
  }
  const Rig rig("hipcvstash ! hipcvcrop x=2 ! hipcvregions location=details.jsonl ! hipcvrestore", kGray);
  EXPECT(gst_buffer_get_custom_meta(rig.process(frame(kGray, noise(kGray))).get(), "HipCvSkippedMeta") !=
         nullptr);
}
GST_END_TEST

GST_START_TEST(suppression_can_go_by_the_smaller_box_and_by_size) {
  const Buffer input = frame(kGray, noise(kGray));
  add_region(input, 0, 0, 40, 40);
  add_region(input, 2, 2, 10, 10);
  add_region(input, 50, 0, 3, 20);
  const auto kept = [&](const std::string& settings) {
    return regions_of(Rig("hipcvnms " + settings, kGray).process(shared(input)));
  };
  EXPECT_TEXT(kept(""), "(0,0,40,40)(2,2,10,10)(50,0,3,20)");
  EXPECT_TEXT(kept("metric=ios"), "(0,0,40,40)(50,0,3,20)");
  EXPECT_TEXT(kept("min-size=10"), "(0,0,40,40)(2,2,10,10)");
  EXPECT_TEXT(kept("metric=ios max-size=20"), "(2,2,10,10)(50,0,3,20)");
  EXPECT(is_one_with(launch("videotestsrc num-buffers=1 ! hipcvnms min-size=9 max-size=8 ! fakesink").errors,
                     "no box could stay"));
}
GST_END_TEST

GST_START_TEST(a_crop_keeps_a_prediction_while_its_larger_box_is_in_view) {
  const Buffer input = frame(kGray, noise(kGray));
  add_param(add_region(input, 8, 8, 8, 8), "predicted,x=0,y=0,width=40,height=24");
  add_param(add_region(input, 8, 8, 8, 8), "predicted,x=0,y=0,width=24,height=24");
  const Buffer output = Rig("hipcvcrop x=32 y=0 width=32 height=48", kGray).process(shared(input));
  EXPECT_EQ(std::ranges::count(regions_of(output), '('), 1);
  const GstVideoRegionOfInterestMeta* kept = nth_region(output);
  EXPECT_TEXT(printed("%u,%u,%u,%u", kept->x, kept->y, kept->w, kept->h), "0,8,1,8");
  EXPECT_TEXT(place_in(param_of(nth_region(output), "predicted")), "-32,0,40,24");
}
GST_END_TEST

GST_START_TEST(a_detection_stays_real_beside_predictions_at_another_frame_rate) {
  std::string lines;
  for (int number = 0; number < 12; ++number) {
    lines += printed(R"({"frame":%d,"pts":%d,"boxes":[{"x":8,"y":8,"w":8,"h":8,"track":1%s}]})", number,
                     number * 33333333, number == 3 ? "" : R"(,"predicted":true)") +
             "\n";
  }
  launch(
      "videotestsrc num-buffers=12 ! video/x-raw,width=64,height=48,framerate=30/1 ! videorate ! "
      "video/x-raw,framerate=25/1 ! hipcvregions dump=slower.jsonl location=" +
      write_file("faster.jsonl", lines) + " ! fakesink");
  EXPECT(read_file("slower.jsonl").find(R"("track":1})") != std::string::npos);
}
GST_END_TEST

void add_details_tests(TCase* tests) {
  tcase_add_test(tests, a_mask_keeps_its_samples_through_crops_flips_turns_and_borders);
  tcase_add_test(tests, keypoints_and_masks_stay_on_their_pixels);
  tcase_add_test(tests, details_follow_into_a_tensor_and_a_composite);
  tcase_add_test(tests, details_get_through_stock_converters_and_scalers);
  tcase_add_test(tests, restoring_gives_back_exact_details);
  tcase_add_test(tests, restoring_keeps_what_a_detection_has_gained);
  tcase_add_test(tests, malformed_params_count_as_absent);
  ADD_FOR_EACH_ELEMENT_BUT(tests, the_mark_of_a_skipped_frame_gets_through_every_element,
                           Strings{"hipcvbatch"});
  tcase_add_test(tests, a_file_keeps_every_detail);
  tcase_add_test(tests, a_file_is_read_as_people_write_it);
  tcase_add_test(tests, a_bad_detail_is_ignored_with_a_warning_that_names_it);
  tcase_add_test(tests, the_details_of_a_frame_in_a_file_have_a_limit);
  tcase_add_test(tests, a_file_keeps_the_mark_of_a_skipped_frame);
  tcase_add_test(tests, suppression_can_go_by_the_smaller_box_and_by_size);
  tcase_add_test(tests, a_crop_keeps_a_prediction_while_its_larger_box_is_in_view);
  tcase_add_test(tests, a_detection_stays_real_beside_predictions_at_another_frame_rate);
}

const TestGroup kDetailsTests({.name = "details", .add_tests = add_details_tests});

}  // namespace
}  // namespace elements
