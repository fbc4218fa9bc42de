// The params of a region meta that hold a detection's details. docs/metadata.md defines their fields, which
// applications read and write.
#pragma once

#include <gst/video/gstvideometa.h>

#include <span>

#include "common/detections/details.hpp"
#include "gst/base/object/handle.hpp"

namespace hipcv::gst::params {

inline constexpr const char* kKeypoints = "keypoints";
inline constexpr const char* kAttributes = "attributes";
inline constexpr const char* kEmbedding = "embedding";
inline constexpr const char* kMask = "mask";
inline constexpr const char* kPredicted = "predicted";

/// Returns null if the meta is null, or has no param of this name.
GstStructure* find(GstVideoRegionOfInterestMeta* meta, const char* name);

/// Gives the meta a param, in place of the first of the same name.
void replace(GstVideoRegionOfInterestMeta* meta, Owned<GstStructure> param);

// Each of these returns an empty value for a param that is null, malformed or over its limit.
std::vector<Keypoint> read_keypoints(const GstStructure* param);
std::vector<Attribute> read_attributes(const GstStructure* param);
std::vector<float> read_embedding(const GstStructure* param);
std::optional<Mask> read_mask(const GstStructure* param);

/// Returns a mask's size and place, and leaves its samples unread.
std::optional<Mask> read_mask_outline(const GstStructure* param);

/// Reads or writes `x`, `y`, `width` and `height`, which are a mask's place or a prediction's larger box.
std::optional<RectF> read_box(const GstStructure* param);
void write_box(GstStructure* param, const RectF& box);

// These set a param's own fields, and leave any others.
void write_keypoints(GstStructure* param, std::span<const Keypoint> keypoints);
void write_attributes(GstStructure* param, std::span<const Attribute> attributes);
void write_embedding(GstStructure* param, std::span<const float> embedding);
void write_mask(GstStructure* param, const Mask& mask);

}  // namespace hipcv::gst::params
