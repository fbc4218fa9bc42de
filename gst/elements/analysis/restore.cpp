// gst-launch-1.0 videotestsrc ! hipcvstash ! hipcvresize ! video/x-raw,width=80
//     ! hipcvregions boxes="<27,11,16,19>" ! hipcvrestore ! hipcvboxes ! fakesink
#include <algorithm>
#include <map>

#include "gst/base/caps/caps_messages.hpp"
#include "gst/base/detections/analytics.hpp"
#include "gst/base/detections/box_matcher.hpp"
#include "gst/base/detections/moved_params.hpp"
#include "gst/base/detections/regions.hpp"
#include "gst/base/exec/frame_path.hpp"
#include "gst/base/memory/borrow.hpp"
#include "gst/base/meta/stash_meta.hpp"
#include "gst/base/transform.hpp"

namespace hipcv::gst {
namespace {

/// A stock element may drop a detection's region meta and keep its GstAnalytics entry, or the other way
/// round.
bool has_lost_a_meta(const Region& seen, const Region& original) {
  return (seen.meta == nullptr && original.meta != nullptr) ||
         (seen.relations == nullptr && original.relations != nullptr);
}

/// Lets one of a region and its copy stay. Returns the params that the copy must regain, if that is the one.
params::List settle(Region& original, Region& seen, const PointMap& back) {
  seen.move_to(original);
  seen.is_dropped = has_lost_a_meta(seen, original);
  original.is_dropped = !seen.is_dropped;
  if (original.is_dropped) return params::take_all(original.meta);
  if (seen.meta != nullptr && original.meta != nullptr) {
    params::List earlier = params::take_all(original.meta);
    params::copy_moved(seen, original.meta, back);
    params::merge_earlier(std::move(earlier), original.meta);
  }
  return {};
}

/// The processed buffer has copies of the frame's own regions. Each such region ends up on the frame once,
/// with its original box and with any data that its copy has gained.
void merge_regions(GstBuffer* processed, GstBuffer* frame, const PointMap& back) {
  if (!has_record_of_detections(processed)) return;
  Detections own = detections_of(frame, back.to);
  Detections seen = detections_of(processed, back.from);

  const PointMap out{back.forward.inverse().value_or(Matrix3{}), back.to, back.from};
  const auto key_of = [](const Region& region) {
    return LabelledBox{region.type, region.box,
                       region.relations != nullptr && !region.keeps_id ? 0 : region.id};
  };
  std::vector<Region*> originals;
  std::vector<LabelledBox> awaited;
  for (Region& original : own.regions) {
    Region moved = original;
    moved.follow(out);
    if (moved.is_dropped) continue;
    originals.push_back(&original);
    awaited.push_back(key_of(moved));
  }
  std::vector<LabelledBox> arrived(seen.regions.size());
  std::ranges::transform(seen.regions, arrived.begin(), key_of);
  constexpr int kRounding = 2;
  const std::vector<int> matches = match_boxes(awaited, arrived, kRounding);

  for (Region& region : seen.regions) {
    region.follow(back);
    region.reach = region.box;  // The frame itself has not been resampled
  }
  std::map<int, const Region*> pairs;
  for (const Region& original : own.regions) {
    if (original.is_paired_by_id()) pairs.emplace(original.id, &original);
  }
  std::vector<std::pair<int, const Region*>> parents;  // Indices in `seen`, each with its parent
  std::vector<params::List> earlier_params(seen.regions.size());
  for (std::size_t i = 0; i < matches.size(); ++i) {
    if (matches[i] == kNoMatch || arrived[matches[i]].id != awaited[i].id) continue;
    Region& original = *originals[i];
    earlier_params[matches[i]] = settle(original, seen.regions[matches[i]], back);
    const auto parent = original.is_paired_by_id() ? pairs.find(original.meta->parent_id) : pairs.end();
    if (parent != pairs.end()) parents.emplace_back(matches[i], parent->second);
  }
  prune_regions(own.regions, frame);
  const auto copies = copy_regions(seen.regions, processed, frame, back);
  for (std::size_t i = 0; i < copies.size(); ++i) {
    params::merge_earlier(std::move(earlier_params[i]), copies[i]);
  }
  for (const auto& [child, parent] : parents) {
    // A parent that was cropped out of the processed buffer is still on the frame.
    if (copies[child] != nullptr && !parent->is_dropped) copies[child]->parent_id = parent->meta->id;
  }
  own.regions.insert(own.regions.end(), seen.regions.begin(), seen.regions.end());
  own.add_warning(seen.warning);
  record_detections(own, frame, back.to);
}

/// Adds the detections and other metas of `processed` to the writable `frame`. `back` maps one to the other.
void restore_metas(GstBuffer* processed, GstBuffer* frame, const PointMap& back) {
  merge_regions(processed, frame, back);
  std::vector<GstMeta*> gained;
  gpointer state = nullptr;
  while (GstMeta* meta = gst_buffer_iterate_meta(processed, &state)) {
    const GType api = meta->info->api;
    if (api != stash_meta_api() && !is_geometry_meta(meta) && is_independent_of_pixels(api) &&
        gst_buffer_get_meta(frame, api) == nullptr) {
      gained.push_back(meta);
    }
  }
  for (GstMeta* meta : gained) copy_meta(meta, processed, frame);
}

/// Swaps each buffer for the frame that is stashed on it. The output's caps come with those frames.
class Restorer final : public Transform {
 public:
  using Transform::Transform;

