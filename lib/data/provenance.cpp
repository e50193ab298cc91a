#include "data/provenance.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>

#include <array>
#include <charconv>
#include <fstream>
#include <ranges>
#include <string>

namespace sonant {
namespace {

// A line has four hashes, each followed by a separator: the file name's, and the fields of Provenance.
constexpr std::size_t hash_digit_count = 16, field_count = 4;
using Fields = std::array<Hash, field_count>;

std::optional<Fields> parse_line(std::string_view line) {
  if (line.size() < field_count * (hash_digit_count + 1) - 1) return std::nullopt;
  Fields fields{};
  for (const auto [index, field] : std::views::enumerate(fields)) {
    const char *begin = line.data() + index * (hash_digit_count + 1), *end = begin + hash_digit_count;
    if (std::from_chars(begin, end, field, 16).ptr != end) return std::nullopt;
  }
  return fields;
}

}  // namespace

std::optional<Hash> hash_file(const fs::path& path) {
  if (std::error_code unreachable; !fs::is_regular_file(path, unreachable)) return std::nullopt;
  std::ifstream file(path, std::ios::binary);
  std::string block(64 << 10, '\0');
  Hash hash = 0;
  while (file.read(block.data(), std::ssize(block)).gcount() > 0)
    hash = hash_bytes(std::string_view(block).substr(0, file.gcount()), hash);
  return file.eof() ? std::optional(hash) : std::nullopt;
}

fs::path get_provenance_path(const fs::path& directory) {
  return directory / fmt::format(".sonant-outputs-{}", geteuid());
}

ProvenanceRecord::ProvenanceRecord(const fs::path& directory) {
  std::ifstream file(get_provenance_path(directory));
  for (std::string line; std::getline(file, line);) {
    if (const std::optional<Fields> fields = parse_line(line)) {
      const auto [name, content, source_path, source_content] = *fields;
      entries_.emplace(name, Provenance{content, source_path, source_content});
    }
  }
}

std::vector<Provenance> ProvenanceRecord::find_entries(const fs::path& file_name) const {
  const auto [begin, end] = entries_.equal_range(hash_bytes(file_name.native()));
  return std::ranges::subrange(begin, end) | std::views::values | std::ranges::to<std::vector>();
}

std::vector<Provenance> ProvenanceRecord::find_current_entries(const fs::path& path) const {
  std::vector<Provenance> entries = find_entries(path.filename());
  const std::optional<Hash> content = entries.empty() || fs::is_symlink(path) ? std::nullopt : hash_file(path);
  std::erase_if(entries, [&](const Provenance& entry) { return entry.content != content; });
  return entries;
}

ProvenanceWriter::ProvenanceWriter(const fs::path& directory)
    : path_(get_provenance_path(directory)), file_(path_, O_RDWR | O_CREAT | O_NOFOLLOW, "write") {
  flock(file_.get(), LOCK_EX);  // A file system without locks still gets its record.
}

void ProvenanceWriter::append_entry(const fs::path& file_name, const Provenance& provenance) const {
  // The newline comes first, so that a line that a full disk truncated cannot corrupt the next one.
  append_to_file(path_, fmt::format("\n{:016x} {:016x} {:016x} {:016x}", hash_bytes(file_name.native()),
                                    provenance.content, provenance.source_path, provenance.source_content));
}

}  // namespace sonant
