#include "tests/bench/host/optional_peers.hpp"

#include <dlfcn.h>

#include <cstdlib>
#include <stdexcept>

namespace bench {
namespace {

Row& row_named(const std::string& work, std::vector<Table>& tables) {
  for (Table& table : tables) {
    for (Row& row : table.rows) {
      if (row.work == work) return row;
    }
  }
  throw std::runtime_error("there is a peer for \"" + work + "\", and no such row");
}

}  // namespace

std::vector<Entry> second_opencv_entries(const std::vector<std::uint8_t>& footage) {
  std::vector<Entry> entries;
  const char* path = std::getenv("HIPCV_BENCH_OPENCV");
  if (path == nullptr) return entries;
  // Both OpenCVs have the same symbols. Without RTLD_DEEPBIND, the module would call the program's.
  void* library = dlopen(path, RTLD_NOW | RTLD_LOCAL | RTLD_DEEPBIND);
  void* function = library == nullptr ? nullptr : dlsym(library, "bench_opencv_entries");
  if (function == nullptr) throw std::runtime_error(dlerror());
  reinterpret_cast<decltype(&bench_opencv_entries)>(function)(footage, entries);
  return entries;
}

void add_entries(const std::vector<Entry>& entries, std::vector<Table>& tables) {
  for (const Entry& entry : entries) {
    Row& row = row_named(entry.work, tables);
    row.prepare = [own = row.prepare, more = entry.prepare] {
      Race race = own();
      for (Runner& peer : more()) race.peers.push_back(std::move(peer));
      return race;
    };
  }
}

}  // namespace bench
