#include "io/config.h"

#include <fmt/core.h>

#include <cstdlib>
#include <set>

#include "core/error.h"
#include "io/scalars.h"
#include "io/yaml_entries.h"

namespace sonant {
namespace {

bool is_empty(const ConfigEntry& entry) { return entry.items.empty() && !entry.is_list; }

Config config_of(std::vector<ConfigEntry> entries) {
  Config config;
  for (ConfigEntry& entry : entries) {
    const ConfigEntry* earlier = config.find(entry.key);
    if (earlier != nullptr && !(is_empty(*earlier) && is_empty(entry))) {
      throw UsageError(fmt::format("{}: {} is given twice, first at {}; remove one", entry.origin, excerpt(entry.key),
                                   earlier->origin));
    }
    config.set(std::move(entry));
  }
  return config;
}

std::string read_settings_file(const fs::path& path) {
  try {
    // Enough to refuse a model or an archive that was given by mistake.
    if (fs::is_regular_file(path)) return std::string(MappedFile(path).bytes().substr(0, largest_yaml_bytes + 1));
    return read_file(path);
  } catch (const Error& fault) {
    throw UsageError(fmt::format("{}; give the path of a recipe's YAML file", fault.what()));
  }
}

ConfigEntry parse_override(const std::string& argument) {
  const std::size_t equals = argument.find('=');
  if (equals == std::string::npos || equals == 0) {
    throw UsageError(
        fmt::format("{}: '{}' is not a setting; write KEY=VALUE, such as train.batch_size=8; if it is part of a path "
                    "with a space, put that whole argument in quotes",
                    command_line_origin, excerpt(argument)));
  }
  const std::string value = argument.substr(equals + 1);
  const bool is_list = value.starts_with('[') && value.ends_with(']');
  ConfigEntry entry{argument.substr(0, equals), {}, is_list, command_line_origin, fs::current_path()};
  if (is_list) {
    entry.items = read_yaml_list(value, fmt::format("{}: {}", command_line_origin, excerpt(entry.key)));
  } else if (!value.empty()) {
    entry.items = {value};
  }
  return entry;
}

}  // namespace

fs::path ConfigEntry::path() const {
  if (items.empty() || items.front().empty()) return {};
  std::string text = items.front();
  if (text == "~" || text.starts_with("~/")) {
    const char* home = std::getenv("HOME");
    if (home == nullptr) {
      throw UsageError(fmt::format("{}: {} starts with ~, but HOME is not set; write the whole path", origin, key));
    }
    text.replace(0, 1, home);
  }
  const fs::path whole = fs::absolute(base / text).lexically_normal();
  return whole.has_filename() ? whole : whole.parent_path();
}

Config Config::from_file(const fs::path& path) {
  const std::string yaml = read_settings_file(path);
  // With links resolved, `..` in the file means what it would in a shell there.
  return config_of(read_yaml_entries(yaml, path.string(), fs::weakly_canonical(fs::absolute(path).parent_path())));
}

Config Config::from_text(const std::string& yaml, const std::string& source_name) {
  return config_of(read_yaml_entries(yaml, source_name, fs::current_path()));
}

void Config::apply_overrides(const std::vector<std::string>& arguments) {
  std::set<std::string> given;
  for (const std::string& argument : arguments) {
    ConfigEntry entry = parse_override(argument);
    if (!given.insert(entry.key).second) {
      throw UsageError(fmt::format("{}: {} is given twice; remove one", command_line_origin, excerpt(entry.key)));
    }
    set(std::move(entry));
  }
}

const ConfigEntry* Config::find(const std::string& key) const {
  for (const ConfigEntry& entry : entries_) {
    if (entry.key == key) return &entry;
  }
  return nullptr;
}

void Config::set(ConfigEntry entry) {
  for (ConfigEntry& present : entries_) {
    if (present.key != entry.key) continue;
    present = std::move(entry);
    return;
  }
  entries_.push_back(std::move(entry));
}

}  // namespace sonant
