// hipcvregions with `location` and `dump`.
#include <algorithm>
#include <array>

#include "tests/elements/support/support.hpp"

namespace elements {
namespace {

/// The first version of the format. Every release must read this, and so it never changes.
const std::string kVersion1 =
    R"({"frame":0,"pts":0,"width":64,"height":48,"boxes":[{"x":1,"y":2,"w":3,"h":4,"label":"car","confidence":0.9,"id":7},)"
    R"({"x":5,"y":6,"w":0,"h":8,"label":"\"é\\\n","confidence":"nan","id":-1,"parent":7,"track":12345678901}]})"
    "\n"
    R"({"frame":1,"pts":40000000,"width":64,"height":48,"boxes":[]})"
    "\n"
    R"({"frame":2,"pts":80000000,"width":64,"height":48,"boxes":[{"x":60,"y":0,"w":30,"h":9,"label":"","id":0,"track":3}]})"
    "\n";

Buffer numbered_frame(int number, const std::string& caps = kGray) {
  Buffer buffer = frame(caps, flat(caps, {0}));
  buffer->pts = number * 40 * GST_MSECOND;
  return buffer;
}

Buffer frame_after_jump(int number) {
  Buffer buffer = numbered_frame(number);
  GST_BUFFER_FLAG_SET(buffer.get(), GST_BUFFER_FLAG_DISCONT);
  return buffer;
}

/// The regions of three frames, and the warnings.
std::pair<std::string, Strings> played_with_warnings(const std::string& text) {
  const Rig rig("hipcvregions location=" + write_file("in.jsonl", text), kGray);
  std::string regions;
  for (int i = 0; i < 3; ++i) regions += rig.outcome(numbered_frame(i)).regions + ';';
  return {regions, rig.take_complaints().warnings};
}

/// A line that shows that the file is meant to last for those three.
const std::string kLastLine =
    "\n"
    R"({"frame":2,"boxes":[]})";

std::string played(const std::string& text) {
  const auto [regions, warnings] = played_with_warnings(text + kLastLine);
  EXPECT_TEXT(joined(warnings), "");
  return regions;
}

GST_START_TEST(what_is_read_is_written_back_whole) {
  const Rig rig(
      "hipcvregions location=" + write_file("in.jsonl", kVersion1) + " ! hipcvregions name=it dump=out.jsonl",
      kGray);
  for (int i = 0; i < 3; ++i) {
    rig.process(numbered_frame(i));
    rig.set(printed("label=%d", i));  // The file goes on
  }
  EXPECT_TEXT(read_file("out.jsonl"), kVersion1);
}
GST_END_TEST

GST_START_TEST(a_frame_too_full_for_one_line_is_read_back) {
  Buffer crowd = numbered_frame(0);
  const std::string label(300, '\1');  // Six bytes each, in JSON
  for (int i = 0; i < 3000; ++i) add_region(crowd, i, 0, 1, 1, label.c_str());
  const std::string regions = Rig("hipcvregions dump=out.jsonl", kGray).outcome(std::move(crowd)).regions;
  EXPECT_EQ(std::ranges::count(read_file("out.jsonl"), '\n'), 2);
  EXPECT(played(read_file("out.jsonl")) == regions + ";;;");
}
GST_END_TEST

