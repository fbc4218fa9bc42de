// Looks for cliffs: a format, or an odd width, that costs much more for each byte than the work's usual one.
#include <algorithm>
#include <map>

#include "common/image/format.hpp"
#include "tests/bench/host/sample_files.hpp"
#include "tests/bench/host/surveys.hpp"

namespace bench {
namespace {

struct SweptWork {
  std::string name;
  std::string usual_format;
  std::string line;  ///< @ is where our properties go, and FORMAT is the one that is swept
  std::string input = "FORMAT";
};

std::vector<SweptWork> all_work(const SampleFile& cube, const SampleFile& calibration) {
  const std::string boxes = "hipcvregions boxes=<100,100,800,800,1000,200,800,800> ! ";
  const auto joint = [](const std::string& element, const std::string& second_pad) {
    return "tee name=t ! queue ! " + element + " @ name=j t. ! queue ! j." + second_pad;
  };
  return {
      {"Tensor, 640×640", "NV12", "hipcvtensor @ width=640 height=640 fit=letterbox"},
      {"Convert to BGRx", "NV12", "hipcvconvert @ ! capsfilter caps=video/x-raw,format=BGRx"},
      {"Convert to RGB", "NV12", "hipcvconvert @ ! capsfilter caps=video/x-raw,format=RGB"},
      {"Convert to NV12", "BGRA", "hipcvconvert @ ! capsfilter caps=video/x-raw,format=NV12"},
      {"Convert from NV12", "RGB", "hipcvconvert @ ! capsfilter caps=video/x-raw,format=FORMAT", "NV12"},
      {"Linear resize", "RGB", "hipcvresize @ ! capsfilter caps=video/x-raw,width=1280,height=720"},
      {"Linear resize to RGB", "NV12",
       "hipcvresize @ ! capsfilter caps=video/x-raw,format=RGB,width=1280,height=720"},
      {"Area resize", "RGB",
       "hipcvresize @ interpolation=area ! capsfilter caps=video/x-raw,width=224,height=224"},
      {"Mirror", "RGB", "hipcvflip @ video-direction=horiz"},
      {"Quarter turn", "BGRA", "hipcvflip @ video-direction=90r"},
      {"Crop", "RGB", "hipcvcrop @ x=64 y=64"},
      {"Border", "RGB", "hipcvborder @ left=64 right=64 top=64 bottom=64 border=reflect"},
      {"Rotate 7°", "RGB", "hipcvrotate @ angle=7"},
      {"Warp", "RGB", "hipcvwarp @ corners=<200,100,1750,60,1880,1050,40,1000>"},
      {"Remap", "RGB", "hipcvremap @ calibration=" + calibration.quoted()},
      {"Gaussian 5×5", "RGB", "hipcvgaussian @ size=5 sigma=1"},
      {"Box 9×9", "RGB", "hipcvboxblur @ size=9"},
      {"Median 5×5", "RGB", "hipcvmedian @ size=5"},
      {"Bilateral", "RGB", "hipcvbilateral @ diameter=5"},
      {"Sharpen", "RGB", "hipcvsharpen @"},
      {"Emboss", "RGB", "hipcvemboss @"},
      {"Edges", "GRAY8", "hipcvedges @"},
      {"Convolve 3×3", "RGB", "hipcvconvolve @ kernel=<0.1,0.1,0.1,0.13,0.2,0.07,0.1,0.1,0.1>"},
      {"Erode 5×5", "RGB", "hipcvmorphology @ operation=erode size=5"},
      {"Gamma", "RGB", "hipcvgamma @ gamma=1.5"},
      {"Linear", "RGB", "hipcvlinear @ gain=1.1 offset=5"},
      {"Balance", "RGB", "hipcvbalance @ saturation=1.2 hue=0.1"},
      {"3D LUT", "RGB", "hipcvlut @ location=" + cube.quoted()},
      {"Threshold", "GRAY8", "hipcvthreshold @"},
      {"CLAHE", "GRAY8", "hipcvequalize @ method=clahe"},
      {"Histogram", "RGB", "hipcvhistogram @"},
      {"Boxes, filled", "NV12", boxes + "hipcvboxes @ fill-color=0x4000ff00"},
      {"Redact", "NV12", boxes + "hipcvredact @"},
      {"Combine", "RGB", joint("hipcvcombine", "sink_1")},
      {"Composite", "RGB", joint("hipcvcomposite alpha=0.5", "foreground")},
      {"Batch of one", "NV12", "identity ! hipcvbatch @ width=640 height=640"},
  };
}

struct Cost {
  std::string format;
  bool is_deep;
  double picoseconds;  ///< For each byte in and out
  double over_usual;   ///< Which is timed in turn with it
  double odd_width;
};

class Sweep {
 public:
  explicit Sweep(const Video& footage) : footage_(footage) {}

