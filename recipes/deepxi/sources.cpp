#include "deepxi/sources.h"

#include <fmt/core.h>

#include <charconv>
#include <ranges>

#include "core/quoting.h"
#include "io/text_file.h"

namespace sonant::deepxi {
namespace {

constexpr std::ptrdiff_t hash_digits = 16;

std::vector<SourceEntry> read_entries(const fs::path& clean_folder, Findings& findings) {
  const fs::path path = sources_file(clean_folder);
  if (!fs::exists(clean_folder) || !fs::exists(path)) return {};
  std::vector<SourceEntry> entries;
  const std::string text = read_file(path);
  Index number = 0;
  for (std::string_view left = text; !left.empty();) {
    // Not read_lines, since the names after the hashes need not be UTF-8.
    if (left.starts_with("\uFEFF")) left.remove_prefix(3);
    const std::string_view line = trimmed(take_line(left));
    ++number;
    if (line.empty() || line.starts_with('#')) continue;
    Hash content = 0;
    if (std::from_chars(line.data(), line.data() + line.size(), content, 16).ptr - line.data() == hash_digits) {
      auto fields = line | std::views::split('\t') | std::ranges::to<std::vector<std::string>>();
      fields.resize(3);
      entries.emplace_back(content, fields[1], fields[2]);
    } else {
      findings.fatal({.file = path.filename(),
                      .line = number,
                      .problem = "the line does not begin with a recording's hash",
                      .fix = "restore the file, or make the split again with `sonant mix`"});
    }
  }
  return entries;
}

}  // namespace

fs::path sources_file(const fs::path& clean_folder) { return (clean_folder / "").parent_path() += ".sources.txt"; }

void write_sources(const fs::path& clean_folder, const std::vector<SourceEntry>& entries) {
  std::string text = "# `sonant mix` used these recordings, so training leaves them out.\n";
  for (const auto& [content, file, pair_prefix] : entries) {
    text += fmt::format("{:0{}x}\t{}{}{}\n", content, hash_digits, escape_control_characters(file),
                        pair_prefix.empty() ? "" : "\t", escape_control_characters(pair_prefix));
  }
  write_file(sources_file(clean_folder), text);
}

std::set<Hash> read_sources(const fs::path& clean_folder, Findings& findings) {
  return read_entries(clean_folder, findings) | std::views::transform(&SourceEntry::content) |
         std::ranges::to<std::set>();
}

std::map<std::string, Hash> read_sources_by_prefix(const fs::path& clean_folder, Findings& findings) {
  std::map<std::string, Hash> sources;
  for (const auto& [content, file, pair_prefix] : read_entries(clean_folder, findings)) {
    if (pair_prefix.empty()) {
      sources.try_emplace(fs::path(file).stem(), content);
    } else {
      sources[pair_prefix] = content;
    }
  }
  return sources;
}

}  // namespace sonant::deepxi
