#pragma once

#include <string>

#include "io/schema.h"

// A model file is shared with others, so its settings omit the absolute paths that its run directory keeps.
namespace sonant {

inline bool is_path_key(const Key& key) { return key.allowed_values() == "a path"; }

// Like Schema::to_yaml, but a path key is empty, and a split that is named by an absolute path has only its file name.
std::string write_settings_without_paths(const Schema& schema);

// Copies the paths that `model_settings` omits from `run_settings`, except data.cache.
void restore_paths(Config& model_settings, const Config& run_settings);

}  // namespace sonant
