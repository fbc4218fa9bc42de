#include "tests/bench/report.hpp"

#include <unistd.h>

#include <cstring>
#include <fstream>
#include <iomanip>
#include <iostream>
#include <iterator>
#include <sstream>
#include <stdexcept>

namespace bench {
namespace {

void replace_progress(const std::string& text) {
  if (isatty(STDERR_FILENO) != 0) std::cerr << "\r\033[K" << text << std::flush;
}

}  // namespace

Report::Report(std::filesystem::path folder, std::string filter)
    : folder_(std::move(folder)), filter_(std::move(filter)) {}

std::vector<std::uint8_t> Report::footage() const {
  const std::filesystem::path path = folder_ / "footage.nv12";
  std::ifstream file(path, std::ios::binary);
  std::vector<std::uint8_t> bytes(std::istreambuf_iterator<char>(file), {});
  if (bytes.size() != std::size_t{kFootageWidth} * kFootageHeight * 3 / 2) {
    throw std::runtime_error(path.string() + " is not one 1920x1080 NV12 frame");
  }
  return bytes;
}

void Report::open(const std::string& name, const std::string& hardware) {
  path_ = folder_ / (name + ".json");
  results_ = {{"hardware", hardware}, {"tables", Json::object()}};
  std::cout << "## " << hardware << '\n';
}

void Report::begin(const std::string& title) { title_ = title; }

bool Report::wants(const std::string& words) const {
  std::istringstream alternatives(filter_);
  for (std::string one; std::getline(alternatives, one, '|');) {
    if (strcasestr(words.c_str(), one.c_str()) != nullptr ||
        strcasestr(title_.c_str(), one.c_str()) != nullptr) {
      return true;
    }
  }
  return filter_.empty();
}

void Report::show_progress(const std::string& work, std::size_t index, std::size_t count) {
  replace_progress("[" + std::to_string(index + 1) + "/" + std::to_string(count) + "] " + work);
}

void Report::add(const Json& cells, const Json& details) {
  replace_progress("");
  Json& table = results_["tables"][title_];
  if (table.empty()) {
    std::cout << "\n### " << title_ << "\n\n";
    for (const auto& cell : cells.items()) std::cout << "| " << cell.key() << ' ';
    std::cout << "|\n";
    for (std::size_t i = 0; i < cells.size(); ++i) std::cout << "|---";
    std::cout << "|\n";
  }
  for (const Json& cell : cells) std::cout << "| " << cell.get<std::string>() << ' ';
  std::cout << "|\n" << std::flush;

  table.push_back(cells);
  table.back().update(details);
  if (!(std::ofstream(path_) << results_.dump(1) << '\n')) {
    throw std::runtime_error(path_.string() + " cannot be written");
  }
}

std::string fixed(double value, int decimals, const std::string& unit) {
  std::ostringstream text;
  text << std::fixed << std::setprecision(decimals) << value << unit;
  return text.str();
}

int run_program(int argc, char** argv, bool (*run)(Report& report)) {
  try {
    if (argc < 2) throw std::runtime_error("the arguments are a folder with the footage, and a filter");
    Report report(argv[1], argc > 2 ? argv[2] : "");
    return run(report) ? 0 : 1;
  } catch (const std::exception& exception) {
    std::cerr << argv[0] << ": " << exception.what() << '\n';
    return 1;
  }
}

}  // namespace bench
