#include <fstream>

#include "tests/elements/support/support.hpp"

namespace elements {

std::string scratch_path(const std::string& name) {
  static const std::string folder = Owned<gchar>(g_dir_make_tmp("hipcv-XXXXXX", nullptr)).get();
  return folder + "/" + name;
}

std::string write_file(const std::string& name, const std::string& bytes) {
  std::ofstream(scratch_path(name), std::ios::binary) << bytes;
  return scratch_path(name);
}

std::string read_file(const std::string& path) {
  gchar* text = nullptr;
  EXPECT(g_file_get_contents(path.c_str(), &text, nullptr, nullptr));
  return Owned<gchar>(text).get();
}

std::string write_map(const std::string& name, int width, int height, const std::vector<float>& xy) {
  const std::string header =
      printed("{'descr': '<f4', 'fortran_order': False, 'shape': (%d, %d, 2), }\n", height, width);
  return write_file(name,
                    std::string("\x93NUMPY\1") + '\0' + static_cast<char>(header.size()) + '\0' + header +
                        std::string(reinterpret_cast<const char*>(xy.data()), xy.size() * sizeof(float)));
}

}  // namespace elements
