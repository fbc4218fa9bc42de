// Calibration files and lens models, with OpenCV as the writer and the oracle.
#include <opencv2/calib3d.hpp>
#include <opencv2/core.hpp>

#include <cmath>
#include <limits>

#include "kernels/geometry/remap/lens.hpp"
#include "tests/support/files.hpp"

namespace hipcv::remap {
namespace {

constexpr Size kCalibrated{640, 480};
const cv::Matx33d kCamera(531.5, 0, 334.25, 0, 540.75, 229.5, 0, 0, 1);
/// To centre a fisheye's view, OpenCV 4.6 scales the wrong axis by fx / fy. We follow later versions, so it
/// is an oracle for that only where the two are equal.
const cv::Matx33d kSquareCamera(531.5, 0, 334.25, 0, 531.5, 229.5, 0, 0, 1);
const std::vector<double> kPinhole{-0.27, 0.09,  0.002,  -0.001, -0.02, 0.03, -0.01,
                                   0.004, 0.003, -0.001, -0.002, 0.001, 0.02, -0.015};
const std::vector<double> kFisheye{-0.04, 0.02, -0.01, 0.002};

cv::Matx33d camera_for(const cv::Matx33d& calibrated, Size frame) {
  const double x = 1.0 * frame.width / kCalibrated.width;
  const double y = 1.0 * frame.height / kCalibrated.height;
  return cv::Matx33d(x, 0, x / 2 - 0.5, 0, y, y / 2 - 0.5, 0, 0, 1) * calibrated;
}

/// Older OpenCVs fit the view to a picture one pixel too large, which shows as a zoom of a perfect lens.
cv::Mat optimal_camera(const cv::Matx33d& camera, const std::vector<double>& k, cv::Size size, double alpha) {
  const cv::Matx33d perfect = cv::getOptimalNewCameraMatrix(cv::Matx33d::eye(), cv::Vec4d(), {9, 9}, 0);
  const int excess = perfect(0, 0) < 0.99 ? 1 : 0;
  return cv::getOptimalNewCameraMatrix(camera, k, size - cv::Size(excess, excess), alpha, size);
}

/// Reads the positions back from the map that the kernels would sample with.
warp::Mapping positions_of(const Undistortion& lens, Size frame) {
  const auto map =
      std::make_shared<warp::PositionMap>(mapping_of(lens), Layout{Format::gray8, frame.width, frame.height});
  return [map](Point pixel) {
    const Point source = map->source_of({pixel.x + 0.5, pixel.y + 0.5}).value_or(Point{NAN, NAN});
    return Point{source.x - 0.5, source.y - 0.5};
  };
}

/// The largest distance from OpenCV's map, in pixels, on a grid that takes in the frame's corners.
double distance_from_opencv(const Undistortion& lens, const cv::Matx33d& camera, const std::vector<double>& k,
                            bool fisheye, double alpha, Size frame) {
  const cv::Size size(frame.width, frame.height);
  cv::Mat output(camera);
  cv::Mat xs;
  cv::Mat ys;
  if (fisheye) {
    if (alpha >= 0) {
      cv::fisheye::estimateNewCameraMatrixForUndistortRectify(camera, k, size, cv::Matx33d::eye(), output,
                                                              alpha);
    }
    cv::fisheye::initUndistortRectifyMap(camera, k, cv::Matx33d::eye(), output, size, CV_32FC1, xs, ys);
  } else {
    if (alpha >= 0) output = optimal_camera(camera, k, size, alpha);
    cv::initUndistortRectifyMap(camera, k, cv::noArray(), output, size, CV_32FC1, xs, ys);
  }
  const warp::Mapping mapping = positions_of(lens, frame);
  double worst = 0;
  for (int i = 0; i < 33 * 33; ++i) {
    const int x = i % 33 * (frame.width - 1) / 32;
    const int y = i / 33 * (frame.height - 1) / 32;
    const Point source = mapping({1.0 * x, 1.0 * y});
    const double distance = std::hypot(source.x - xs.at<float>(y, x), source.y - ys.at<float>(y, x));
    if (std::isnan(distance)) return distance;
    worst = std::max(worst, distance);
  }
  return worst;
}

class Calibrations : public WithFiles {
 protected:
  /// With the keys of OpenCV's calibration tutorial.
  std::string saved_by_opencv(const std::string& name, const std::vector<double>& k, bool fisheye = false,
                              int flags = 0) const {
    cv::FileStorage file(path(name), cv::FileStorage::WRITE | flags);
    file << "calibration_time" << "Mon 1 Jan \"noon\" // or so" << "image_width" << kCalibrated.width
         << "image_height" << kCalibrated.height;
    file.writeComment("flags: +fix_k4 +fix_k5");
    file << "flags" << 6144 << "fisheye_model" << static_cast<int>(fisheye);
    file << "camera_matrix" << cv::Mat(fisheye ? kSquareCamera : kCamera) << "distortion_coefficients"
         << cv::Mat(k);
    file << "avg_reprojection_error" << std::numeric_limits<double>::quiet_NaN();
    file << "image_points" << cv::Mat(13, 54, CV_32FC2, cv::Scalar(1.5, 2));
    return path(name);
  }

