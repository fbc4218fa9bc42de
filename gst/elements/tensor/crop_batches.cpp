#include "gst/elements/tensor/crop_batches.hpp"

#include "gst/base/detections/selection.hpp"

namespace hipcv::gst {

void CropBatches::add(const BatchSettings& settings, const PadBuffer& frame, Element& element) {
  const Rect bounds = frame.info->layout.bounds();
  if (settings.roi_label.empty()) return waiting_.push_back({frame, bounds});
  const Detections all = detections_of(frame.buffer, frame.info->layout.size());
  Regions regions = select_regions(all, settings.roi_label, element);
  cut_to_limit(regions, element, "are not cropped");
  for (const Region& region : regions) {
    const Rect window = intersect(with_margin(region.box, settings.margin), bounds);
    if (!window.empty()) {
      waiting_.push_back({frame, window, region.index, region.id, region.label(), region.track()});
    }
  }
}

GstStructure* CropBatches::slot_for(const Crop& crop, const Rect& placement) {
  GstStructure* slot = gst_structure_new("slot", "stream", G_TYPE_INT, crop.frame.pad_index, "pts",
                                         G_TYPE_UINT64, crop.frame.buffer->pts, "region-id", G_TYPE_INT,
                                         crop.region_id, "index", G_TYPE_INT, crop.index, nullptr);
  if (crop.track) gst_structure_set(slot, "track", G_TYPE_INT64, *crop.track, nullptr);
  if (crop.label != nullptr) {
    gst_structure_set(slot, "label", G_TYPE_STRING, Owned<gchar>(g_utf8_make_valid(crop.label, -1)).get(),
                      nullptr);
  }
  const Matrix3 to_input = Matrix3::placing({placement.width, placement.height}, crop.window) *
                           Matrix3::shift(-placement.x, -placement.y);
  set_matrix(slot, "matrix",
             geometry_of(crop.frame.buffer, crop.frame.info->layout.size()).to_source * to_input);
  set_matrix(slot, "input-matrix", to_input);
  return slot;
}

GstFlowReturn CropBatches::fill(const BatchSettings& settings, int threads, FramePath& path,
                                const PadBuffer& batch) {
  const Layout& out = batch.info->layout;
  if (const std::tuple wanted(out, path.stream(), threads); !kernel_ || wanted != planned_for_) {
    kernel_ = resample::plan_batch(out, {.stream = path.stream(), .threads = threads});
    planned_for_ = wanted;
  }
  std::vector<PadBuffer> frames;
  cutouts_.clear();
  GValue slots = G_VALUE_INIT;
  gst_value_array_init(&slots, 0);
  for (; !waiting_.empty() && std::ssize(cutouts_) < out.batch; waiting_.pop_front()) {
    const Crop& crop = waiting_.front();
    if (frames.empty() || frames.back().serial != crop.frame.serial) frames.push_back(crop.frame);
    cutouts_.push_back(tensor::cutout(settings, static_cast<int>(frames.size()) - 1,
                                      crop.frame.info->layout_of(crop.frame.buffer), crop.window, out));
    append_structure(&slots, slot_for(crop, cutouts_.back().params.placement));
  }
  GstStructure* fields = replace_custom_meta(batch.buffer, kBatchMeta);
  gst_structure_set(fields, "count", G_TYPE_INT, static_cast<int>(cutouts_.size()), nullptr);
  gst_structure_take_value(fields, "slots", &slots);
  return path.run({*this, frames, batch, false});
}

}  // namespace hipcv::gst
