#pragma once

#include <string>
#include <vector>

#include "io/files.h"

namespace sonant {

inline constexpr const char* command_line_origin = "the command line";

// One key as the user wrote it. An empty section looks like a key with an empty value.
struct ConfigEntry {
  std::string key;                 // dotted: train.batch_size
  std::vector<std::string> items;  // one for a scalar, none for an empty value
  bool is_list = false;
  std::string origin;  // "recipe.yaml:12" or "the command line"
  fs::path base;       // what a relative path in it is relative to
  // Whether it is part of a YAML anchor that an alias uses, so that it need not be a setting itself.
  bool defines_anchor = false;

  // Its one item as an absolute path, where a leading ~/ is the home folder. Empty stays empty.
  fs::path path() const;
};

// The untyped settings of a YAML file and the command line. Every fault is a UsageError with its origin.
class Config {
 public:
  static Config from_file(const fs::path& path);
  static Config from_text(const std::string& yaml, const std::string& source_name);

  // Lays KEY=VALUE arguments over what is here.
  void apply_overrides(const std::vector<std::string>& arguments);

  const ConfigEntry* find(const std::string& key) const;
  void set(ConfigEntry entry);
  const std::vector<ConfigEntry>& entries() const { return entries_; }

 private:
  std::vector<ConfigEntry> entries_;
};

}  // namespace sonant
