// Launch lines of several elements, beside the same lines with fuse=false.
#include <array>
#include <stdexcept>

#include "tests/bench/host/surveys.hpp"

namespace bench {
namespace {

struct ChainRow {
  std::string name;
  std::string line;  ///< @ is where our properties go, and CROP is the size of a 4:3 picture
  double target_2160p;
  double target_1080p;

  std::string line_for(int height, const std::string& settings) const {
    const std::string crop = "width=" + std::to_string(height / 3 * 4) + " height=" + std::to_string(height);
    return replaced(replaced(line, "CROP", crop), "@", "backend=host " + settings);
  }
};

const std::string kCropMirrorGamma =
    "hipcvcrop @ center=true CROP ! hipcvflip @ video-direction=horiz ! hipcvgamma @ gamma=1.5 ! ";
const std::string kToTensor = "hipcvtensor @ width=640 height=640 fit=letterbox";

const std::vector<ChainRow> kChains{
    {"To RGB, crop to 4:3, mirror, gamma, 640×640 tensor",
     "hipcvconvert @ ! capsfilter caps=video/x-raw,format=RGB ! " + kCropMirrorGamma + kToTensor, 4, 2},
    {"Crop to 4:3, mirror, gamma, linear resize to 960×720",
     kCropMirrorGamma + "hipcvresize @ ! capsfilter caps=video/x-raw,width=960,height=720", 3, 1.5},
    {"Rotate 2°, gamma, balance, sharpen, 640×640 tensor",
     "hipcvrotate @ angle=2 ! hipcvgamma @ gamma=1.5 ! hipcvbalance @ contrast=1.1 saturation=1.2 ! "
     "hipcvsharpen @ ! " +
         kToTensor,
     1.4, 1.2}};

bool have_same_bytes(GstBuffer* a, GstBuffer* b) {
  std::vector<std::uint8_t> bytes(gst_buffer_get_size(a));
  gst_buffer_extract(a, 0, bytes.data(), bytes.size());
  return gst_buffer_get_size(b) == bytes.size() && gst_buffer_memcmp(b, 0, bytes.data(), bytes.size()) == 0;
}

Json on_one_thread(const ChainRow& chain, int height, const Video& footage) {
  const Video input = footage.as("NV12", height / 9 * 16, height);
  Pipeline apart(chain.line_for(height, "n-threads=1 fuse=false"), input);
  Pipeline fused(chain.line_for(height, "n-threads=1"), input);
  if (!have_same_bytes(apart.next().get(), fused.next().get())) {
    throw std::runtime_error(chain.name + " gives other bytes when it is fused");
  }
  const std::array runners{apart.runner(), fused.runner()};
  const std::vector<double> times = best_times({&runners.front(), &runners.back()}, {});
  const double ratio = times[0] / times[1];
  const double target = height == 2160 ? chain.target_2160p : chain.target_1080p;
  return {{"Chain", chain.name},
          {"NV12 in", std::to_string(height) + "p"},
          {"`fuse=false`, µs", fixed(times[0], 0)},
          {"Fused, µs", fixed(times[1], 0)},
          {"Gain", fixed(ratio, 2, "×")},
          {"Target", fixed(target, 1, "×") + (ratio >= target ? ": met" : ": short")}};
}

Json side_by_side(const ChainRow& chain, int count, const Video& footage) {
  const auto rate = [&](const char* settings) {
    return run_together(chain.line_for(2160, settings), count, footage.as("NV12", 3840, 2160))
        .frames_a_second;
  };
  const double apart = rate("fuse=false");
  const double fused = rate("");
  return {{"Chain, from 2160p", chain.name},
          {"Pipelines", std::to_string(count)},
          {"`fuse=false`, frames a second", fixed(apart, 0)},
          {"Fused", fixed(fused, 0)},
          {"Gain", fixed(fused / apart, 2, "×")}};
}

}  // namespace

void measure_chains(const Video& footage, Report& report) {
  report.begin("Chains");
  for (const ChainRow& chain : kChains) {
    for (const int height : {2160, 1080}) {
      if (report.wants("Chains: " + chain.name)) report.add(on_one_thread(chain, height, footage));
    }
  }
  report.begin("Many pipelines of one chain");
  for (const ChainRow& chain : kChains) {
    for (const int count : {1, 16, 64}) {
      if (report.wants("Many pipelines: " + chain.name)) report.add(side_by_side(chain, count, footage));
    }
  }
}

}  // namespace bench
