// What the element tests share: expectations, frames in buffers, a rig around a launch line, and the table of
// elements.
#pragma once

#include <gst/check/gstcheck.h>
#include <gst/check/gstharness.h>
#include <gst/video/video.h>
#undef fail  // Check's macro, which breaks the standard library's headers

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "gst/base/object/handle.hpp"
#include "tests/support/standin/traffic.hpp"

/// A failure is reported with the last note().
#define EXPECT(...) elements::expect(static_cast<bool>(__VA_ARGS__), #__VA_ARGS__, __FILE__, __LINE__)
#define EXPECT_EQ(actual, expected) elements::expect_near(actual, expected, 0, #actual, __FILE__, __LINE__)
#define EXPECT_NEAR(actual, expected, limit) \
  elements::expect_near(actual, expected, limit, #actual, __FILE__, __LINE__)
#define EXPECT_TEXT(actual, expected) elements::expect_text(actual, expected, #actual, __FILE__, __LINE__)

/// Runs a test once for each of the plugin's elements, which it finds with subject(__i__).
#define ADD_FOR_EACH_ELEMENT(tests, test) tcase_add_loop_test(tests, test, 0, elements::count_elements())

/// The same, without the elements in the lists of names that follow, for which the test makes no sense.
#define ADD_FOR_EACH_ELEMENT_BUT(tests, test, ...)              \
  for (const int index : elements::elements_but({__VA_ARGS__})) \
  tcase_add_loop_test(tests, test, index, index + 1)

namespace elements {

using hipcv::gst::Owned;
using Buffer = Owned<GstBuffer>;
using Bytes = std::vector<std::uint8_t>;
using Strings = std::vector<std::string>;

void note(const std::string& context);
void expect(bool holds, const char* what, const char* file, int line);
void expect_near(double actual, double expected, double limit, const char* what, const char* file, int line);
void expect_text(const std::string& actual, const std::string& expected, const char* what, const char* file,
                 int line);

[[gnu::format(printf, 1, 2)]] std::string printed(const char* format, ...);

/// The second if HIPCV_TEST_THOROUGH is set, as tools/stress sets it.
inline int effort(int quick, int thorough) {
  return g_getenv("HIPCV_TEST_THOROUGH") != nullptr ? thorough : quick;
}

// Frames

/// `more` is further fields, each after a comma.
std::string video(const std::string& format, int width, int height, const std::string& more = "");
GstVideoInfo info_of(const std::string& caps);

inline const std::string kSmall = video("NV12", 18, 10);
inline const std::string kGray = video("GRAY8", 64, 48);

/// Pixels are given plane after plane, with no padding.
Bytes noise(const std::string& caps, unsigned seed = 1);

/// `values` has a byte for each plane.
Bytes flat(const std::string& caps, const Bytes& values);
Bytes repeated(const Bytes& pixel, int times);

enum class Packing : std::uint8_t {
  usual,           ///< Default strides, and no video meta
  tight,           ///< No padding
  padded,          ///< Default strides and 61 bytes
  plane_by_plane,  ///< A memory for each
  cropped,         ///< Inside a larger frame, with a crop meta
  bottom_up,       ///< Negative strides
  read_only,       ///< A memory for each plane, which cannot be written and ends at a guard page
  after_guard,     ///< A memory for each plane, which starts at a guard page
};

Buffer frame(const std::string& caps, const Bytes& pixels, Packing packing = Packing::usual);

/// Noise with one region, which gives every element something to do.
Buffer busy_frame(const std::string& caps, unsigned seed = 1, Packing packing = Packing::usual);

/// All the bytes, if the caps are a tensor's.
Bytes pixels_of(GstBuffer* buffer, const std::string& caps);

inline Buffer shared(const Buffer& buffer) { return Buffer(gst_buffer_ref(buffer.get())); }

GstVideoRegionOfInterestMeta* add_region(const Buffer& buffer, int x, int y, int width, int height,
                                         const char* label = "thing");

void add_param(GstVideoRegionOfInterestMeta* region, const char* text);

/// As "(x,y,w,h)(x,y,w,h)".
std::string regions_of(const Buffer& buffer);

// Files

/// In a folder that main() makes, and removes at the end.
std::string scratch_path(const std::string& name = "");

/// Writes a file there, and returns its path.
std::string write_file(const std::string& name, const std::string& bytes);

std::string read_file(const std::string& path);

/// Writes a .npy map there, and returns its path.
std::string write_map(const std::string& name, int width, int height, const std::vector<float>& xy);

// Running elements

/// The errors and warnings on a bus, each as "source: text".
struct Complaints {
  Strings errors;
  Strings warnings;
};

/// Adds those that wait on the bus.
Complaints drain(GstBus* bus, Complaints complaints = {});

/// It takes the message.
void record(GstMessage* message, Complaints& complaints);

std::string joined(const Strings& messages);

Owned<GstElement> parse_pipeline(const std::string& line);
GstElement* child_of(GstElement* bin, const char* name);

/// Whether there is just one, which has these words.
bool is_one_with(const Strings& messages, const std::string& words);

/// Runs a whole pipeline to its end or its first error.
Complaints launch(const std::string& line);

/// All that a test can see of one output frame.
struct Outcome {
  std::string caps;
  Bytes pixels;
  std::string regions;

  bool operator==(const Outcome& other) const;
};

/// A GstHarness around part of a launch line. It fails the test on complaints that nobody took.
class Rig {
 public:
  /// With no `out`, downstream takes anything.
  Rig(const std::string& line, const std::string& in, const std::string& out = "");
  Rig(const Rig&) = delete;
  Rig& operator=(const Rig&) = delete;
  ~Rig();

  GstHarness* harness() const { return harness_; }

  /// The line's only element, or else the one of this name.
  GstElement* element(const char* name = "it") const;

  /// `assignment` is "property=value".
  void set(const std::string& assignment) const;
  std::string get(const char* property) const;

  void set_input(const std::string& caps) const;
  void send(GstEvent* event) const;
  GstFlowReturn push(Buffer input) const;

  /// Expects one buffer for this one.
  Buffer process(Buffer input) const;
  Bytes pixels(Buffer input) const { return outcome(std::move(input)).pixels; }
  Outcome outcome(Buffer input) const;

  /// Returns the buffers that have come out and have not been taken.
  std::vector<Buffer> take_outputs() const;

  std::string output_caps() const;

  /// As it is written in caps, or empty if it is absent.
  std::string output_field(const char* name) const;

  Complaints take_complaints() const;

 private:
  Owned<GstBus> bus_;
  GstHarness* harness_;
  bool has_own_thread_ = false;  ///< Whether outputs come from another thread, some time after their inputs
};

/// A running pipeline, whose appsrc elements the test feeds. "OUT" in its line stands for the appsink.
/// Like a Rig, it fails the test on complaints that nobody took.
class Pipeline {
 public:
  explicit Pipeline(std::string line);
  Pipeline(const Pipeline&) = delete;
  Pipeline& operator=(const Pipeline&) = delete;
  ~Pipeline();

  GstElement* element(const char* name = nullptr) const;

  /// For the line: an appsrc with these caps.
  static std::string source(const std::string& name, const std::string& caps, bool live = false);

  /// With a time and a duration, in milliseconds. -1 is none.
  void push(const char* source, Buffer buffer, int start, int duration) const;
  void end(const char* source) const;

  struct Output {
    Buffer buffer;  ///< Null at the end, or after an error
    std::string caps;

    Bytes pixels() const { return pixels_of(buffer.get(), caps); }
    int milliseconds() const { return static_cast<int>(buffer->pts / GST_MSECOND); }
  };

  Output pull();
  std::vector<Output> pull_all();

  /// Flushing, once it has prerolled.
  void seek(int milliseconds) const;

  Complaints take_complaints();

 private:
  Owned<GstElement> pipeline_;
  Owned<GstBus> bus_;
  Complaints complaints_;
};

/// The fields of a custom meta, which must be there.
const GstStructure* meta_fields(const Buffer& buffer, const char* name);

/// An item of a list of structures.
const GstStructure* item_of(const GstStructure* fields, const char* list, guint index);
double number_in(const GstStructure* fields, const char* name);
std::vector<double> numbers_in(const GstStructure* fields, const char* list);

// The plugin's elements

/// How the tests that walk the registry put an element to work.
struct Subject {
  std::string name;
  std::string settings;  ///< With `output`, these change every busy_frame()
  std::string output;    ///< The caps that downstream takes, or empty for any
  std::string change;    ///< One property, which makes a difference to a busy NV12 frame
  const char* identity;  ///< Settings that change nothing, or null if there are none
  bool moves_pixels;
  bool has_matrix = moves_pixels;   ///< For HipCvGeometryMeta
  int least_side = 1;               ///< Of a frame that the settings suit
  std::string surroundings = "IT";  ///< Part of a launch line, with IT in the element's place

  /// The element, named `it`, in its surroundings. `more` is further properties.
  std::string line(const std::string& more = "") const;

  /// The element with its settings, once for each back end that it has.
  Strings lines() const;
  bool is_in(const Strings& names) const { return std::ranges::count(names, name) != 0; }
  bool has_property(const char* property) const;
  bool touches_pixels() const { return has_property("backend"); }

  /// Whether it passes each frame on as it is, with only its metas changed.
  bool only_reads() const { return name == "hipcvinfer" || name == "hipcvmotion"; }

  /// Whether it makes frames at a rate of its own, and so makes one for a gap too.
  bool has_own_clock() const { return name == "hipcvmix"; }

  /// Those of the sink template.
  Strings formats() const;
};

/// The element is not started.
Owned<GstElement> make_element(const std::string& name);

/// Without those that every element or pad of its GStreamer class has.
std::vector<GParamSpec*> own_properties(gpointer object);

/// As gst-launch would be given them.
Strings extreme_values(GParamSpec* spec);

int count_elements();

/// Returns the numbers of the elements that are in none of these lists.
std::vector<int> elements_but(const std::vector<Strings>& lists);

/// These work on a thread of their own, so upstream sees neither their errors nor their pools at once.
inline const Strings kAggregators{"hipcvbatch", "hipcvcombine", "hipcvcomposite", "hipcvmix"};

/// These make a new stream, which has the times and the metas of no single input.
inline const Strings kStreamMakers{"hipcvbatch", "hipcvmix"};

/// These compare each frame with earlier ones, so one frame shows nothing of their settings. Their own tests
/// cover those.
inline const Strings kFrameComparers{"hipcvmotion", "hipcvtrack"};

/// These have no settings, and each needs the other.
inline const Strings kStashPair{"hipcvrestore", "hipcvstash"};

/// Fails if the registry's element of this number is not in the table.
const Subject& subject(int index);

/// The start of the caps of each foreign memory that the plugin has.
Strings foreign_memories();

/// From the stand-in runtime, or null if the plugin has a real one.
void* standin_function(const char* name);
inline void* traffic_counter() { return standin_function("hipcv_standin_traffic"); }

/// Only the stand-in runtime has this.
inline StandinTraffic traffic() {
  return reinterpret_cast<decltype(&hipcv_standin_traffic)>(traffic_counter())();
}

inline const Strings kBackends{" backend=host", " backend=hip"};

/// A static one of these, in a test file, adds that file's tests to the program.
struct TestGroup {
  struct Description {
    const char* name;
    void (*add_tests)(TCase* tests);
    bool is_stress = false;      ///< The group runs in the program's `stress` half
    bool needs_standin = false;  ///< The group is left out on a real GPU runtime
  };

  explicit TestGroup(const Description& description) noexcept;
};

}  // namespace elements
