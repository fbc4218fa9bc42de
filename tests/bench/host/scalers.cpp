#include "tests/bench/host/scalers.hpp"

#include <gst/video/video.h>
#include <zimg++.hpp>

#include <map>
#include <memory>
#include <stdexcept>

extern "C" {
#include <libavfilter/buffersink.h>
#include <libavfilter/buffersrc.h>
#include <libavutil/imgutils.h>
}

namespace bench {
namespace {

using Picture = std::shared_ptr<AVFrame>;

Picture new_picture() {
  return {av_frame_alloc(), [](AVFrame* frame) { av_frame_free(&frame); }};
}

void require_ffmpeg(int result, const std::string& what) {
  if (result < 0) throw std::runtime_error("FFmpeg failed: " + what);
}

Picture picture_of(const Video& video) {
  static const std::map<std::string, AVPixelFormat> kFormats{{"I420", AV_PIX_FMT_YUV420P},
                                                             {"NV12", AV_PIX_FMT_NV12},
                                                             {"A420", AV_PIX_FMT_YUVA420P},
                                                             {"I420_10LE", AV_PIX_FMT_YUV420P10LE},
                                                             {"I422_10LE", AV_PIX_FMT_YUV422P10LE}};
  GstVideoInfo info;
  gst_video_info_from_caps(&info, Owned<GstCaps>(gst_caps_from_string(video.caps.c_str())).get());
  Picture picture = new_picture();
  picture->format = kFormats.at(info.finfo->name);
  picture->width = info.width;
  picture->height = info.height;
  picture->interlaced_frame = picture->top_field_first = GST_VIDEO_INFO_IS_INTERLACED(&info) ? 1 : 0;
  require_ffmpeg(av_frame_get_buffer(picture.get(), 0), "no memory");
  GstVideoFrame mapped;
  gst_video_frame_map(&mapped, &info, video.buffer.get(), GST_MAP_READ);
  std::array<const std::uint8_t*, GST_VIDEO_MAX_PLANES> planes{};
  for (guint p = 0; p < info.finfo->n_planes; ++p) planes[p] = static_cast<std::uint8_t*>(mapped.data[p]);
  av_image_copy(picture->data, picture->linesize, planes.data(), mapped.info.stride,
                static_cast<AVPixelFormat>(picture->format), info.width, info.height);
  gst_video_frame_unmap(&mapped);
  return picture;
}

class FilterGraph {
 public:
  FilterGraph(const std::string& filters, std::span<const Video> frames) {
    for (const Video& frame : frames) inputs_.push_back(picture_of(frame));
    graph_->nb_threads = 1;
    const std::string whole =
        cv::format("buffer@in=video_size=%dx%d:pix_fmt=%d:time_base=1/30,%s,buffersink@out",
                   inputs_[0]->width, inputs_[0]->height, inputs_[0]->format, filters.c_str());
    AVFilterInOut* open_inputs = nullptr;
    AVFilterInOut* open_outputs = nullptr;
    require_ffmpeg(avfilter_graph_parse2(graph_.get(), whole.c_str(), &open_inputs, &open_outputs), whole);
    require_ffmpeg(avfilter_graph_config(graph_.get(), nullptr), whole);
    source_ = avfilter_graph_get_filter(graph_.get(), "buffer@in");
    sink_ = avfilter_graph_get_filter(graph_.get(), "buffersink@out");
  }

  void run() {
    AVFrame* input = inputs_[sent_ % inputs_.size()].get();
    input->pts = static_cast<std::int64_t>(sent_++);
    require_ffmpeg(av_buffersrc_add_frame_flags(source_, input, AV_BUFFERSRC_FLAG_KEEP_REF),
                   "a frame was refused");
    for (Picture output = new_picture(); av_buffersink_get_frame(sink_, output.get()) >= 0;
         output = new_picture()) {
      last_ = output;
    }
  }

  Levels output() {
    for (std::size_t left = 2 * inputs_.size() - sent_ % inputs_.size(); left > 0; --left) run();
    const auto format = static_cast<AVPixelFormat>(last_->format);
    const int size = av_image_get_buffer_size(format, last_->width, last_->height, 1);
    std::vector<std::uint8_t> bytes(size);
    av_image_copy_to_buffer(bytes.data(), size, last_->data, last_->linesize, format, last_->width,
                            last_->height, 1);
    return {bytes.begin(), bytes.end()};
  }

 private:
  std::shared_ptr<AVFilterGraph> graph_{avfilter_graph_alloc(),
                                        [](AVFilterGraph* graph) { avfilter_graph_free(&graph); }};
  AVFilterContext* source_ = nullptr;
  AVFilterContext* sink_ = nullptr;
  std::vector<Picture> inputs_;
  std::size_t sent_ = 0;
  Picture last_;
};

zimgxx::zimage_format zimg_format_of(const Image& image) {
  zimgxx::zimage_format format;
  format.width = image.size.width;
  format.height = image.size.height;
  format.pixel_type = ZIMG_PIXEL_BYTE;
  format.color_family = ZIMG_COLOR_YUV;
  format.subsample_w = format.subsample_h = 1;
  format.chroma_location = ZIMG_CHROMA_CENTER;
  return format;
}

zimgxx::zimage_buffer zimg_buffer_of(const Image& image) {
  zimgxx::zimage_buffer buffer;
  for (int p = 0; p < 3; ++p) {
    buffer.data(p) = image.plane(p).data;
    buffer.stride(p) = static_cast<std::ptrdiff_t>(image.plane(p).step);
    buffer.mask(p) = ZIMG_BUFFER_MAX;
  }
  return buffer;
}

}  // namespace

Runner zimg_resize(const Image& in, const Image& out, bool is_lanczos) {
  zimgxx::zfilter_graph_builder_params params;
  params.resample_filter = params.resample_filter_uv = is_lanczos ? ZIMG_RESIZE_LANCZOS : ZIMG_RESIZE_BICUBIC;
  params.cpu_type = ZIMG_CPU_AUTO_64B;
  const auto graph = std::make_shared<zimgxx::FilterGraph>(
      zimgxx::FilterGraph::build(zimg_format_of(in), zimg_format_of(out), &params));
  const cv::Mat scratch(1, static_cast<int>(graph->get_tmp_size()), CV_8U);
  return library("zimg", out.bytes,
                 [=] { graph->process(zimg_buffer_of(in).as_const(), zimg_buffer_of(out), scratch.data); });
}

Runner ffmpeg_filters(const std::string& name, const std::string& graph, std::span<const Video> frames) {
  const auto filters = std::make_shared<FilterGraph>(graph, frames);
  filters->run();  // A deinterlacer's first frame gives no output.
  return {name, [=] { filters->run(); }, [=] { return filters->output(); }};
}

}  // namespace bench