  void expect_opencvs_maps(const std::string& name, const std::vector<double>& k, bool fisheye) const {
    const Result<Calibration> calibration = read_calibration(saved_by_opencv(name, k, fisheye));
    ASSERT_TRUE(calibration) << calibration.error().message;
    for (const Size frame : {kCalibrated, Size{1280, 960}, Size{427, 320}}) {
      const cv::Matx33d camera = camera_for(fisheye ? kSquareCamera : kCamera, frame);
      for (const double alpha : {-1.0, 0.0, 0.4, 1.0}) {
        if (fisheye && alpha >= 0 && camera(0, 0) != camera(1, 1)) continue;
        const Result<Undistortion> lens = undistortion(*calibration, Model::automatic, alpha, frame);
        ASSERT_TRUE(lens) << lens.error().message;
        EXPECT_LT(distance_from_opencv(*lens, camera, k, fisheye, alpha, frame), 1e-3)
            << name << ", " << k.size() << " coefficients, width " << frame.width << ", alpha " << alpha;
      }
    }
  }

  Result<Calibration> read(const std::string& text, const std::string& camera = "") const {
    return read_calibration(file_of(text), camera);
  }

  void expect_small_camera(const std::string& text, bool fisheye = false,
                           const std::string& camera = "") const {
    SCOPED_TRACE(text);
    const Result<Calibration> calibration = read(text, camera);
    ASSERT_TRUE(calibration) << calibration.error().message;
    EXPECT_EQ(calibration->camera, (Matrix3{{50, 0, 32, 0, 51, 24, 0, 0, 1}}));
    EXPECT_EQ(calibration->distortion, (std::array<double, 14>{-0.25, 0.1, 0, 1e-5}));
    EXPECT_EQ(calibration->size, (Size{64, 48}));
    EXPECT_EQ(calibration->fisheye, fisheye);
  }
};

/// OpenCV chooses the format by the name.
const std::vector<std::string> kFileNames =
    HIPCV_READS_XML ? std::vector<std::string>{"camera.yml", "camera.json", "camera.xml"}
                    : std::vector<std::string>{"camera.yml", "camera.json"};

const std::string kMatrixLine = "K: [50, 0, 32, 0, 51, 24, 0, 0, 1]\n";
const std::string kDistortionLine = "D: [-0.25, 0.1, 0, 1e-05]\n";
const std::string kLensLines = kMatrixLine + kDistortionLine;

TEST_F(Calibrations, PinholeAgreesWithOpenCv) {
  for (const int count : {4, 5, 8, 12, 14}) {
    for (const std::string& name : kFileNames) {
      expect_opencvs_maps(name, {kPinhole.begin(), kPinhole.begin() + count}, false);
    }
  }
}

TEST_F(Calibrations, FisheyeAgreesWithOpenCv) {
  for (const std::string& name : kFileNames) expect_opencvs_maps(name, kFisheye, true);
}

TEST(Lens, TakesTheModelGivenAndSkewAsOpenCvDoes) {
  const cv::Matx33d camera(300, 1.5, 330, 0, 300, 250, 0, 0, 1);
  for (const bool fisheye : {false, true}) {
    Calibration calibration;
    std::ranges::copy(camera.val, calibration.camera.m.begin());
    std::ranges::copy(kFisheye, calibration.distortion.begin());
    calibration.fisheye = !fisheye;
    for (const double alpha : {-1.0, 0.5}) {
      const Result<Undistortion> lens =
          undistortion(calibration, fisheye ? Model::fisheye : Model::pinhole, alpha, {700, 500});
      ASSERT_TRUE(lens) << lens.error().message;
      EXPECT_LT(distance_from_opencv(*lens, camera, kFisheye, fisheye, alpha, {700, 500}), 1e-3)
          << fisheye << alpha;
    }
  }
}

TEST(Lens, APerfectLensMovesNothingAtAnyAlpha) {
  const Calibration calibration{{{500, 0, 300, 0, 510, 250, 0, 0, 1}}, {}, kCalibrated};
  for (const double alpha : {-1.0, 0.0, 1.0}) {
    const Result<Undistortion> lens = undistortion(calibration, Model::automatic, alpha, {1280, 960});
    ASSERT_TRUE(lens) << lens.error().message;
    const warp::Mapping source = positions_of(*lens, {1280, 960});
    for (const Point at : {Point{0, 0}, Point{1279, 959}}) {
      EXPECT_LT(std::hypot(source(at).x - at.x, source(at).y - at.y), 1e-9) << alpha;
    }
  }
}

TEST(Lens, RefusesWhatCannotWork) {
  Calibration calibration{{{500, 0, 960, 0, 500, 540, 0, 0, 1}}, {-0.01}, Size{1920, 1080}};
  EXPECT_TRUE(undistortion(calibration, Model::pinhole, -1, {854, 480}));
  EXPECT_TRUE(undistortion({calibration.camera, {}, Size{3840, 2160}}, Model::pinhole, -1, {2704, 1520}));
  EXPECT_TRUE(fails_with(undistortion(calibration, Model::pinhole, -1, {640, 480}),
                         "1920x1080 and the stream is 640x480"));
  EXPECT_TRUE(fails_with(undistortion(calibration, Model::pinhole, -1, {1920, 1088}), "aspect ratio"));
  for (const double alpha : {-2.0, -0.5, 1.5, std::nan("")}) {
    EXPECT_TRUE(fails_with(undistortion(calibration, Model::pinhole, alpha, {1920, 1080}), "must be -1"));
  }
  EXPECT_TRUE(fails_with(undistortion(calibration, Model::pinhole, 0, {1, 1}), "use alpha -1"));
  // As a fisheye, this lens sees more than 180 degrees across.
  EXPECT_TRUE(undistortion(calibration, Model::fisheye, -1, {1920, 1080}));
  EXPECT_TRUE(fails_with(undistortion(calibration, Model::fisheye, 0, {1920, 1080}), "use alpha -1"));
  calibration.distortion[4] = 0.1;
  EXPECT_TRUE(
      fails_with(undistortion(calibration, Model::fisheye, -1, {1920, 1080}), "4 distortion coefficients"));
}

TEST_F(Calibrations, ReadsOldOpenCvFiles) {
  const std::string text = R"(%YAML:1.0
calibration_Time: "Tue 03 Mar 2015"
image_Width: 64
image_Height: 48
Camera_Matrix: !!opencv-matrix
   rows: 3
   cols: 3
   dt: d
   data: [ 50., 0., 3.2000000000000000e+001, 0.,
       51., 24., 0., 0., 1. ]
Distortion_Coefficients: !!opencv-matrix
   rows: 5
   cols: 1
   dt: d
   data: [ -2.5000000000000000e-001, 1.e-001, 0., 1.e-005, 0. ]
features:
   - { x:167, y:49, lbp:[ 1, 0 ] }
)";
  expect_small_camera(text);
  std::string from_windows = "\xef\xbb\xbf";
  for (const char c : text) from_windows += c == '\n' ? std::string("\r\n\r\n") : std::string(1, c);
  expect_small_camera(from_windows);
  std::string with_bare_returns = text;
  std::ranges::replace(with_bare_returns, '\n', '\r');
  expect_small_camera(with_bare_returns);
}

TEST_F(Calibrations, ReadsRosFilesAndLeavesOutTheirProjection) {
  const std::string text = R"(image_width: 64
image_height: 48
camera_name: narrow_stereo/left
camera_matrix:
  rows: 3
  cols: 3
  data: [50, 0, 32, 0, 51, 24, 0, 0, 1]
distortion_coefficients:
  rows: 1
  cols: 4
  data: [-0.25, 0.1, 0, 0.00001]
rectification_matrix: {rows: 3, cols: 3, data: [0.8, 0.6, 0, -0.6, 0.8, 0, 0, 0, 1]}
projection_matrix: {rows: 3, cols: 4, data: [45, 0, 31, 0, 0, 46, 23, 0, 0, 0, 1, 0]}
distortion_model: )";
  expect_small_camera(text + "plumb_bob");
  expect_small_camera(text + "rational_polynomial");
  expect_small_camera(text + "equidistant", true);
  EXPECT_TRUE(fails_with(read(text + "double_sphere"), "distortion_model (line 14) is 'double_sphere'"));
  expect_small_camera("header: {seq: 1}\nheight: 48\nwidth: 64\n" + kLensLines +
                      "roi: {width: 0, height: 0}\n---\n");
}

