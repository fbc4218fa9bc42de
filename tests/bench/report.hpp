// What a benchmark has measured: printed as Markdown tables, and saved as JSON, a row at a time.
#pragma once

#include <nlohmann/json.hpp>

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace bench {

using Json = nlohmann::ordered_json;

inline constexpr int kFootageWidth = 1920;
inline constexpr int kFootageHeight = 1080;

class Report {
 public:
  /// `folder` holds footage.nv12, which is one dense frame of that size, and clip.mp4.
  Report(std::filesystem::path folder, std::string filter);

  std::vector<std::uint8_t> footage() const;
  std::filesystem::path clip() const { return folder_ / "clip.mp4"; }

  /// The results go to `name`.json in the folder.
  void open(const std::string& name, const std::string& hardware);

  /// Later rows belong to this table.
  void begin(const std::string& title);

  /// Whether the filter is in these words or in the table's title, in any letter case. A filter may have
  /// alternatives, with | between them.
  bool wants(const std::string& words) const;

  /// Shows on a terminal what is being measured, until the next row replaces it.
  static void show_progress(const std::string& work, std::size_t index, std::size_t count);

  /// The keys of `cells` are the table's headings. `details` are only saved.
  void add(const Json& cells, const Json& details = Json::object());

 private:
  std::filesystem::path folder_;
  std::string filter_;
  std::filesystem::path path_;
  std::string title_;
  Json results_;
};

/// With so many decimals, and then the unit.
std::string fixed(double value, int decimals, const std::string& unit = "");

/// A benchmark's main(). Its arguments are the report's folder, and an optional filter.
int run_program(int argc, char** argv, bool (*run)(Report& report));

}  // namespace bench
