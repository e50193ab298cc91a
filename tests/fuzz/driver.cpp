#include <fmt/format.h>
#include <unistd.h>

#include <csignal>
#include <cstdint>
#include <cstdlib>
#include <ctime>

#include "fuzzer.h"

namespace sonant::fuzz {
namespace {

constexpr std::clock_t slowest_input = 10 * CLOCKS_PER_SEC;

void write_seeds_and_words(const fs::path& folder) {
  for (int number = 0; const std::string& seed : seeds())
    write_file(folder / "inputs" / fmt::format("seed-{}", number++), seed, false);
  std::vector<std::string> all = words();
  all.emplace_back(divider);
  std::string dictionary;
  for (const std::string& word : all) {
    const std::vector<unsigned char> bytes(word.begin(), word.end());
    dictionary += fmt::format("\"\\x{:02x}\"\n", fmt::join(bytes, "\\x"));
  }
  write_file(folder / "words", dictionary, false);
}

}  // namespace

const fs::path& scratch() {
  static const struct Folder {
    fs::path path = fs::temp_directory_path() / fmt::format("sonant-fuzz-{}", getpid());
    Folder() { make_folders(path); }
    ~Folder() { fs::remove_all(path); }
  } folder;
  return folder.path;
}

void clear_scratch() {
  for (const fs::directory_entry& entry : fs::directory_iterator(scratch())) fs::remove_all(entry);
}

fs::path write_scratch(const fs::path& name, std::string_view bytes) {
  fs::path path = scratch() / name;
  make_folders(path.parent_path());
  fs::remove(path);
  append_to_file(path, bytes);
  return path;
}

void require(bool holds, const char* rule) {
  if (holds) return;
  fmt::print(stderr, "broken: {}\n", rule);
  std::abort();
}

std::vector<std::string> parts_of(std::string_view input, std::size_t count, std::string_view between) {
  std::vector<std::string> parts(count);
  for (std::string& part : parts) {
    part = &part == &parts.back() ? input : input.substr(0, input.find(between));
    input.remove_prefix(std::min(input.size(), part.size() + between.size()));
  }
  return parts;
}

}  // namespace sonant::fuzz

// NOLINTBEGIN(readability-identifier-naming): libFuzzer names these
extern "C" int LLVMFuzzerInitialize(int* /*count*/, char*** /*arguments*/) {
  if (const char* folder = std::getenv("SONANT_FUZZ_FOLDER")) sonant::fuzz::write_seeds_and_words(folder);
  // libFuzzer's own limit counts the clock, which a busy machine would cheat. This signal ends it with its figures.
  std::signal(SIGXCPU, [](int) { std::raise(SIGUSR1); });
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace sonant::fuzz;
  const std::clock_t start = std::clock();
  attempt([&] { run({reinterpret_cast<const char*>(data), size}); });
  require(std::clock() - start < slowest_input, "a small input is read or refused quickly");
  return 0;
}
// NOLINTEND(readability-identifier-naming)
