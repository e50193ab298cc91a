#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/types.h"

namespace sonant {

// Each takes the whole text or gives nothing. Numbers are decimal and finite, and may have _ between digits.
std::optional<bool> parse_boolean(std::string_view text);
std::optional<Index> parse_integer(std::string_view text);
std::optional<double> parse_number(std::string_view text);

bool is_utf8(std::string_view text);

// The text as a YAML scalar on one line, quoted unless every reader takes it for that same string.
std::string yaml_string(std::string_view text);

// Text from a file or an argument, fit for a message: one short line without control characters.
std::string excerpt(std::string_view text);

}  // namespace sonant