TEST_F(Calibrations, ReadsWhatScriptsDump) {
  expect_small_camera(
      R"({"mtx":[[50.0,0,32],[0,51,24],[0,0,1]],"dist":[[-0.25,0.1,0,1e-05,0]],"image_size":[64,48]})");
  expect_small_camera(
      kMatrixLine +
          "D:\n- - -0.25\n- - +0.1\n- - 0\n- - 1.0e-05\nDIM: !!python/tuple [64, 48]\nmodel: Fisheye",
      true);
  expect_small_camera(kLensLines +
                      "cameraResolution: {width: 64, height: 48}\nwidth: 9\nheight: 6\nmodel: C920");
  const Result<Calibration> sizeless = read(kLensLines);
  ASSERT_TRUE(sizeless);
  EXPECT_FALSE(sizeless->size);
}

TEST_F(Calibrations, ReadsJsonWithEscapedEmoji) {
  expect_small_camera(R"({"note": "\ud83d\udcf7 \uD83D\uDE00 \\ud83d \u00e9", "error": NaN,
      "K": [50, 0, 32, 0, 51, 24, 0, 0, 1], "D": [-0.25, 0.1, 0, 1e-05], "image_size": [64, 48]})");
}

TEST_F(Calibrations, ReadsKalibrsCameraChains) {
  const auto camera = [](const std::string& name, const std::string& projection, const std::string& lens) {
    return name +
           ":\n  T_cn_cnm1:\n  - [1.0, 0.0, 0.0, 0.1]\n  cam_overlaps: [0]\n  camera_model: " + projection +
           "\n  distortion_model: " + lens + "\n  resolution: [64, 48]\n  rostopic: /camera/image_raw\n";
  };
  const std::string pinhole = "pinhole\n  intrinsics: [50, 51, 32, 24]";
  const std::string coefficients = "\n  distortion_coeffs: [-0.25, 0.1, 0, 1.0e-05]";
  const std::string first = camera("cam0", pinhole, "radtan" + coefficients);
  const std::string chain = first + camera("cam1", pinhole, "equidistant" + coefficients) +
                            camera("cam2", "ds\n  intrinsics: [-0.2, 0.6, 50, 51, 32, 24]", "none") +
                            camera("cam3", pinhole, "fov\n  distortion_coeffs: [0.9]") +
                            camera("cam4", pinhole, "none\n  distortion_coeffs: []");
  expect_small_camera(first);
  expect_small_camera(chain, false, "cam0");
  expect_small_camera(chain, true, "cam1");
  EXPECT_TRUE(fails_with(read(chain, "cam2"), "camera_model (line 25) is 'ds', which is not supported"));
  EXPECT_TRUE(fails_with(read(chain, "cam3"), "is 'fov'"));
  EXPECT_TRUE(read(chain, "cam4"));
  EXPECT_TRUE(fails_with(read(chain), "has 5 cameras; set camera to cam0, cam1, cam2, cam3 or cam4"));
  EXPECT_TRUE(fails_with(read(first, "left"), "has no camera 'left'; set camera to cam0"));
  EXPECT_TRUE(fails_with(read(first + first, "cam0"), "2 cameras named 'cam0'"));
  EXPECT_TRUE(fails_with(read(kLensLines, "cam0"), "leave camera unset"));
  expect_small_camera(chain + kLensLines + "image_size: [64, 48]");
}

