#pragma once

#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "core/types.h"
#include "text/reading.h"

namespace sonant {

// Collects what a model cannot speak as written, so that synthesis continues and reports each item once.
class ReadingReport {
 public:
  struct SkippedItem {
    TextError error;
    Index count = 0;
  };

  void add_skipped(const TextError& error);
  // For punctuation that is replaced or omitted, which loses no word.
  void add_warning(std::string message) { warnings_.insert(std::move(message)); }

  const std::vector<SkippedItem>& get_skipped() const { return skipped_; }  // In order of first occurrence.
  const std::set<std::string>& get_warnings() const { return warnings_; }

  // One line for each problem, with its items, their counts and the fix. Each line starts with a line break.
  std::string describe_skipped() const;

 private:
  std::vector<SkippedItem> skipped_;
  std::unordered_map<std::string, std::size_t> indices_;  // Into `skipped_`, by message.
  std::set<std::string> warnings_;
};

}  // namespace sonant
