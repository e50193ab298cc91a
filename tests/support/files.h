#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace sonant::test {

// A fresh folder that is removed with everything in it.
class TemporaryFolder {
 public:
  TemporaryFolder();
  ~TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(const std::filesystem::path& name) const { return path_ / name; }

 private:
  std::filesystem::path path_;
};

// Writes the file, making its folders, and returns its path.
std::filesystem::path write_bytes(const std::filesystem::path& path, std::string_view bytes);
std::string read_bytes(const std::filesystem::path& path);

// The folder that SONANT_TEST_DATA names, or an empty path.
std::filesystem::path test_data();

// Unpacks data/<name>.tar.xz of the test data into `folder`, and returns the corpus's root.
std::filesystem::path unpack_corpus(const std::string& name, const std::filesystem::path& folder);

}  // namespace sonant::test

#define SKIP_WITHOUT_TEST_DATA() \
  if (sonant::test::test_data().empty()) GTEST_SKIP() << "SONANT_TEST_DATA is not set"