  static std::vector<PadDescription> pads(const Settings& defaults);
  static void init_class(GstBaseTransformClass* klass);

 private:
  bool sink_event(Owned<GstEvent> event) override;
  bool query(GstPadDirection direction, GstQuery* query) override;
  void reset() override;

  GstFlowReturn generate_output(GstBuffer** output);
  Result<PointMap> map_to_stash(GstBuffer* processed, const Stash* stash) const;
  GstFlowReturn negotiate_output(GstCaps* stashed);
  void send_waiting_events();

  std::optional<Size> input_size_;  ///< This is empty for a tensor
  Owned<GstCaps> stashed_caps_;     ///< The stashed caps that were last negotiated
  CapsInfo info_;                   ///< The layout in this is set only for a format of ours
  bool needs_system_memory_ = false;
  bool has_sent_caps_ = false;
  FramePath path_{*this};
};

std::vector<PadDescription> Restorer::pads(const Settings& /*defaults*/) {
  return pads_with(Owned<GstCaps>(gst_caps_new_any()), any_video_caps());
}

void Restorer::init_class(GstBaseTransformClass* klass) {
  Transform::init_class(klass);
  klass->generate_output = Callback<&Restorer::generate_output, GST_FLOW_ERROR>::call;
  klass->submit_input_buffer = [](GstBaseTransform* base, gboolean /*is_discont*/, GstBuffer* input) {
    base->queued_buf = input;  // This skips GstBaseTransform's negotiation
    return GST_FLOW_OK;
  };
}

void Restorer::reset() {
  stashed_caps_.reset();
  has_sent_caps_ = false;
  path_.reset();
}

/// Events that must follow the caps wait for the first frame. The sink pad keeps them until then.
bool Restorer::sink_event(Owned<GstEvent> event) {
  const GstEventType type = GST_EVENT_TYPE(event.get());
  if (type == GST_EVENT_CAPS) {
    GstCaps* caps = caps_of(event.get());
    const bool is_video = gst_structure_has_name(gst_caps_get_structure(caps, 0), "video/x-raw");
    input_size_ = is_video ? std::optional(frame_size_in(caps)) : std::nullopt;
  }
  const bool is_sticky = (gst_event_type_get_flags(type) & GST_EVENT_TYPE_STICKY) != 0;
  const bool follows_caps = type == GST_EVENT_GAP || (is_sticky && type != GST_EVENT_STREAM_START);
  if (type == GST_EVENT_EOS && !has_sent_caps_) {
    send_waiting_events();
  } else if (type == GST_EVENT_CAPS || (follows_caps && !has_sent_caps_)) {
    return true;
  }
  return Transform::sink_event(std::move(event));
}

void Restorer::send_waiting_events() {
  const auto send = [](GstPad* /*pad*/, GstEvent** event, gpointer base) -> gboolean {
    const GstEventType type = GST_EVENT_TYPE(*event);
    if (type != GST_EVENT_STREAM_START && type != GST_EVENT_CAPS) {
      parent_class().sink_event(GST_BASE_TRANSFORM(base), gst_event_ref(*event));
    }
    return TRUE;
  };
  gst_pad_sticky_events_foreach(base()->sinkpad, send, base());
}

/// The two pads' caps and buffers have nothing to do with each other.
bool Restorer::query(GstPadDirection direction, GstQuery* query) {
  GstPad* pad = direction == GST_PAD_SINK ? base()->sinkpad : base()->srcpad;
  switch (GST_QUERY_TYPE(query)) {
    case GST_QUERY_ALLOCATION:
      gst_query_add_allocation_meta(query, GST_VIDEO_META_API_TYPE, nullptr);
      return true;
    case GST_QUERY_CAPS:
    case GST_QUERY_ACCEPT_CAPS: return gst_pad_query_default(pad, GST_OBJECT(base()), query) != FALSE;
    default: return Transform::query(direction, query);
  }
}

Result<PointMap> Restorer::map_to_stash(GstBuffer* processed, const Stash* stash) const {
  std::optional<Geometry> geometry = geometry_of(processed);
  if (!geometry) geometry = tensor_geometry_of(processed);
  if (!geometry && gst_buffer_get_custom_meta(processed, kBatchMeta) != nullptr) {
    return fail(stash != nullptr ? "hipcvtensor with roi-label" : "hipcvbatch",
                " makes batches, and one batch cannot be turned back into one frame. Put that element on a "
                "branch of a tee, and map its results back by the slots of HipCvBatchMeta");
  }
  if (stash == nullptr) {
    return fail(
        "a frame has no stash. Either there is no hipcvstash upstream, or an element between the two makes "
        "new buffers without their metas, as encoders, muxers and compositors do");
  }
  if (!geometry || geometry->stash != stash->serial) {
    return fail(
        "an element after hipcvstash has moved the picture without keeping its HipCvGeometryMeta, so boxes "
        "cannot be mapped back. hipcvremap, videocrop, videoflip and videoscale's borders can do that; "
        "hipcvcrop, hipcvflip and hipcvresize keep it");
  }
  if (input_size_ && *input_size_ != geometry->size) {
    return fail("the frame is ", input_size_->width, "x", input_size_->height,
                ", but its HipCvGeometryMeta is for ", geometry->size.width, "x", geometry->size.height,
                ": an element after hipcvstash has changed the size without saying how");
  }
  return PointMap{geometry->to_source, geometry->size, geometry->source};
}

GstFlowReturn Restorer::negotiate_output(GstCaps* stashed) {
  GstPad* source = base()->srcpad;
  if (!gst_pad_check_reconfigure(source) && stashed_caps_ &&
      gst_caps_is_equal(stashed_caps_.get(), stashed)) {
    return GST_FLOW_OK;
  }
  stashed_caps_.reset();
  const Owned<GstCaps> caps(gst_caps_copy(stashed));
  const auto is_taken = [&] {
    return !gst_pad_is_linked(source) || gst_pad_peer_query_accept_caps(source, caps.get());
  };
  const ForeignKind* memory = foreign_kind_in(gst_caps_get_features(stashed, 0));
  needs_system_memory_ = !is_taken() || (memory != nullptr && !peer_asks_for(source, *memory));
  if (needs_system_memory_) gst_caps_set_features(caps.get(), 0, nullptr);
  if (needs_system_memory_ && !is_taken()) {
    if (GST_PAD_IS_FLUSHING(source)) return GST_FLOW_FLUSHING;
    succeeded(explain_refused_output(source, caps.get()), ErrorKind::stream);
    return GST_FLOW_NOT_NEGOTIATED;
  }
  const Result<CapsInfo> ours = parse_video_caps(caps.get());
  info_ = ours ? *ours : CapsInfo();
  if (!ours) gst_video_info_from_caps(&info_.video, caps.get());

  const Owned<GstCaps> current(gst_pad_get_current_caps(source));
  if (!current || !gst_caps_is_equal(current.get(), caps.get())) {
    gst_pad_push_event(source, gst_event_new_caps(caps.get()));
  }
  if (!std::exchange(has_sent_caps_, true)) send_waiting_events();
  path_.pools().ask_downstream(source, caps.get(), info_);
  stashed_caps_.reset(gst_caps_ref(stashed));
  return GST_FLOW_OK;
}

GstFlowReturn Restorer::generate_output(GstBuffer** output) {
  *output = nullptr;
  const Owned<GstBuffer> processed(std::exchange(base()->queued_buf, nullptr));
  if (!processed) return GST_FLOW_OK;
  const std::shared_ptr<Stash> stash = stash_of(processed.get());
  if (is_empty_gap(processed.get()) && !stash) return GST_FLOW_OK;
  const bool is_gap = stash && is_empty_gap(stash->frame.get());  // Elements pass gaps on unchanged
  const Result<PointMap> back = is_gap ? PointMap() : map_to_stash(processed.get(), stash.get());
  if (!back) return flow_of(back.error(), ErrorKind::stream);
  if (was_redacted_since_stash(processed.get())) {
    warn_once(
        "part of a frame was hidden after hipcvstash, but this element gives back the frame as it was "
        "before that. Hide it after hipcvrestore");
  }
  if (const std::string reason = analytics::why_unreadable(processed.get()); !reason.empty()) {
    warn_once(reason);
  }
  if (const GstFlowReturn flow = negotiate_output(stash->caps.get()); flow != GST_FLOW_OK) return flow;

  // If no other buffer holds the stash, the frame itself goes downstream, and can be drawn on in place.
  const bool is_ours = stash.use_count() == 2 && gst_buffer_is_writable(processed.get()) &&
                       gst_buffer_is_writable(stash->frame.get());
  Owned<GstBuffer> frame = is_ours ? std::move(stash->frame) : borrow_frame(stash->frame.get());
  const PadBuffer input{frame.get(), &info_};
  const SharedSettings current = settings();
  const Forwarding forwarding = needs_system_memory_ ? Forwarding::never : Forwarding::if_readable;
  const FrameJob job{nullptr, *current, {&input, 1}, {info_, info_, std::nullopt}, forwarding};
  const GstFlowReturn flow = is_gap ? GST_FLOW_OK : path_.process(job, frame);
  if (flow != GST_FLOW_OK) return flow;
  frame->pts = processed->pts;
  frame->dts = processed->dts;
  frame->duration = processed->duration;
  if (GST_BUFFER_IS_DISCONT(processed.get())) GST_BUFFER_FLAG_SET(frame.get(), GST_BUFFER_FLAG_DISCONT);
  if (!is_gap) restore_metas(processed.get(), frame.get(), *back);
  *output = frame.release();
  return GST_FLOW_OK;
}

struct Restore final : Settings {
  using BaseClass = Restorer;

  static constexpr About kAbout{
      "hipcvrestore", "GstHipCvRestore", "Restore a frame", "Filter/Metadata/Video",
      "Outputs the original frame that hipcvstash kept, with the detections found in between mapped onto it"};

  static Properties properties() { return {}; }
};

const Registration kRestoreElement(register_element<Restore>);

}  // namespace
}  // namespace hipcv::gst
