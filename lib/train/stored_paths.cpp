#include "train/stored_paths.h"

#include <fmt/core.h>

#include <algorithm>

#include "io/scalars.h"

namespace sonant {
namespace {

bool has_absolute_path(const ConfigEntry& entry) {
  return !entry.is_list && !entry.items.empty() && entry.items[0].starts_with('/');
}

}  // namespace

std::string write_settings_without_paths(const Schema& schema) {
  std::string yaml = schema.to_yaml();
  const Config config = Config::from_text(yaml, "the settings");
  for (const Key& key : schema.keys()) {
    const ConfigEntry& entry = *config.find(key.name());
    if (!has_absolute_path(entry) || !(is_path_key(key) || key.name().starts_with("data."))) continue;
    const std::string leaf = key.name().substr(key.name().rfind('.') + 1);
    const std::string line = fmt::format(" {}: {}\n", leaf, key.value());
    const std::string value = is_path_key(key) ? "" : entry.path().filename();
    yaml.replace(yaml.find(line), line.size(), fmt::format(" {}: {}\n", leaf, yaml_string(value)));
  }
  return yaml;
}

void restore_paths(Config& model_settings, const Config& run_settings) {
  for (const ConfigEntry& entry : run_settings.entries()) {
    const ConfigEntry* stored = model_settings.find(entry.key);
    if (entry.key != "data.cache" && has_absolute_path(entry) && stored != nullptr && !has_absolute_path(*stored))
      model_settings.set(entry);
  }
}

}  // namespace sonant
