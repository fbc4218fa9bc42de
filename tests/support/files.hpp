// Files that last for one test, and a check on error messages.
#pragma once

#include <gtest/gtest.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <string>

#include "common/result.hpp"

namespace hipcv {

class WithFiles : public testing::Test {
 protected:
  void SetUp() override {
    folder_ = testing::TempDir() + "hipcv-files-XXXXXX";
    ASSERT_NE(mkdtemp(folder_.data()), nullptr);
  }
  void TearDown() override { std::filesystem::remove_all(folder_); }

  std::string path(const std::string& name) const { return folder_ + "/" + name; }

  /// The path of a file with these bytes, which replaces the last one.
  std::string file_of(const std::string& bytes) const {
    std::ofstream(path("file"), std::ios::binary) << bytes;
    return path("file");
  }

 private:
  std::string folder_;
};

template <class T>
testing::AssertionResult fails_with(const Result<T>& result, const std::string& words) {
  if (result) return testing::AssertionFailure() << "no error, but expected: " << words;
  if (result.error().message.find(words) != std::string::npos) return testing::AssertionSuccess();
  return testing::AssertionFailure() << '"' << result.error().message << "\" lacks \"" << words << '"';
}

}  // namespace hipcv
