#include "common/files/input_file.hpp"

#include <cerrno>
#include <filesystem>
#include <system_error>

namespace hipcv {

Result<InputFile> open_input(const std::string& path, IfEmpty if_empty) {
  namespace fs = std::filesystem;
  std::error_code error;
  const fs::file_type type = fs::status(path, error).type();
  if (type == fs::file_type::not_found) return fail("the file does not exist");
  if (error) return fail("the file cannot be opened (", error.message(), ")");
  if (type == fs::file_type::directory) return fail("this is a directory, not a file");
  if (type != fs::file_type::regular) {
    return fail("this is a pipe, a socket or a device, not an ordinary file");
  }

  InputFile file{std::ifstream(path, std::ios::binary)};
  if (!file.stream) return fail("the file cannot be opened (", std::generic_category().message(errno), ")");
  file.size = fs::file_size(path, error);
  if (error) return fail("the file cannot be read (", error.message(), ")");
  if (file.size == 0 && if_empty == IfEmpty::refuse) return fail("the file is empty");
  return file;
}

Result<InputFile> open_limited_input(const std::string& path, std::uintmax_t most_bytes) {
  Result<InputFile> file = open_input(path);
  if (!file || file->size <= most_bytes) return file;
  return fail("the file has ", ((file->size - 1) >> 20) + 1, " MiB, and the limit is ", most_bytes >> 20,
              " MiB");
}

}  // namespace hipcv
