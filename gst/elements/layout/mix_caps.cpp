#include "gst/elements/layout/mix_caps.hpp"

#include <map>

#include "gst/base/caps/caps_messages.hpp"
#include "gst/base/caps/colorimetry.hpp"
#include "gst/base/caps/negotiation.hpp"

namespace hipcv::gst {
namespace {

constexpr Size kLeastGrid{1280, 720};

std::int64_t pixels_in(Size size) { return std::int64_t{size.width} * size.height; }

/// Returns the caps of the largest input among those with the commonest format, or null if none has caps.
/// Over a transparent background, formats with alpha come first.
GstCaps* leading_caps(std::span<const MixPad> pads, bool prefers_alpha) {
  std::map<const GstVideoFormatInfo*, std::int64_t> totals;
  for (const MixPad& pad : pads) {
    if (pad.sink->caps) totals[pad.sink->info.video.finfo] += pixels_in(pad.sink->info.layout.size());
  }
  GstCaps* best = nullptr;
  std::tuple<bool, std::int64_t, std::int64_t> highest;
  for (const MixPad& pad : pads) {
    if (!pad.sink->caps) continue;
    const CapsInfo& info = pad.sink->info;
    const std::tuple rank{prefers_alpha && info.layout.info().has_alpha, totals[info.video.finfo],
                          pixels_in(info.layout.size())};
    if (rank <= highest) continue;
    highest = rank;
    best = pad.sink->caps.get();
  }
  return best;
}

Size wanted_size(std::span<const MixPad> pads, const MixSettings& settings, GstCaps* current) {
  Size size = settings.is_grid() ? kLeastGrid : Size{};
  for (const MixPad& pad : pads) {
    if (!pad.sink->caps) continue;
    const Layout& picture = pad.sink->info.layout;
    if (settings.is_grid()) {
      if (pixels_in(picture.size()) > pixels_in(size)) size = picture.size();
    } else if (const Rect box = manual_place(*pad.settings, settings, picture, 1).first; !box.empty()) {
      size = {std::max(size.width, std::max(box.x, 0) + box.width),
              std::max(size.height, std::max(box.y, 0) + box.height)};
    }
  }
  if (current != nullptr && (settings.is_grid() || size == Size{})) return frame_size_in(current);
  return size == Size{} ? kLeastGrid : size;
}

std::pair<int, int> wanted_rate(std::span<const MixPad> pads, const MixSettings& settings, GstCaps* current) {
  std::pair<int, int> kept{25, 1};
  if (current != nullptr) {
    gst_structure_get_fraction(gst_caps_get_structure(current, 0), "framerate", &kept.first, &kept.second);
  }
  std::pair<int, int> rate = current != nullptr && settings.is_grid() ? kept : std::pair{0, 1};
  for (const MixPad& pad : pads) {
    const GstVideoInfo& video = pad.sink->info.video;
    if (pad.sink->caps && gst_util_fraction_compare(video.fps_n, video.fps_d, rate.first, rate.second) > 0) {
      rate = {video.fps_n, video.fps_d};
    }
  }
  return rate.first != 0 ? rate : kept;
}

/// Returns progressive caps with square pixels, and with the colours and memory of `model`.
Owned<GstCaps> caps_like(GstCaps* model, Size size, std::pair<int, int> rate) {
  const Result<CapsInfo> info = model != nullptr ? parse_video_caps(model) : Error();
  GstVideoInfo video;
  gst_video_info_set_format(&video, info ? GST_VIDEO_INFO_FORMAT(&info->video) : GST_VIDEO_FORMAT_I420,
                            std::min(size.width, kMaxFrameSide), std::min(size.height, kMaxFrameSide));
  std::tie(video.fps_n, video.fps_d) = rate;
  if (!info) return Owned<GstCaps>(gst_video_info_to_caps(&video));

  video.colorimetry = info->video.colorimetry;
  video.chroma_site = info->video.chroma_site;
  Owned<GstCaps> caps(gst_video_info_to_caps(&video));
  for (const char* field : kHdrFields) {
    const GValue* value = gst_structure_get_value(gst_caps_get_structure(model, 0), field);
    if (value != nullptr) gst_caps_set_value(caps.get(), field, value);
  }
  if (info->memory != nullptr) {
    gst_caps_set_features(caps.get(), 0, gst_caps_features_from_string(info->memory->feature));
  }
  return caps;
}

/// Keeps the candidates in the foreign memory of `wanted`, if downstream asks for that, or else those in
/// system memory, under which our own memory can stay on the GPU too.
Owned<GstCaps> in_memory_of(const GstCaps* wanted, GstPad* source, Owned<GstCaps> candidates) {
  const ForeignKind* own = foreign_kind_in(gst_caps_get_features(wanted, 0));
  Owned<GstCaps> some =
      only_in(own != nullptr && peer_asks_for(source, *own) ? own : nullptr, candidates.get());
  return gst_caps_is_empty(some.get()) ? std::move(candidates) : std::move(some);
}

}  // namespace

Result<Owned<GstCaps>> choose_mix_caps(GstPad* source, std::span<const MixPad> pads,
                                       const MixSettings& settings, GstCaps* current) {
  const Owned<GstCaps> possible =
      only_progressive(Owned<GstCaps>(gst_pad_get_pad_template_caps(source)).get(), false);
  Owned<GstCaps> candidates =
      intersect_caps(Owned<GstCaps>(gst_pad_peer_query_caps(source, possible.get())).get(), possible.get());
  if (gst_caps_is_empty(candidates.get())) return explain_refused_output(source, possible.get());

  const Size size = wanted_size(pads, settings, current);
  const auto [numerator, denominator] = wanted_rate(pads, settings, current);
  const bool is_clear =
      settings.background != MixSettings::Background::checker && settings.fill().alpha() != 255;
  const Owned<GstCaps> wanted =
      caps_like(current != nullptr ? current : leading_caps(pads, is_clear), size, {numerator, denominator});
  candidates.reset(
      gst_caps_make_writable(in_memory_of(wanted.get(), source, std::move(candidates)).release()));
  for (guint i = 0; i < gst_caps_get_size(candidates.get()); ++i) {
    gst_structure_fixate_field_nearest_fraction(gst_caps_get_structure(candidates.get(), i), "framerate",
                                                numerator, denominator);
  }
  Owned<GstCaps> chosen = complete_caps(wanted.get(), candidates.get(),
                                        {.any_format = true,
                                         .sizing = settings.is_grid() ? Sizing::scaled : Sizing::suggested,
                                         .prefers_square_pixels = true,
                                         .is_for_viewing = true});
  // A side is too long only if downstream has not cut it.
  const Size got = frame_size_in(chosen.get());
  HIPCV_TRY(check_frame_size({got.width == kMaxFrameSide ? size.width : got.width,
                              got.height == kMaxFrameSide ? size.height : got.height},
                             "the pads' xpos, ypos, width and height"));
  return chosen;
}

}  // namespace hipcv::gst
