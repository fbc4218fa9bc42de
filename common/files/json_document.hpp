// A JSON value that can be freed when no memory is left.
#pragma once

#include <nlohmann/json.hpp>

namespace hipcv {

/// nlohmann::json allocates in the destructor of a list or object that has items, and so ends the process if
/// that fails. This holder empties them first, from the leaves up.
class JsonDocument {
 public:
  explicit JsonDocument(nlohmann::json value = {}) : root_(std::move(value)) {}
  JsonDocument(const JsonDocument&) = delete;
  JsonDocument& operator=(const JsonDocument&) = delete;
  ~JsonDocument() { clear(root_, kMaxDepth); }

  nlohmann::json& operator*() { return root_; }
  const nlohmann::json& operator*() const { return root_; }

  void reset(nlohmann::json value) {
    clear(root_, kMaxDepth);
    root_ = std::move(value);
  }

 private:
  /// Deeper values are left to the library, whose way needs no stack.
  static constexpr int kMaxDepth = 32;

  // NOLINTNEXTLINE(misc-no-recursion): `depth` bounds it.
  static void clear(nlohmann::json& value, int depth) noexcept {
    if (depth == 0) return;
    if (auto* items = value.get_ptr<nlohmann::json::array_t*>()) {
      for (nlohmann::json& item : *items) clear(item, depth - 1);
    } else if (auto* fields = value.get_ptr<nlohmann::json::object_t*>()) {
      for (auto& [name, item] : *fields) clear(item, depth - 1);
    }
    value.clear();
  }

  nlohmann::json root_;
};

}  // namespace hipcv
