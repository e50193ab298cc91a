#include "data/aligned_sources.h"

#include <fmt/core.h>

#include <fstream>

namespace sonant {

void write_aligned_sources(const fs::path& directory, const std::map<std::string, Hash>& hash_by_id) {
  std::string text;
  for (const auto& [id, hash] : hash_by_id) text += fmt::format("{:016x} {}\n", hash, id);
  write_file(get_aligned_sources_path(directory), text);
}

std::optional<Hash> AlignedSources::find_hash(const fs::path& waveform) {
  const auto [entry, is_new] = records_.try_emplace(waveform.parent_path());
  std::map<std::string, Hash>& hash_by_id = entry->second;
  if (is_new) {
    std::ifstream file(get_aligned_sources_path(entry->first));
    Hash hash = 0;
    for (std::string id; file >> std::hex >> hash && std::getline(file.ignore(), id);) hash_by_id[id] = hash;
  }
  const auto found = hash_by_id.find(waveform.stem());
  return found == hash_by_id.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace sonant
