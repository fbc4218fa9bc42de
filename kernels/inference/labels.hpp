// The names of a model's classes.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "common/result.hpp"

namespace hipcv::inference {

inline constexpr std::size_t kMaxLabels = 100000;
inline constexpr int kCocoClasses = 80;
inline constexpr int kCocoIds = 91;  ///< COCO's own numbers start at 1, and have gaps

using Labels = std::vector<std::string>;

/// Reads a UTF-8 file with one label a line. Blank lines, and spaces around a label, are left out.
Result<Labels> read_labels(const std::string& path);

/// Returns the quoted texts of Ultralytics' `names` metadata, which is a Python dictionary or list.
Labels labels_in(std::string_view names);

/// Returns the whole numbers in a text such as "[17, 3]". Any above a million counts as a million.
std::vector<int> numbers_in(std::string_view text);

/// Returns the largest of those as a length in pixels, or `usual` if there is none.
int side_in(std::string_view text, int usual);

/// Returns COCO's names for 80 classes, or for 90 or 91 with its gaps. Any other count gives none.
Labels coco_labels(int classes);

/// Returns whether a list's first label is one that stands for the background.
bool starts_with_background(const Labels& labels);

}  // namespace hipcv::inference
