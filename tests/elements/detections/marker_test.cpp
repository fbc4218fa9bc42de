// A bright marker jumps about a dark clip, and a region file says where. The clip is played in random ways,
// through random chains, into hipcvredact. The marker must never show without a warning.
#include <algorithm>
#include <array>
#include <atomic>
#include <random>

#include "tests/elements/support/support.hpp"

namespace elements {
namespace {

constexpr int kClipFrames = 24;
constexpr int kClipWidth = 64;
constexpr int kClipHeight = 48;
constexpr int kMarkerSide = 10;
constexpr GstClockTime kClipPeriod = 40 * GST_MSECOND;

/// Scaling and blurring spread the marker's edge, but never as brightly as this.
constexpr int kBright = 170;

/// Consecutive places never overlap, so a box that is a frame out hides nothing.
std::pair<int, int> marker_at(int number) { return {2 + number % 4 * 16, 2 + number * 7 % 34}; }

std::string write_clip() {
  std::string bytes;
  for (int number = 0; number < kClipFrames; ++number) {
    std::string luma(kClipWidth * kClipHeight, 16);
    const auto [x, y] = marker_at(number);
    for (int row = y; row < y + kMarkerSide; ++row) {
      luma.replace(row * kClipWidth + x, kMarkerSide, kMarkerSide, '\xeb');
    }
    bytes += luma + std::string(luma.size() / 2, '\x80');
  }
  return write_file("marker.yuv", bytes);
}

enum class Keys : std::uint8_t { frame_and_pts, frame_and_shifted_pts, frame, pts };

std::string write_boxes(Keys keys) {
  std::string text;
  for (int number = 0; number < kClipFrames; ++number) {
    const GstClockTime pts = (number + (keys == Keys::frame_and_shifted_pts ? 2 : 0)) * kClipPeriod;
    const auto [x, y] = marker_at(number);
    text += '{' + (keys != Keys::pts ? printed(R"("frame":%d,)", number) : "") +
            (keys != Keys::frame ? R"("pts":)" + std::to_string(pts) + ',' : "") +
            printed(R"("boxes":[{"x":%d,"y":%d,"w":%d,"h":%d}]})", x, y, kMarkerSide, kMarkerSide) + '\n';
  }
  return write_file("marker.jsonl", text);
}

const Strings kRateChanges{"videorate ! video/x-raw,framerate=10/1", "videorate ! video/x-raw,framerate=30/1",
                           "videorate ! video/x-raw,framerate=50/1"};

/// These keep every box, so they must hide the marker, and give no warning.
const Strings kKeepers{"hipcvflip video-direction=90r",
                       "hipcvflip video-direction=horiz",
                       "hipcvcrop x=6 y=4",
                       "hipcvresize ! video/x-raw,width=50,height=42",
                       "hipcvresize fit=letterbox ! video/x-raw,width=80,height=80",
                       "hipcvborder left=30 top=20 border=reflect",
                       "hipcvborder right=70 border=wrap",
                       "hipcvrotate angle=25 border=reflect101",
                       "hipcvwarp matrix=<1,0.1,3,0,1,2,0.001,0,1>",
                       "hipcvgamma gamma=1.1",
                       "hipcvconvert ! video/x-raw,format=RGB ! hipcvconvert ! video/x-raw,format=I420",
                       "hipcvnms",
                       "hipcvstash ! hipcvtensor width=9 height=7 ! hipcvnms ! hipcvrestore",
                       "videoconvert ! video/x-raw,format=NV12 ! videoconvert ! video/x-raw,format=I420",
                       "queue"};

const Strings kStockElements{"videocrop left=10 top=6",
                             "videoflip video-direction=90r",
                             "videoflip video-direction=horiz",
                             "videobox left=-12 top=6",
                             "videoscale ! video/x-raw,width=46,height=34",
                             "videoscale ! video/x-raw,width=96,height=48,pixel-aspect-ratio=1/1",
                             "videoconvert ! gaussianblur sigma=0.5 ! videoconvert ! video/x-raw,format=I420",
                             "deinterlace mode=interlaced method=linear",
                             "compositor background=black sink_0::xpos=9 ! video/x-raw,format=I420",
                             "videorate ! video/x-raw,framerate=15/1",
                             "videobalance contrast=1.1"};

/// Counts the frames at a pad, and those that show the marker.
struct Sightings {
  std::atomic<int> frames = 0;
  std::atomic<int> marked = 0;

  void watch(GstElement* element, const char* pad_name) {
    const auto look = [](GstPad* pad, GstPadProbeInfo* info, gpointer data) {
      const Owned<gchar> caps(gst_caps_to_string(Owned<GstCaps>(gst_pad_get_current_caps(pad)).get()));
      const GstVideoInfo video = info_of(caps.get());
      const Bytes pixels = pixels_of(GST_PAD_PROBE_INFO_BUFFER(info), caps.get());
      auto& counts = *static_cast<Sightings*>(data);
      ++counts.frames;
      if (*std::max_element(pixels.begin(), pixels.begin() + video.width * video.height) > kBright) {
        ++counts.marked;
      }
      return GST_PAD_PROBE_OK;
    };
    gst_pad_add_probe(Owned<GstPad>(gst_element_get_static_pad(element, pad_name)).get(),
                      GST_PAD_PROBE_TYPE_BUFFER, look, this, nullptr);
  }
};

class Playback {
 public:
  Sightings before;
  Sightings after;
  Complaints complaints;