GST_START_TEST(files_are_read_as_people_write_them) {
  const std::string box = R"("boxes":[{"x":1,"y":2,"w":3,"h":4}]})";
  EXPECT_TEXT(played("\xef\xbb\xbf\r\n{\"frame\":2," + box + "\r\n \r\n{\"frame\":0.0,\"note\":[]," + box),
              "(1,2,3,4);;(1,2,3,4);");
  EXPECT_TEXT(played(R"({"Frame":1,"BOXES":[{"X":1.5,"Y":-2,"W":3,"H":4,"label":null}]})"), ";(1,0,4,2);;");
  EXPECT_TEXT(played(R"({"pts":39000000,)" + box + "\n" + R"({"pts":60000000,)" + box),
              ";(1,2,3,4);(1,2,3,4);");
  EXPECT_TEXT(played_with_warnings(R"({"frame":0,"width":32,"height":96,)" + box).first, "(2,1,6,2);;;");
  EXPECT_TEXT(played(R"({"a":{"frame":2,"boxes":1},"b":"\"frame\":2{","fr\u0061me":1,)" + box),
              ";(1,2,3,4);;");
  EXPECT_TEXT(played(R"({"frame":0,"width":1,"height":1,"boxes":[{"x":0.25,"y":0.5,"w":0.5,"h":0.25}]})"),
              "(16,24,32,12);;;");
  EXPECT_TEXT(
      played_with_warnings(R"({"frame":0,"boxes":[{"x":-1e308,"y":1e308,"w":1e308,"h":1e308}]})").first,
      "(0,268435456,0,0);;;");
}
GST_END_TEST

GST_START_TEST(a_file_that_does_not_fit_gives_a_warning) {
  const std::string box = R"("boxes":[{"x":1,"y":2,"w":3,"h":4}]})";
  const std::vector<std::pair<std::string, std::string>> cases{
      {R"({"frame":1,)" + box, "the file ends before the stream does"},
      {R"({"pts":40000000,)" + box, "the file ends before the stream does"},
      {R"({"frame":1,"pts":40000000,)" + box + "\n" + R"({"frame":2,"pts":80000000,)" + box,
       "it starts at frame 1"},
      {R"({"frame":2,"width":1080,"height":1920,)" + box,
       "it is for a 1080x1920 picture, but the stream is 64x48"},
      {R"({"pts":40,)" + box + "\n" + R"({"pts":80,)" + box + kLastLine, "pts are in nanoseconds"},
      {R"({"frame":2,"boxes":[{"x":0.1,"y":0.2,"w":0.3,"h":0.4}]})", "If they are fractions of the frame"},
      {R"({"frame":2,"boxes":[{"x":900,"y":2,"w":3,"h":4}]})", "it has boxes outside the 64x48 frame"}};
  for (const auto& [text, words] : cases) EXPECT(is_one_with(played_with_warnings(text).second, words));

  // Frame numbers still lead where the times are in another unit, or were recorded over several clips.
  EXPECT_TEXT(played(R"({"frame":0,"pts":0,"boxes":[]})"
                     "\n"
                     R"({"frame":1,"pts":40,)" +
                     box),
              ";(1,2,3,4);;");
  EXPECT_TEXT(played(R"({"frame":0,"pts":40000000,"boxes":[]})"
                     "\n"
                     R"({"frame":1,"pts":0,)" +
                     box),
              ";(1,2,3,4);;");
}
GST_END_TEST

/// A file too large to be read into memory. Each frame has a box whose x is its number.
std::string long_file() {
  const std::string padding(400, ' ');
  std::string text;
  for (int i = 0; i < 20000; ++i) {
    text += printed(R"({"frame":%d,"pts":%ld,"boxes":[{"x":%d,"y":0,"w":1,"h":1}],"width":64,"height":48%s})",
                    i, i * 40000000L, i, padding.c_str()) +
            "\r\n";
  }
  return text;
}

GST_START_TEST(a_long_file_is_read_as_it_plays) {
  const std::string correction = R"({"frame":7,"boxes":[{"x":1,"y":1,"w":2,"h":2}]})";
  for (const bool is_in_order : {true, false}) {
    const Rig rig(
        "hipcvregions location=" + write_file("long.jsonl", long_file() + (is_in_order ? "" : correction)),
        kGray);
    for (const int number : {0, 1, 19999, 8, 9, 10, 11, 12, 12345}) {
      EXPECT_TEXT(rig.outcome(frame_after_jump(number)).regions, printed("(%d,0,1,1)", number));
    }
    EXPECT_TEXT(rig.outcome(frame_after_jump(7)).regions, is_in_order ? "(7,0,1,1)" : "(7,0,1,1)(1,1,2,2)");
    write_file("long.jsonl", kVersion1);
    EXPECT(rig.push(frame_after_jump(500)) == GST_FLOW_ERROR &&
           is_one_with(rig.take_complaints().errors, "the file has changed"));
  }
  std::string text = long_file();
  text.replace(text.find(R"("x":15000)"), 3, R"("z")");
  const Rig rig("hipcvregions location=" + write_file("long.jsonl", text), kGray);
  rig.process(numbered_frame(0));
  EXPECT_EQ(rig.push(frame_after_jump(15000)), GST_FLOW_ERROR);
  EXPECT(is_one_with(rig.take_complaints().errors, R"(long.jsonl: line 15001: box 1: "x" is missing)"));
}
GST_END_TEST

