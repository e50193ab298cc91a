#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace sonant {

// Returns `argument` as one word of a shell command: unchanged if the shell would not interpret it, otherwise quoted.
std::string quote_for_shell(std::string_view argument);

// Like quote_for_shell, and prefixes "./" to a path that would otherwise be parsed as an option.
std::string quote_path(const std::filesystem::path& path);

// Replaces the C0 and C1 control characters that are not in `preserved` with escapes such as \n, \t and \x1b, so that
// a name cannot control the terminal or break a row of a table.
std::string escape_control_characters(std::string_view text, std::string_view preserved = "");

}  // namespace sonant
