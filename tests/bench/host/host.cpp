// Our elements on one thread, beside libyuv, OpenCV, Simd, zimg and the stock elements.
#include <gst/gst.h>
#include <libyuv.h>

#include <fstream>

#include "common/simd/target.hpp"
#include "common/threads/thread_pool.hpp"
#include "tests/bench/host/host_rows.hpp"
#include "tests/bench/host/optional_peers.hpp"
#include "tests/bench/host/scalers.hpp"
#include "tests/bench/host/surveys.hpp"

namespace bench {
namespace {

/// With libyuv's function from NV12 to packed pixels.
void from_nv12(decltype(libyuv::NV12ToRAW) convert, const Image& in, const Image& out) {
  convert(in.bytes.data, in.size.width, in.plane(1).data, in.size.width, out.bytes.data, stride(out.bytes),
          in.size.width, in.size.height);
}

void scale_nv12(const Image& in, const Image& out) {
  libyuv::NV12Scale(in.bytes.data, in.size.width, in.plane(1).data, in.size.width, in.size.width,
                    in.size.height, out.bytes.data, out.size.width, out.plane(1).data, out.size.width,
                    out.size.width, out.size.height, libyuv::kFilterBilinear);
}

void resize_planes(const Image& in, const Image& out, cv::InterpolationFlags filter = cv::INTER_LINEAR) {
  for (int p = 0; p < in.planes(); ++p) {
    cv::resize(in.plane(p), out.plane(p), out.plane(p).size(), 0, 0, filter);
  }
}

/// The peers convert with libyuv. OpenCV then splits the picture and makes floats, between bars that are
/// already black. Scaling first is less accurate, since it leaves chroma at half the tensor's resolution.
Race to_tensor(const Image& in, int side, int picture_height) {
  const Image rgb("RGB", in.size);
  const Image small("NV12", {side, picture_height});
  const Image picture("RGB", small.size);
  const cv::Mat tensor = cv::Mat::zeros(3 * side, side, CV_32FC1);
  const auto planes = std::make_shared<std::array<cv::Mat, 3>>();
  const auto make_floats = [=] {
    cv::split(picture.bytes, planes->data());
    for (int c = 0; c < 3; ++c) {
      const int top = c * side + (side - picture_height) / 2;
      (*planes)[c].convertTo(tensor.rowRange(top, top + picture_height), CV_32F, 1.0 / 255);
    }
  };
  const auto convert_first = [=] {
    from_nv12(libyuv::NV12ToRAW, in, rgb);
    resize_planes(rgb, picture);
    make_floats();
  };
  const auto scale_first = [=](bool with_libyuv) {
    with_libyuv ? scale_nv12(in, small) : resize_planes(in, small);
    from_nv12(libyuv::NV12ToRAW, small, picture);
    make_floats();
  };
  const std::string ours = cv::format("hipcvtensor backend=host n-threads=1 width=%d height=%d fit=%s", side,
                                      side, picture_height == side ? "stretch" : "letterbox");
  return {element("ours", ours, in, "other/tensors"),
          {library("libyuv+" + kOpenCv, tensor, convert_first),
           library("libyuv (scaling first)+" + kOpenCv, tensor, [=] { scale_first(true); }),
           library(kOpenCv + " (scaling first)+libyuv", tensor, [=] { scale_first(false); })},
          copy_of(in.bytes, tensor)};
}

Race convert_nv12(const Image& in, const std::string& format) {
  const Image out(format, in.size);
  const bool is_rgb = format == "RGB";
  Race race = elements("hipcvconvert", "videoconvert", in, out);
  race.peers.push_back(library("libyuv", out.bytes,
                               [=] { from_nv12(is_rgb ? libyuv::NV12ToRAW : libyuv::NV12ToARGB, in, out); }));
  race.peers.push_back(library(kOpenCv, out.bytes, [=] {
    convert_color(in.bytes, out.bytes, is_rgb ? cv::COLOR_YUV2RGB_NV12 : cv::COLOR_YUV2BGRA_NV12);
  }));
  return race;
}

Race convert_bgra(const Image& in) {
  const Image out("NV12", in.size);
  Race race = elements("hipcvconvert", "videoconvert", in, out);
  race.peers.push_back(library("libyuv", out.bytes, [=] {
    libyuv::ARGBToNV12(in.bytes.data, stride(in.bytes), out.bytes.data, out.size.width, out.plane(1).data,
                       out.size.width, in.size.width, in.size.height);
  }));
  return race;
}

Race resize(const Image& in, cv::Size size, cv::InterpolationFlags filter) {
  const Image out(in.format, size);
  Race race = filter == cv::INTER_AREA ? elements("hipcvresize interpolation=area", "", in, out)
                                       : elements("hipcvresize", "videoscale add-borders=false", in, out);
  if (in.format == "NV12") race.peers.push_back(library("libyuv", out.bytes, [=] { scale_nv12(in, out); }));
  race.peers.push_back(library(kOpenCv, out.bytes, [=] { resize_planes(in, out, filter); }));
  return race;
}

/// zimg always widens its filters when shrinking, as `antialias` does.
Race resize_like_zimg(const Image& in, cv::Size size, bool is_lanczos) {
  const Image out(in.format, size);
  Race race =
      elements(std::string("hipcvresize antialias=true interpolation=") + (is_lanczos ? "lanczos" : "cubic"),
               "", in, out);
  race.peers.push_back(zimg_resize(in, out, is_lanczos));
  return race;
}

Race mirror(const Image& in) {
  const Image out(in.format, in.size);
  Race race = elements("hipcvflip video-direction=horiz", "videoflip video-direction=horiz", in, out);
  race.peers.push_back(library("libyuv", out.bytes, [=] {
    libyuv::RGB24Mirror(in.bytes.data, stride(in.bytes), out.bytes.data, stride(out.bytes), in.size.width,
                        in.size.height);
  }));
  race.peers.push_back(library(kOpenCv, out.bytes, [=] { cv::flip(in.bytes, out.bytes, 1); }));
  return race;
}

Race quarter_turn(const Image& in) {
  const Image out(in.format, {in.size.height, in.size.width});
  Race race = elements("hipcvflip video-direction=90r", "videoflip video-direction=90r", in, out);
  const auto [width, height] = in.size;
  race.peers.push_back(library("libyuv", out.bytes, [=] {
    if (in.format == "BGRA") {
      libyuv::ARGBRotate(in.bytes.data, stride(in.bytes), out.bytes.data, stride(out.bytes), width, height,
                         libyuv::kRotate90);
    } else {
      libyuv::I420Rotate(in.bytes.data, width, in.plane(1).data, width / 2, in.plane(2).data, width / 2,
                         out.bytes.data, height, out.plane(1).data, height / 2, out.plane(2).data, height / 2,
                         width, height, libyuv::kRotate90);
    }
  }));
  race.peers.push_back(library(kOpenCv, out.bytes, [=] {
    for (int p = 0; p < in.planes(); ++p) cv::rotate(in.plane(p), out.plane(p), cv::ROTATE_90_CLOCKWISE);
  }));
  return race;
}

/// With so few pixels, all that is left is the element, and the harness around it.
Race overhead() {
  const Image tiny("NV12", {16, 16});
  cv::randu(tiny.bytes, 0, 256);
  return elements("hipcvflip video-direction=horiz", "videoflip video-direction=horiz", tiny, tiny);
}

std::vector<Row> basic_rows(const Sources& in) {
  static const cv::Size kHd(1280, 720);
  static const cv::Size kUneven(1000, 562);
  return {
      {"NV12 to a 640×640 letterboxed float tensor", kHeadline, [&] { return to_tensor(in.nv12, 640, 360); }},
      {"NV12 to a 416×416 stretched float tensor", kHeadline, [&] { return to_tensor(in.nv12, 416, 416); }},
      {"Convert NV12 to BGRA", kHeadline, [&] { return convert_nv12(in.nv12, "BGRA"); }},
      {"Convert NV12 to RGB", kHeadline, [&] { return convert_nv12(in.nv12, "RGB"); }},
      {"Convert BGRA to NV12", kHeadline, [&] { return convert_bgra(in.bgra); }},
      {"Linear resize to 720p, NV12", kHeadline, [&] { return resize(in.nv12, kHd, cv::INTER_LINEAR); }},
      {"Linear resize to 1000×562, NV12", {3}, [&] { return resize(in.nv12, kUneven, cv::INTER_LINEAR); }},
      {"Linear resize to 720p, RGB", kHeadline, [&] { return resize(in.rgb, kHd, cv::INTER_LINEAR); }},
      {"Linear resize to 1000×562, RGB", {3}, [&] { return resize(in.rgb, kUneven, cv::INTER_LINEAR); }},
      {"Area resize to 224×224, RGB", kHeadline, [&] { return resize(in.rgb, {224, 224}, cv::INTER_AREA); }},
      {"Cubic resize to 720p, I420", {1}, [&] { return resize_like_zimg(in.i420, kHd, false); }},
      {"Lanczos resize to 720p, I420", {1}, [&] { return resize_like_zimg(in.i420, kHd, true); }},
      {"Mirror, RGB", kHeadline, [&] { return mirror(in.rgb); }},
      {"Quarter turn, BGRA", kHeadline, [&] { return quarter_turn(in.bgra); }},
      {"Quarter turn, I420", {1}, [&] { return quarter_turn(in.i420); }},
      {"Overhead: mirror 16×16 NV12", {}, overhead},
  };
}

std::string processor_name() {
  std::ifstream file("/proc/cpuinfo");
  std::string line;
  while (std::getline(file, line) && !line.starts_with("model name")) continue;
  return line.substr(std::min(line.find(": ") + 2, line.size()));
}

bool run(Report& report) {
  gst_init(nullptr, nullptr);
  cv::setNumThreads(1);
  const Sources in(report.footage());
  const std::string target(name_of(hipcv::simd::best_target()));
  report.open("host-" + target, cv::format("%s, %d cores, %s", processor_name().c_str(),
                                           hipcv::available_cores(), target.c_str()));
  std::vector<Table> tables = host_tables(in);
  add_entries(second_opencv_entries(report.footage()), tables);
  add_entries(simd_entries(in), tables);
  Standing standing;
  for (const Table& table : tables) {
    report.begin(table.title);
    run_rows(table.rows, {}, report, standing);
  }
  add_headline(standing, report);
  measure_chains(in.nv12.video(), report);
  sweep_formats(in.nv12.video(), report);
  measure_scaling(in.nv12.video(), report);
  compare_jobs(report);
  return standing.all_agree;
}

}  // namespace

std::vector<Table> host_tables(const Sources& in) {
  const std::array families{
      std::pair{"Convert, resize, flip and tensor", &basic_rows},
      std::pair{"Transcoding", &transcoding_rows},
      std::pair{"Geometry", &geometry_rows},
      std::pair{"Filters", &filter_rows},
      std::pair{"Tone", &tone_rows},
      std::pair{"Analytics and several inputs", &analytics_rows},
      std::pair{"Drawing", &drawing_rows},
      std::pair{"Tracking", &tracking_rows},
      std::pair{"Motion", &motion_rows},
  };
  std::vector<Table> tables;
  tables.reserve(families.size());
  for (const auto& [title, family] : families) tables.push_back({title, family(in)});
  return tables;
}

}  // namespace bench

int main(int argc, char** argv) { return bench::run_program(argc, argv, bench::run); }
