// Crop, border, rotate, warp and remap, beside OpenCV and the stock elements. OpenCV takes YUV plane by
// plane.
#include <opencv2/calib3d.hpp>

#include "common/threads/thread_pool.hpp"
#include "tests/bench/host/host_rows.hpp"
#include "tests/bench/host/sample_files.hpp"

namespace bench {
namespace {

/// `work(plane, black)` fills a plane of `out`.
template <class Work>
Runner opencv_by_plane(const Image& out, const Work& work) {
  return library(kOpenCv, out.bytes, [=] {
    for (int p = 0; p < out.planes(); ++p) work(p, black_in(out, p));
  });
}

Race crop(const Image& in, cv::Rect area) {
  const Image out(in.format, area.size());
  Race race =
      elements(cv::format("hipcvcrop x=%d y=%d width=%d height=%d", area.x, area.y, area.width, area.height),
               cv::format("videocrop left=%d top=%d right=%d bottom=%d", area.x, area.y,
                          in.size.width - area.br().x, in.size.height - area.br().y),
               in, out);
  race.copy = copy_of(out.bytes, out.bytes);
  race.peers.push_back(opencv_by_plane(out, [=](int p, const cv::Scalar& /*black*/) {
    in.plane(p)({area.tl() / (p + 1), out.plane(p).size()}).copyTo(out.plane(p));
  }));
  return race;
}

Race add_border(const Image& in, const std::string& name, cv::BorderTypes border) {
  constexpr int kWidth = 64;
  const Image out(in.format, in.size + cv::Size(2 * kWidth, 2 * kWidth));
  Race race =
      elements(cv::format("hipcvborder top=%1$d bottom=%1$d left=%1$d right=%1$d border=", kWidth) + name, "",
               in, out);
  race.peers.push_back(opencv_by_plane(out, [=](int p, const cv::Scalar& black) {
    const int width = kWidth >> p;
    cv::copyMakeBorder(in.plane(p), out.plane(p), width, width, width, width, border | cv::BORDER_ISOLATED,
                       black);
  }));
  return race;
}

Race rotate(const Image& in, double angle, cv::InterpolationFlags filter) {
  const Image out(in.format, in.size);
  Race race = elements(cv::format("hipcvrotate angle=%g interpolation=%s", angle,
                                  std::array{"nearest", "linear", "cubic"}[filter]),
                       "", in, out);
  race.peers.push_back(opencv_by_plane(out, [=](int p, const cv::Scalar& black) {
    cv::warpAffine(in.plane(p), out.plane(p), rotation_of(in, p, angle), out.plane(p).size(), filter,
                   cv::BORDER_CONSTANT, black);
  }));
  return race;
}

Race keystone(const Image& in) {
  const Image out(in.format, in.size);
  Race race = elements("hipcvwarp corners=<200,100,1750,60,1880,1050,40,1000>", "", in, out);
  const std::array<cv::Point2f, 4> from{{{200, 100}, {1750, 60}, {1880, 1050}, {40, 1000}}};
  const std::array<cv::Point2f, 4> to{{{0, 0}, {1919, 0}, {1919, 1079}, {0, 1079}}};
  const cv::Matx33d forward = cv::getPerspectiveTransform(from.data(), to.data());
  race.peers.push_back(opencv_by_plane(out, [=](int p, const cv::Scalar& black) {
    cv::warpPerspective(in.plane(p), out.plane(p), site_of(p).inv() * forward * site_of(p),
                        out.plane(p).size(), cv::INTER_LINEAR, cv::BORDER_CONSTANT, black);
  }));
  return race;
}

/// OpenCV gets its fastest maps, which are fixed point.
Race correct_lens(const Image& in) {
  const SampleFile file = SampleFile::calibration();
  const Image out(in.format, in.size);
  Race race = elements("hipcvremap calibration=" + file.quoted(), "", in, out);
  race.ours.run();

  std::array<std::array<cv::Mat, 2>, 2> maps;
  for (int p = 0; p < 2; ++p) {
    const cv::Matx33d own = site_of(p).inv() * SampleFile::kCamera;
    cv::initUndistortRectifyMap(own, SampleFile::kDistortion, cv::noArray(), own, in.size / (p + 1), CV_16SC2,
                                maps[p][0], maps[p][1]);
  }
  race.peers.push_back(opencv_by_plane(out, [=](int p, const cv::Scalar& black) {
    cv::remap(in.plane(p), out.plane(p), maps[p][0], maps[p][1], cv::INTER_LINEAR, cv::BORDER_CONSTANT,
              black);
  }));
  return race;
}

/// Each run makes a new map and corrects a frame with it. We build maps on every core, so OpenCV has them
/// too.
Race change_alpha(const Image& footage, int zoom) {
  constexpr double kAlpha = 0.5;
  const std::shared_ptr<const SampleFile> file(new SampleFile(SampleFile::calibration()));
  const Image in(footage.format, footage.size * zoom);
  const Image out(in.format, in.size);
  for (int p = 0; p < 2; ++p) cv::resize(footage.plane(p), in.plane(p), in.plane(p).size());
  const auto next_alpha = [file, step = 0]() mutable { return kAlpha + 1e-6 * ++step; };
  Race race{changing_element("hipcvremap name=it backend=host calibration=" + file->quoted(), in, "it::alpha",
                             next_alpha),
            {},
            copy_of(in.bytes, out.bytes)};

  const cv::Matx33d camera =
      cv::Matx33d(zoom, 0, (zoom - 1) / 2.0, 0, zoom, (zoom - 1) / 2.0, 0, 0, 1) * SampleFile::kCamera;
  const auto maps = std::make_shared<std::array<std::array<cv::Mat, 2>, 2>>();
  race.peers.push_back(opencv_by_plane(out, [=](int p, const cv::Scalar& black) {
    auto& [whole, fraction] = (*maps)[p];
    const cv::Matx33d view = cv::getOptimalNewCameraMatrix(camera, SampleFile::kDistortion, in.size, kAlpha);
    cv::setNumThreads(hipcv::available_cores());
    cv::initUndistortRectifyMap(site_of(p).inv() * camera, SampleFile::kDistortion, cv::noArray(),
                                site_of(p).inv() * view, in.size / (p + 1), CV_16SC2, whole, fraction);
    cv::remap(in.plane(p), out.plane(p), whole, fraction, cv::INTER_LINEAR, cv::BORDER_CONSTANT, black);
    cv::setNumThreads(1);
  }));
  return race;
}

}  // namespace

std::vector<Row> geometry_rows(const Sources& in) {
  return {
      {"Crop to 1600×900, RGB", {1, true}, [&] { return crop(in.rgb, {161, 91, 1600, 900}); }},
      {"Crop to 1600×900, NV12", {1, true}, [&] { return crop(in.nv12, {162, 92, 1600, 900}); }},
      {"Crop to 1600×900, NV12, odd origin", {}, [&] { return crop(in.nv12, {161, 91, 1600, 900}); }},
      {"Border of 64, constant, NV12",
       {1, true},
       [&] { return add_border(in.nv12, "constant", cv::BORDER_CONSTANT); }},
      {"Border of 64, reflect, RGB",
       {1, true},
       [&] { return add_border(in.rgb, "reflect", cv::BORDER_REFLECT); }},
      {"Rotate 7°, linear, RGB", kHeadline, [&] { return rotate(in.rgb, 7, cv::INTER_LINEAR); }},
      {"Rotate 7°, linear, BGRA", {1}, [&] { return rotate(in.bgra, 7, cv::INTER_LINEAR); }},
      {"Rotate 7°, linear, NV12", {1}, [&] { return rotate(in.nv12, 7, cv::INTER_LINEAR); }},
      {"Rotate 7°, linear, I420", {1}, [&] { return rotate(in.i420, 7, cv::INTER_LINEAR); }},
      {"Rotate 7°, nearest, RGB", {1}, [&] { return rotate(in.rgb, 7, cv::INTER_NEAREST); }},
      {"Rotate 7°, cubic, RGB", {1}, [&] { return rotate(in.rgb, 7, cv::INTER_CUBIC); }},
      {"Rotate 45°, linear, RGB", {1}, [&] { return rotate(in.rgb, 45, cv::INTER_LINEAR); }},
      {"Warp in perspective, linear, RGB", {1}, [&] { return keystone(in.rgb); }},
      {"Warp in perspective, linear, NV12", {1}, [&] { return keystone(in.nv12); }},
      {"Remap for a lens, linear, RGB", {1}, [&] { return correct_lens(in.rgb); }},
      {"Remap for a lens, linear, NV12", {1}, [&] { return correct_lens(in.nv12); }},
      {"Remap with a new alpha, NV12, on all cores", {1}, [&] { return change_alpha(in.nv12, 1); }},
      {"Remap with a new alpha, NV12 at 4K, on all cores", {1}, [&] { return change_alpha(in.nv12, 2); }},
  };
}

}  // namespace bench