TEST_F(Calibrations, ChoosesOneOfAStereoPair) {
  using Keys = std::array<std::string, 6>;
  for (const std::string& name : kFileNames) {
    for (const auto& [matrix1, lens1, matrix2, lens2, one, other] :
         {Keys{"M1", "D1", "M2", "D2", "1", "2"},
          Keys{"cameraMatrixL", "distCoeffsL", "cameraMatrixR", "distCoeffsR", "l", "r"},
          Keys{"left_K", "left_D", "right_K", "right_D", "left", "right"}}) {
      cv::FileStorage file(path(name), cv::FileStorage::WRITE);
      file << matrix1 << cv::Mat(kCamera) << lens1 << cv::Mat(kPinhole) << matrix2 << cv::Mat(kSquareCamera)
           << lens2 << cv::Mat(kFisheye);
      file << "R1" << cv::Mat(cv::Matx33d::eye()) << "k3" << 0.5 << "imageSize" << cv::Size(640, 480);
      file.release();
      EXPECT_TRUE(fails_with(read_calibration(path(name)),
                             std::string("set camera to ").append(one).append(" or ").append(other)));
      const Result<Calibration> first = read_calibration(path(name), one);
      const Result<Calibration> second = read_calibration(path(name), other);
      ASSERT_TRUE(first && second) << name << ' ' << matrix1;
      EXPECT_TRUE(std::ranges::equal(first->camera.m, kCamera.val) &&
                  std::ranges::equal(first->distortion, kPinhole));
      EXPECT_TRUE(std::ranges::equal(second->camera.m, kSquareCamera.val) &&
                  second->distortion[0] == kFisheye[0]);
      EXPECT_EQ(second->size, kCalibrated);
    }
  }
}

