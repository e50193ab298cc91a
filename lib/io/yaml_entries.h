#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "io/config.h"

namespace sonant {

constexpr std::size_t largest_yaml_bytes = 256 << 10;

// The keys of a YAML document in their order, repeats included. Safe on text from strangers; a fault is a UsageError.
std::vector<ConfigEntry> read_yaml_entries(std::string_view yaml, const std::string& source_name, const fs::path& base);

// The items of `[a, b]`. `place` begins the message of a fault.
std::vector<std::string> read_yaml_list(const std::string& yaml, const std::string& place);

}  // namespace sonant