  explicit Playback(const std::string& line)
      : pipeline_(parse_pipeline(line)), bus_(gst_element_get_bus(pipeline_.get())), story_(line) {
    before.watch(child_of(pipeline_.get(), "hider"), "sink");
    after.watch(child_of(pipeline_.get(), "hider"), "src");
    gst_element_set_state(pipeline_.get(), GST_STATE_PAUSED);
    wait_for(GST_MESSAGE_ASYNC_DONE);
    // A short stretch can end before the sink has prerolled again, and a seek with no flush would then block.
    g_object_set(child_of(pipeline_.get(), "out"), "async", FALSE, nullptr);
  }
  Playback(const Playback&) = delete;
  Playback& operator=(const Playback&) = delete;
  ~Playback() {
    gst_element_set_state(pipeline_.get(), GST_STATE_NULL);
    gst_bus_set_flushing(bus_.get(), TRUE);
  }

  void play_to_the_end() {
    note(story_ += " | to the end");
    gst_element_set_state(pipeline_.get(), GST_STATE_PLAYING);
    wait_for(GST_MESSAGE_EOS);
  }

  /// Plays a stretch of the clip. With `passes` above 1 it loops there, with no flush.
  void play(double rate, int start_ms, int stop_ms, int passes) {
    note(story_ += printed(" | rate %g from %d to %d ms, %d times", rate, start_ms, stop_ms, passes));
    for (int pass = 0; pass < passes; ++pass) {
      const bool is_last = pass + 1 == passes;
      const int flags = GST_SEEK_FLAG_ACCURATE | (pass == 0 ? GST_SEEK_FLAG_FLUSH : 0) |
                        (is_last ? 0 : GST_SEEK_FLAG_SEGMENT);
      EXPECT(gst_element_seek(pipeline_.get(), rate, GST_FORMAT_TIME, static_cast<GstSeekFlags>(flags),
                              GST_SEEK_TYPE_SET, start_ms * GST_MSECOND, GST_SEEK_TYPE_SET,
                              stop_ms * GST_MSECOND));
      gst_element_set_state(pipeline_.get(), GST_STATE_PLAYING);
      wait_for(is_last ? GST_MESSAGE_EOS : GST_MESSAGE_SEGMENT_DONE);
    }
  }

 private:
  void wait_for(GstMessageType type) {
    for (bool has_come = false; !has_come;) {
      GstMessage* message = gst_bus_timed_pop(bus_.get(), 60 * GST_SECOND);
      EXPECT(message != nullptr);
      has_come = GST_MESSAGE_TYPE(message) == type;
      record(message, complaints);
      EXPECT_TEXT(joined(complaints.errors), "");
    }
  }

  Owned<GstElement> pipeline_;
  Owned<GstBus> bus_;
  std::string story_;
};

GST_START_TEST(the_marker_never_shows_without_a_warning) {
  std::mt19937 random(__i__);
  const auto below = [&](std::size_t limit) { return static_cast<int>(random() % limit); };
  const std::string clip = write_clip();
  int frames_hidden = 0;
  for (int round = 0; round < effort(12, 200); ++round) {
    const auto keys = static_cast<Keys>(below(4));
    const bool changes_rate = below(3) == 0;
    const bool has_stock = below(2) == 0;
    std::string line =
        printed("filesrc location=%s ! rawvideoparse format=i420 width=%d height=%d framerate=25/1 ! ",
                clip.c_str(), kClipWidth, kClipHeight);
    if (changes_rate) line += kRateChanges[below(kRateChanges.size())] + " ! ";
    line += "hipcvregions location=" + write_boxes(keys);
    for (int links = 1 + below(3); links > 0; --links) {
      const Strings& kind = has_stock && below(2) == 0 ? kStockElements : kKeepers;
      line += " ! " + kind[below(kind.size())] + " ! identity";
    }
    Playback playback(line + " ! hipcvredact name=hider method=fill hold=0 margin=0 ! fakesink name=out");

    // Stock mixers and deinterlacers do not play backwards or loop reliably.
    const bool is_plain =
        line.find("compositor") != std::string::npos || line.find("deinterlace") != std::string::npos;
    bool is_backwards = false;
    if (below(3) == 0) playback.play_to_the_end();
    for (int seeks = 1 + below(2); seeks > 0; --seeks) {
      constexpr std::array kRates{1.0, 1.0, 2.0, 0.5, -1.0, -3.0};
      const int start = below(500);
      const int stop = start + 200 + below(250);
      const double rate = kRates[below(is_plain ? 4 : kRates.size())];
      is_backwards = is_backwards || rate < 0;
      playback.play(rate, start, stop, is_plain ? 1 : 1 + below(3));
    }
    EXPECT(playback.after.frames > 0);
    EXPECT(playback.after.marked == 0 || !playback.complaints.warnings.empty());
    const bool is_knowable = !has_stock && !(changes_rate && is_backwards);
    if (is_knowable) EXPECT_EQ(playback.after.marked, 0);
    if (is_knowable && !(changes_rate && keys == Keys::frame)) {
      EXPECT_TEXT(joined(playback.complaints.warnings), "");
    }
    frames_hidden += playback.before.marked - playback.after.marked;
  }
  EXPECT(frames_hidden > 50);
}
GST_END_TEST

void add_marker_tests(TCase* tests) {
  tcase_add_loop_test(tests, the_marker_never_shows_without_a_warning, 0, 8);
}

const TestGroup kMarkerTests({.name = "marker", .add_tests = add_marker_tests, .is_stress = true});

}  // namespace
}  // namespace elements