TEST_F(Calibrations, ReadsGyroflowsProfiles) {
  const auto profile = [](const std::string& more) {
    return R"({"camera_model": "Action 1", "lens_model": "Wide", "calib_dimension": {"w": 64, "h": 48},
        "output_dimension": {"w": 64, "h": 36}, "calib_params": {"camera_matrix": []},
        "fisheye_params": {"RMS_error": 0.3, "camera_matrix": [[50, 0, 32], [0, 51, 24], [0, 0, 1]],
                           "distortion_coeffs": [-0.25, 0.1, 0, 1e-5], "radial_distortion_limit": null})" +
           more + "}";
  };
  expect_small_camera(profile(""), true);
  expect_small_camera(
      profile(R"(, "distortion_model": null, "digital_lens": null, "input_vertical_stretch": 1.0)"), true);
  expect_small_camera(profile(R"(, "distortion_model": "opencv_fisheye", "input_vertical_stretch": 0.0)"),
                      true);
  expect_small_camera(profile(R"(, "distortion_model": "opencv_standard")"));
  EXPECT_TRUE(fails_with(read(profile(R"(, "distortion_model": "poly5")")), "is 'poly5'"));
  EXPECT_TRUE(fails_with(read(profile(R"(, "digital_lens": "gopro_superview")")), "stretched"));
  EXPECT_TRUE(fails_with(read(profile(R"(, "input_horizontal_stretch": 1.33)")), "stretched"));
}

TEST_F(Calibrations, ReadsXmlWithinBoundsOrSaysThatTheBuildCannot) {
  const auto storage = [](const std::string& inside) {
    return "<opencv_storage>\n" + inside + "</opencv_storage>";
  };
  const std::string camera = "<K>50 0 32 0 51 24 0 0 1</K><D><_>-0.25 0.1</_><_>0 1e-5</_></D>";
  if (!HIPCV_READS_XML) {
    EXPECT_TRUE(fails_with(read(storage(camera)), "-Dxml=enabled"));
    return;
  }
  expect_small_camera(
      storage("<image_size>64 48</image_size><left>" + camera + "<model>\"fisheye\"</model></left>"), true);
  EXPECT_TRUE(fails_with(read(storage("<K>1 x</K>")), "K (line 2) holds 'x'"));
  EXPECT_TRUE(fails_with(read(storage("<K>1</D>")), "not valid XML at line 2"));
  EXPECT_TRUE(fails_with(read("<calibration/>"), "not OpenCV's"));
  EXPECT_TRUE(fails_with(read("<!DOCTYPE a [<!ENTITY b 'c'>]>" + storage("&b;")), "DOCTYPE"));
  std::string deep;
  for (int i = 0; i < 10000; ++i) deep += "<a>";
  EXPECT_TRUE(fails_with(read(deep), "too deeply"));
}

