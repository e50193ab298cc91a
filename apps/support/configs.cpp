#include "support/configs.h"

#include <fmt/format.h>

#include "core/error.h"

namespace sonant::apps {

std::vector<std::string> shipped_config_names() {
  std::vector<std::string> names;
  for (const auto& [name, text] : shipped_configs()) names.push_back(name);
  return names;
}

Config read_config(const fs::path& file_or_name) {
  std::error_code ignored;  // reading the file reports it
  const fs::file_type type = fs::status(file_or_name, ignored).type();
  const bool is_missing = type == fs::file_type::not_found;
  const std::string word = file_or_name.string();
  const auto shipped = shipped_configs();
  // A run folder is often named after its config.
  if (shipped.contains(word) && (is_missing || type == fs::file_type::directory))
    return Config::from_text(std::string(shipped.at(word)), word);
  if (const std::string stem = file_or_name.stem().string(); is_missing && shipped.contains(stem))
    throw UsageError(fmt::format("there is no file {}; for the shipped config, write just {}", word, stem));
  if (is_missing && !file_or_name.has_parent_path() && !file_or_name.has_extension()) {
    throw UsageError(fmt::format("there is no file or shipped config '{}'; give a YAML file, or one of {}", word,
                                 fmt::join(shipped_config_names(), ", ")));
  }
  return Config::from_file(file_or_name);
}

}  // namespace sonant::apps
