#include "kernels/inference/labels.hpp"

#include <strings.h>

#include <algorithm>
#include <array>

#include "common/files/input_file.hpp"
#include "common/image/frame.hpp"

namespace hipcv::inference {
namespace {

constexpr std::uintmax_t kMaxLabelFileBytes = std::uintmax_t{16} << 20;

constexpr const char* kCocoNames =
    "person,bicycle,car,motorcycle,airplane,bus,train,truck,boat,traffic light,fire hydrant,stop sign"
    ",parking meter,bench,bird,cat,dog,horse,sheep,cow,elephant,bear,zebra,giraffe,backpack,umbrella,"
    "handbag,tie,suitcase,frisbee,skis,snowboard,sports ball,kite,baseball bat,baseball glove,skatebo"
    "ard,surfboard,tennis racket,bottle,wine glass,cup,fork,knife,spoon,bowl,banana,apple,sandwich,or"
    "ange,broccoli,carrot,hot dog,pizza,donut,cake,chair,couch,potted plant,bed,dining table,toilet,t"
    "v,laptop,mouse,remote,keyboard,cell phone,microwave,oven,toaster,sink,refrigerator,book,clock,va"
    "se,scissors,teddy bear,hair drier,toothbrush";

}  // namespace

Result<Labels> read_labels(const std::string& path) {
  Result<InputFile> file = open_limited_input(path, kMaxLabelFileBytes);
  HIPCV_TRY(file);
  std::string text(std::istreambuf_iterator<char>(file->stream), {});
  if (text.find('\0') != std::string::npos) return fail("it is not UTF-8 text");
  if (text.starts_with("\xef\xbb\xbf")) text.erase(0, 3);
  std::ranges::replace(text, '\r', '\n');
  std::istringstream lines(text);
  Labels labels;
  for (std::string line; std::getline(lines >> std::ws, line);) {
    if (labels.size() == kMaxLabels) return fail("it has more than the limit of ", kMaxLabels, " labels");
    labels.push_back(line.erase(line.find_last_not_of(" \t") + 1));
  }
  if (labels.empty()) return fail("it has no labels");
  return labels;
}

Labels labels_in(std::string_view names) {
  Labels labels;
  for (std::size_t i = 0; labels.size() < kMaxLabels && (i = names.find_first_of("'\"", i)) < names.size();
       ++i) {
    const char quote = names[i];
    std::string label;
    for (++i; i < names.size() && names[i] != quote; ++i) {
      if (names[i] == '\\' && i + 1 < names.size()) ++i;
      label += names[i];
    }
    if (i + 1 >= names.size() || names[i + 1] != ':') labels.push_back(label);  // A key may be quoted too
  }
  return labels;
}

std::vector<int> numbers_in(std::string_view text) {
  constexpr int kLargest = 1000000;
  std::vector<int> numbers;
  for (bool is_in_number = false; const char letter : text) {
    const bool is_digit = letter >= '0' && letter <= '9';
    if (is_digit && !is_in_number) numbers.push_back(0);
    if (is_digit) numbers.back() = std::min(numbers.back() * 10 + (letter - '0'), kLargest);
    is_in_number = is_digit;
  }
  return numbers;
}

int side_in(std::string_view text, int usual) {
  const std::vector<int> numbers = numbers_in(text);
  return numbers.empty() ? usual : std::clamp(std::ranges::max(numbers), 1, kMaxFrameSide);
}

Labels coco_labels(int classes) {
  Labels labels;
  if (classes != kCocoClasses && classes != kCocoIds && classes != kCocoIds - 1) return labels;
  std::istringstream names(kCocoNames);
  for (std::string name; std::getline(names, name, ',');) labels.push_back(name);
  if (classes == kCocoClasses) return labels;
  for (const int gap : {0, 12, 26, 29, 30, 45, 66, 68, 69, 71, 83}) {
    labels.insert(labels.begin() + gap, "N/A");
  }
  labels.erase(labels.begin(), labels.end() - classes);
  return labels;
}

bool starts_with_background(const Labels& labels) {
  constexpr std::array kNames{"background", "__background__", "_background_", "???", "unlabeled", "N/A"};
  return !labels.empty() && std::ranges::any_of(kNames, [&](const char* name) {
    return strcasecmp(name, labels[0].c_str()) == 0;
  });
}

}  // namespace hipcv::inference