TEST_F(Calibrations, NamesWhatIsWrong) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"", "empty"},
      {"just words", "keys such as camera_matrix"},
      {"a: 1\nb: [1, 2\nc: }", "not valid YAML or JSON at line 3"},
      {kDistortionLine, "no camera_matrix"},
      {kMatrixLine, "no distortion_coefficients"},
      {"M1: [50, 0, 32, 0, 51, 24, 0, 0, 1]", "no distortion_coefficients"},
      {"K: [50, 51, 32, 24]", "K (line 1) has 4 numbers"},
      {"K: [0, 0, 0, 0, 0, 0, 0, 0, 0]", "not been calibrated"},
      {"K: [50, 0, 0, 0, 51, 0, 32, 24, 1]", "transpose"},
      {"K: [50, 0, 32, 0, -51, 24, 0, 0, 1]", "not of the form"},
      {"K: [[50, 0], [32, 0, 51, 24], [0, 0, 1]]", "different lengths"},
      {"K: !!python/object/apply:numpy.core.multiarray._reconstruct {args: []}", "tolist()"},
      {kMatrixLine + "D: [1, 2, 3, 4, 5, 6]", "D (line 2) has 6 numbers"},
      {kMatrixLine + "D: [1, 2, .Nan, 4]", "'.Nan', which is not a finite number"},
      {kMatrixLine + "D: [1, 2, '0,5', 4]", "'0,5'"},
      {kMatrixLine + "D: [1, 2, null, 4]", "lacks a value"},
      {kMatrixLine + "D: {rows: 1, cols: 5, data: [1, 2, 3, 4]}", "but 4 numbers"},
      {kLensLines + kMatrixLine, "K (line 3) repeats K (line 1)"},
      {kLensLines + "mtx: []", "K (line 1) and mtx (line 3)"},
      {kLensLines + "image_width: 64", "no height"},
      {kLensLines + "image_width: 64.5\nimage_height: 48", "image_width (line 3) must be a whole number"},
      {kLensLines + "image_size: [48, 64, 3]", "a width and a height"},
      {kLensLines + "fisheye_model: 2", "must be 0, 1"},
      {kLensLines + "fisheye_model: 1\ndistortion_model: plumb_bob", "says that it is not"},
  };
  for (const auto& [text, words] : cases) EXPECT_TRUE(fails_with(read(text), words)) << text;
  EXPECT_TRUE(fails_with(read_calibration(saved_by_opencv("camera.yml.gz", kFisheye)), "gunzip"));
  for (const std::string& name : kFileNames) {
    EXPECT_TRUE(fails_with(read_calibration(saved_by_opencv(name, kFisheye, false, cv::FileStorage::BASE64)),
                           "base64"));
  }
}

TEST_F(Calibrations, RefusesWhatWouldNotEnd) {
  std::string padded = kLensLines + "#";
  padded.resize(kMaxCalibrationBytes, '.');
  EXPECT_TRUE(read(padded));
  EXPECT_TRUE(fails_with(read(padded + "."), "1 MiB"));
  EXPECT_TRUE(fails_with(read_calibration(path("")), "directory"));
  EXPECT_TRUE(fails_with(read("K: " + std::string(10000, '[')), "too deeply"));
  EXPECT_TRUE(fails_with(read("K: &self [*self]"), "too deeply"));

  std::ostringstream bomb;
  bomb << "a0: &a0 [1, 1]\n";
  for (int i = 1; i <= 64; ++i) {
    bomb << 'a' << i << ": &a" << i << " [*a" << i - 1 << ", *a" << i - 1 << "]\n";
  }
  EXPECT_TRUE(fails_with(read(bomb.str() + "K: *a64"), "too deeply"));
}

}  // namespace
}  // namespace hipcv::remap