GST_START_TEST(frames_whose_timestamps_repeat_are_counted) {
  const std::array times{0, 1, 4, 4, 4, 5};
  for (const bool is_own_dump : {true, false}) {
    std::string text;
    for (int i = 0; i < std::ssize(times); ++i) {
      text += printed(R"({"frame":%d,"pts":%d,"boxes":[{"x":%d,"y":0,"w":1,"h":1}]})", i,
                      (is_own_dump ? times[i] : i) * 40000000, i) +
              '\n';
    }
    const Rig rig("hipcvregions location=" + write_file("in.jsonl", text), kGray);
    std::string regions;
    for (const int time : times) regions += rig.outcome(numbered_frame(time)).regions;
    EXPECT_TEXT(regions, printed("(0,0,1,1)(1,0,1,1)%s(2,0,1,1)(3,0,1,1)(4,0,1,1)(5,0,1,1)",
                                 is_own_dump ? "" : "(4,0,1,1)"));
  }
}
GST_END_TEST

GST_START_TEST(a_second_clip_goes_on_in_the_file_or_starts_it_again) {
  const auto through_two_clips = [](int frames_in_file) {
    std::string text;
    for (int i = 0; i < frames_in_file; ++i) {
      text +=
          printed(R"({"frame":%d,"pts":%d,"boxes":[{"x":%d,"y":0,"w":1,"h":1}]})", i, i * 40000000, i) + '\n';
    }
    const Rig rig("hipcvregions location=" + write_file("in.jsonl", text), kGray);
    std::string regions;
    for (const int number : {0, 1, 0, 1}) {
      if (number == 0) rig.send(gst_event_new_stream_start(regions.c_str()));
      regions += rig.outcome(numbered_frame(number)).regions;
    }
    return regions + joined(rig.take_complaints().warnings);
  };
  EXPECT_TEXT(through_two_clips(4), "(0,0,1,1)(1,0,1,1)(2,0,1,1)(3,0,1,1)");
  const std::string again = through_two_clips(2);
  EXPECT(again.starts_with("(0,0,1,1)(1,0,1,1)(0,0,1,1)(1,0,1,1)[") &&
         again.find("another stream has begun") != std::string::npos);
}
GST_END_TEST

std::string line_with(const std::string& settings) {
  return "videotestsrc num-buffers=2 ! hipcvregions " + settings + " ! fakesink";
}

