// The optional fields of a region file's box that hold its details. Files from before these fields existed
// may use their names for something else, so a bad one is ignored, with a warning.
#pragma once

#include <array>
#include <nlohmann/json.hpp>

#include "common/files/regions/line.hpp"

namespace hipcv::regions {

inline constexpr std::array kDetailFields{"keypoints", "attributes", "embedding", "mask", "predicted"};

/// A JSON value whose fields keep their order.
struct Node {
  std::string name;      ///< The field's name, if the value is in an object
  nlohmann::json value;  ///< A list or an object is empty here, and its contents are in `items`
  std::vector<Node> items{};
};

/// Builds a Node from the parser's events. It drops whatever is larger or deeper than any valid field.
class NodeBuilder {
 public:
  /// Returns whether a list or an object is still being read.
  bool is_open() const { return depth_ > 0; }
  bool is_too_large() const { return is_too_large_; }
  const Node& root() const { return root_; }

  /// Adds a value, which starts a new tree unless is_open(). A list or an object lasts until close().
  void add(const std::string& name, nlohmann::json value);
  void close();

 private:
  Node root_;
  std::size_t depth_ = 0;
  std::size_t nodes_ = 0;
  bool is_too_large_ = false;
};

/// A box's details, as far as they have been read.
struct DetailFields {
  Details details;
  std::optional<RectF> possible;
  bool is_predicted = false;

  /// Reads one of kDetailFields. The error names the field and its fault.
  Status read(const NodeBuilder& field);

  void move_to(Entry& entry);
};

/// Returns a box as a list, [x,y,width,height].
std::string box_text(const RectF& box);

/// Returns the text of the entry's detail fields, with a comma before each.
std::string detail_text(const Entry& entry);

}  // namespace hipcv::regions
