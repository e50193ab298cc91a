#include "support/files.h"

#include <fmt/core.h>

#include <cstdlib>
#include <fstream>
#include <sstream>
#include <stdexcept>

namespace sonant::test {

namespace fs = std::filesystem;

TemporaryFolder::TemporaryFolder() {
  std::string pattern = fs::temp_directory_path() / "sonant-test-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) throw std::runtime_error("cannot make " + pattern);
  path_ = pattern;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

fs::path write_bytes(const fs::path& path, std::string_view bytes) {
  fs::create_directories(path.parent_path());
  std::ofstream(path, std::ios::binary) << bytes;
  return path;
}

std::string read_bytes(const fs::path& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) throw std::runtime_error("cannot read " + path.string());
  std::ostringstream bytes;
  bytes << file.rdbuf();
  return bytes.str();
}

fs::path test_data() {
  const char* folder = std::getenv("SONANT_TEST_DATA");
  return folder == nullptr ? "" : folder;
}

fs::path unpack_corpus(const std::string& name, const fs::path& folder) {
  const std::string command =
      fmt::format("tar -xf '{}/data/{}.tar.xz' -C '{}'", test_data().string(), name, folder.string());
  if (std::system(command.c_str()) != 0) throw std::runtime_error("failed: " + command);
  return folder / name;
}

}  // namespace sonant::test