GST_START_TEST(a_bad_line_is_named_by_its_number) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {R"({"frame":0,"boxes":[)", "line 3: it is not valid JSON"},
      {"[1,2]", "line 3: it is not a JSON object"},
      {R"({"boxes":[]})", R"(line 3: it has neither "frame" nor "pts")"},
      {R"({"frame":-1,"boxes":[]})", R"(line 3: "frame" must be a whole number from 0)"},
      {R"({"frame":1,"FRAME":2,"boxes":[]})", R"(line 3: "frame" is given twice)"},
      {R"({"frame":1,"box":[]})", R"(line 3: it needs a list of "boxes")"},
      {R"({"frame":1,"width":9,"boxes":[]})", R"(line 3: "width" and "height" must both)"},
      {R"({"frame":1,"boxes":[{"x":1,"y":2,"w":3}]})", R"(line 3: box 1: "h" is missing)"},
      {R"({"frame":1,"boxes":[{"x":"1","y":2,"w":3,"h":4}]})", R"(line 3: box 1: "x" must be a number)"},
      {R"({"frame":1,"boxes":[{"x":1,"y":2,"w":-3,"h":4}]})", "line 3: box 1: it has a negative width"},
      {R"({"frame":1,"boxes":[{"x":1,"y":2,"w":3,"h":4,"id":3000000000}]})",
       R"(line 3: box 1: "id" must be a whole)"},
      {R"({"frame":1e999,"boxes":[]})", "line 3: it has a number that is too large"},
      {std::string("\xff\xfe{\0", 4), "line 3: it is not UTF-8"},
      {std::string(200000, '[') + std::string(200000, ']'), "line 3: it is not a JSON object"},
      {std::string(5 << 20, ' '), "line 3 is longer than the limit of 4 MiB"}};
  for (const auto& [line, words] : cases) {
    const std::string path = write_file("bad.jsonl", "{\"frame\":0,\"boxes\":[]}\n\n" + line + "\n");
    EXPECT(is_one_with(launch(line_with("location=" + path)).errors, "bad.jsonl: " + words));
  }
  const Complaints blank = launch(line_with("location=" + write_file("blank.jsonl", "")));
  EXPECT(blank.errors.empty() && is_one_with(blank.warnings, "the file is empty"));
  EXPECT(is_one_with(launch(line_with("location=absent.jsonl")).errors,
                     "location=absent.jsonl: the file does not exist"));
}
GST_END_TEST

GST_START_TEST(a_dump_that_cannot_be_written_is_an_error) {
  EXPECT(
      is_one_with(launch(line_with("dump=/dev/full")).errors, "frame 0 could not be written (No space left"));
  EXPECT(is_one_with(launch(line_with("dump=no/such/folder")).errors, "the file cannot be made"));
  write_file("both.jsonl", kVersion1);
  EXPECT(
      is_one_with(launch(line_with("location=both.jsonl dump=./both.jsonl")).errors, "would be overwritten"));
  EXPECT_TEXT(read_file("both.jsonl"), kVersion1);
}
GST_END_TEST

GST_START_TEST(frames_are_found_again_after_a_seek_or_a_drop) {
  std::string text;
  for (int i = 0; i < 60; ++i) {
    text += printed(R"({"frame":%d,"boxes":[{"x":%d,"y":0,"w":1,"h":1}]})"
                    "\n",
                    i, i);
  }
  Pipeline pipeline("videotestsrc ! " + kGray + " ! hipcvregions location=" + write_file("in.jsonl", text) +
                    " ! OUT");
  for (const int target : {50, 7}) {
    pipeline.seek(40 * target);
    for (int i = target; i < target + 2; ++i) {
      EXPECT_TEXT(regions_of(pipeline.pull().buffer), printed("(%d,0,1,1)", i));
    }
  }

  const Rig rig("hipcvregions location=" + write_file("timed.jsonl", kVersion1), kGray);
  rig.process(numbered_frame(0));
  EXPECT_TEXT(rig.outcome(frame_after_jump(2)).regions, "(60,0,30,9)");
}
GST_END_TEST

void add_region_file_tests(TCase* tests) {
  tcase_add_test(tests, what_is_read_is_written_back_whole);
  tcase_add_test(tests, a_frame_too_full_for_one_line_is_read_back);
  tcase_add_test(tests, files_are_read_as_people_write_them);
  tcase_add_test(tests, a_file_that_does_not_fit_gives_a_warning);
  tcase_add_test(tests, a_long_file_is_read_as_it_plays);
  tcase_add_test(tests, frames_whose_timestamps_repeat_are_counted);
  tcase_add_test(tests, a_second_clip_goes_on_in_the_file_or_starts_it_again);
  tcase_add_test(tests, a_bad_line_is_named_by_its_number);
  tcase_add_test(tests, a_dump_that_cannot_be_written_is_an_error);
  tcase_add_test(tests, frames_are_found_again_after_a_seek_or_a_drop);
}

const TestGroup kRegionFileTests({.name = "region-files", .add_tests = add_region_file_tests});

}  // namespace
}  // namespace elements
