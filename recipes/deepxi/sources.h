#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "deepxi/folders.h"

// The record of the recordings that `sonant mix` made a split from. It lies beside the split's clean folder, and knows
// them by content, so that they may be moved or renamed.
namespace sonant::deepxi {

fs::path sources_file(const fs::path& clean_folder);

struct SourceEntry {
  Hash content = 0;
  std::string file;
  std::string pair_prefix;  // How the names of its pairs start. Empty for noise, and in a record of 0.1.0.
};

void write_sources(const fs::path& clean_folder, const std::vector<SourceEntry>& entries);

// Empty unless both the folder and its record are there.
std::set<Hash> read_sources(const fs::path& clean_folder, Findings& findings);

// Maps the start of a pair's name, for find_reference, to the hash of the speech that the pair was made from.
std::map<std::string, Hash> read_sources_by_prefix(const fs::path& clean_folder, Findings& findings);

}  // namespace sonant::deepxi