  std::vector<Cost> costs_of(const SweptWork& work) {
    const Trial usual(*this, work, work.usual_format, kFootageWidth);
    std::vector<Cost> costs;
    for (const hipcv::Format format : hipcv::kAllFormats) {
      const hipcv::FormatInfo& info = describe(format);
      if (!is_common(format)) continue;
      const std::string name(info.name);
      const Trial even(*this, work, name, kFootageWidth);
      const Trial odd(*this, work, name, kFootageWidth - 1);
      if (even.is_passthrough) continue;
      const std::vector<double> times =
          best_times({&usual.runner, &even.runner, &odd.runner},
                     {.duration = std::chrono::milliseconds(60), .fewest_rounds = 2});
      const double cost = times[1] / even.bytes;
      costs.push_back(
          {name, info.depth > 8, cost * 1e6, cost / (times[0] / usual.bytes), times[2] / times[1]});
    }
    return costs;
  }

 private:
  struct Trial {
    Pipeline pipeline;
    Runner runner = pipeline.runner();
    double bytes = 0;
    bool is_passthrough = false;

    Trial(Sweep& sweep, const SweptWork& work, const std::string& format, int width)
        : pipeline(replaced(replaced(work.line, "FORMAT", format), "@", "backend=host n-threads=1"),
                   sweep.frame(replaced(work.input, "FORMAT", format), width)) {
      const Owned<GstBuffer> output = pipeline.next();
      bytes =
          static_cast<double>(gst_buffer_get_size(pipeline.input.get()) + gst_buffer_get_size(output.get()));
      is_passthrough = output == pipeline.input;
    }
  };

  const Video& frame(const std::string& format, int width) {
    Video& known = frames_[{format, width}];
    if (!known.buffer) known = footage_.as(format, width, kFootageHeight);
    return known;
  }

  const Video& footage_;
  std::map<std::pair<std::string, int>, Video> frames_;
};

void add_row(const SweptWork& work, std::vector<Cost> costs, Report& report) {
  std::ranges::sort(costs, std::greater(), &Cost::over_usual);
  const double usual = std::ranges::find(costs, work.usual_format, &Cost::format)->picoseconds;
  const auto dearest = [&](bool is_deep) {
    const Cost& cost = *std::ranges::find(costs, is_deep, &Cost::is_deep);
    return cost.format + " " + fixed(cost.over_usual, 2, "×");
  };
  Json all = Json::object();
  std::vector<double> odd;
  for (const Cost& cost : costs) {
    all[cost.format] = {{"picoseconds_a_byte", cost.picoseconds},
                        {"over_usual", cost.over_usual},
                        {"odd_width", cost.odd_width}};
    odd.push_back(cost.odd_width);
  }
  std::ranges::sort(odd);
  const Cost& worst = *std::ranges::max_element(costs, {}, &Cost::odd_width);
  report.add({{"Work", work.name},
              {"Usual format, ps a byte", work.usual_format + " " + fixed(usual, 0)},
              {"Dearest of 8 bits", dearest(false)},
              {"Dearest deeper", dearest(true)},
              {"Odd width, median", fixed(odd[odd.size() / 2], 2, "×")},
              {"Odd width, worst", worst.format + " " + fixed(worst.odd_width, 2, "×")}},
             {{"formats", all}});
}

}  // namespace

void sweep_formats(const Video& footage, Report& report) {
  report.begin("Sweep of formats");
  const SampleFile cube = SampleFile::cube(3);
  const SampleFile calibration = SampleFile::calibration();
  const std::vector<SweptWork> all = all_work(cube, calibration);
  Sweep sweep(footage);
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (!report.wants("Sweep: " + all[i].name)) continue;
    Report::show_progress(all[i].name, i, all.size());
    add_row(all[i], sweep.costs_of(all[i]), report);
  }
}

}  // namespace bench
