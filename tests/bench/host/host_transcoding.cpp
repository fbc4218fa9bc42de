// Scaling for viewing, tone mapping, professional formats and deinterlacing, beside FFmpeg, zimg and libyuv.
#include <libyuv.h>

#include "tests/bench/host/host_rows.hpp"
#include "tests/bench/host/scalers.hpp"

namespace bench {
namespace {

const cv::Size kUltraHd(3840, 2160);
const std::string kOneThread = " backend=host n-threads=1";

/// Returns the footage in another format, size or colorimetry.
Video converted(const Image& footage, const std::string& format, cv::Size size,
                const std::string& colorimetry = "bt601") {
  const std::string caps =
      cv::format("video/x-raw,format=%s,width=%d,height=%d,framerate=30/1,chroma-site=jpeg,colorimetry=%s",
                 format.c_str(), size.width, size.height, colorimetry.c_str());
  return {caps, Owned<GstBuffer>(
                    gst_buffer_copy_deep(Pipeline("hipcvconvertscale", footage.video(), caps).next().get()))};
}

cv::Mat bytes_in(GstBuffer* buffer) {
  cv::Mat bytes(1, static_cast<int>(gst_buffer_get_size(buffer)), CV_8U);
  gst_buffer_extract(buffer, 0, bytes.data, bytes.total());
  return bytes;
}

Levels byte_levels(const cv::Mat& bytes) { return {bytes.datastart, bytes.dataend}; }

/// The output is read as `checked_caps`, to which videoconvert takes it.
Runner converter(const std::string& name, const std::string& line, const Video& in,
                 const std::string& out_caps, const std::string& checked_caps) {
  const auto pipeline = std::make_shared<Pipeline>(line, in, out_caps);
  return {name, [=] { pipeline->next(); },
          [=] {
            return byte_levels(
                bytes_in(Pipeline("videoconvert", {out_caps, pipeline->next()}, checked_caps).next().get()));
          }};
}

Race scale(const Image& footage, const std::string& format, cv::Size from, cv::Size to) {
  const auto scaled_footage = [&](const std::string& name) {
    Image image(name, from);
    std::copy_n(bytes_in(converted(footage, name, from).buffer.get()).data, image.bytes.total(),
                image.bytes.data);
    return image;
  };
  const Image in = scaled_footage(format);
  Race race = elements("hipcvconvertscale", "", in, Image(format, to));
  race.peers.push_back(ffmpeg_filters("swscale", cv::format("scale=%d:%d:flags=bicubic", to.width, to.height),
                                      std::array{in.video()}));
  // zimg has no NV12, so it always gets I420. Its chroma is interleaved for the check, outside the timing.
  const Image planar("I420", to);
  Runner zimg = zimg_resize(scaled_footage("I420"), planar, false);
  if (format == "NV12") {
    zimg.output = [=, fill = zimg.output] {
      fill();
      const Image out("NV12", to);
      planar.plane(0).copyTo(out.plane(0));
      cv::merge(std::vector{planar.plane(1), planar.plane(2)}, out.plane(1));
      return levels_of(out.bytes);
    };
  }
  race.peers.push_back(zimg);
  return race;
}

/// FFmpeg has no BT.2390 curve. Its `mobius` also leaves all but the highlights as they are.
Race tone_map(const Image& footage, const std::string& colorimetry, const char* transfer) {
  const std::array in{converted(footage, "I420_10LE", kUltraHd, colorimetry)};
  const Image out("I420", kFullHd);
  const std::string caps = replaced(out.caps(), "bt601", "bt709");
  const std::string graph = cv::format(
      "zscale=1920:1080:filter=bicubic:tin=%s:pin=2020:min=2020_ncl:rin=tv:t=linear:p=709:npl=203,format="
      "gbrpf32le,"
      "tonemap=mobius:param=0.45:desat=0:peak=4.93,zscale=tin=linear:pin=709:t=709:p=709:m=709:r=tv,format="
      "yuv420p",
      transfer);
  return {converter("ours", "hipcvconvertscale" + kOneThread, in[0], caps, caps),
          {ffmpeg_filters("zscale+tonemap", graph, in)},
          copy_of(bytes_in(in[0].buffer.get()), out.bytes)};
}

/// libyuv takes 10-bit 4:2:2 to I420 in one call, and its chroma is then interleaved.
Runner libyuv_to_nv12(const cv::Mat& in, bool is_deep) {
  const Image out("NV12", kFullHd);
  const cv::Mat chroma(2, kFullHd.area() / 4, CV_8U);
  return library("libyuv", out.bytes, [=] {
    const auto [width, height] = kFullHd;
    const std::ptrdiff_t area = kFullHd.area();
    if (is_deep) {
      const auto* words = in.ptr<std::uint16_t>();
      libyuv::I210ToI420(words, width, words + area, width / 2, words + area * 3 / 2, width / 2,
                         out.bytes.data, width, chroma.data, width / 2, chroma.data + area / 4, width / 2,
                         width, height);
      libyuv::MergeUVPlane(chroma.ptr(0), width / 2, chroma.ptr(1), width / 2, out.plane(1).data, width,
                           width / 2, height / 2);
    } else {
      libyuv::I420ToNV12(in.data, width, in.data + area, width / 2, in.data + area * 5 / 4, width / 2,
                         out.bytes.data, width, out.plane(1).data, width, width, height);
    }
  });
}

Race repack(const Image& footage, const std::string& from, const std::string& to) {
  const std::array in{converted(footage, from, kFullHd)};
  const Video out = converted(footage, to, kFullHd);
  const cv::Mat bytes = bytes_in(in[0].buffer.get());
  Race race{converter("ours", "hipcvconvert" + kOneThread, in[0], out.caps, footage.caps()),
            {converter("videoconvert", "videoconvert dither=none", in[0], out.caps, footage.caps())},
            copy_of(from == "A420" ? footage.bytes : bytes, bytes_in(out.buffer.get()))};
  if (from == "v210" || to == "v210") return race;  // Neither library has it.
  race.peers.push_back(
      ffmpeg_filters("swscale", "scale=flags=fast_bilinear:sws_dither=none,format=nv12", in));
  race.peers.push_back(libyuv_to_nv12(bytes, from != "A420"));
  return race;
}

/// The footage pans by two pixels a field, and back. Each run takes one frame, and makes two.
Race deinterlace(const Image& footage) {
  const auto frames = std::make_shared<std::vector<Video>>();
  for (const int shift : {0, 4, 8, 4}) {
    const Image woven("I420", kFullHd);
    for (int p = 0; p < 3; ++p) {
      const cv::Mat plane = footage.plane(p);
      for (int y = 0; y < plane.rows; ++y) {
        const std::uint8_t* row = plane.ptr(y);
        std::rotate_copy(row, row + ((shift + y % 2 * 2) >> std::min(p, 1)), row + plane.cols,
                         woven.plane(p).ptr(y));
      }
    }
    frames->push_back(woven.video());
    frames->back().caps += ",interlace-mode=interleaved,field-order=top-field-first";
  }
  const auto pipeline = std::make_shared<Pipeline>("hipcvdeinterlace" + kOneThread, frames->front());
  const auto sent = std::make_shared<std::size_t>();
  const auto run = [=] {
    return pipeline->pass_all(gst_buffer_ref((*frames)[(*sent)++ % frames->size()].buffer.get()));
  };
  const auto output = [=] {
    for (std::size_t left = 2 * frames->size() - *sent % frames->size(); left > 1; --left) run();
    return byte_levels(bytes_in(run().get()));
  };
  run();  // The first frame gives no output.
  // The output is one frame behind the input.
  const auto woven_input = [=] { return byte_levels(bytes_in((*frames)[frames->size() - 2].buffer.get())); };
  return {{.name = "ours", .run = run, .output = output, .input = woven_input},
          {ffmpeg_filters("bwdif", "bwdif", *frames)},
          copy_of(footage.bytes, cv::repeat(footage.bytes, 2, 1))};
}

}  // namespace

std::vector<Row> transcoding_rows(const Sources& in) {
  std::vector<Row> rows;
  for (const std::string format : {"I420", "NV12"}) {
    rows.push_back({"Scale for viewing, 4K to 1080p, " + format, {2.5}, [&, format] {
                      return scale(in.nv12, format, kUltraHd, kFullHd);
                    }});
    rows.push_back({"Scale for viewing, 1080p to 360p, " + format, {2.5}, [&, format] {
                      return scale(in.nv12, format, kFullHd, {640, 360});
                    }});
  }
  rows.push_back(
      {"Tone-map 4K PQ to 1080p", {8}, [&] { return tone_map(in.nv12, "bt2100-pq", "smpte2084"); }});
  rows.push_back(
      {"Tone-map 4K HLG to 1080p", {8}, [&] { return tone_map(in.nv12, "bt2100-hlg", "arib-std-b67"); }});
  for (const std::string format : {"v210", "I422_10LE", "A420"}) {
    rows.push_back({"Repack " + format + " to NV12", {1.5, true}, [&, format] {
                      return repack(in.nv12, format, "NV12");
                    }});
  }
  rows.push_back({"Repack NV12 to v210", {1.5, true}, [&] { return repack(in.nv12, "NV12", "v210"); }});
  rows.push_back({"Deinterlace 1080i, I420", {2}, [&] { return deinterlace(in.i420); }});
  return rows;
}

}  // namespace bench
