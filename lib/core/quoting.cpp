#include "core/quoting.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

namespace sonant {
namespace {

bool is_literal_in_shell(unsigned char byte) {
  return byte >= 0x80 || std::isalnum(byte) != 0 || std::string_view("_-+=.,/:@%").contains(static_cast<char>(byte));
}

// Returns the length in bytes of the control character at the start of `text`, or 0 if there is none.
std::size_t get_control_character_length(std::string_view text) {
  const auto first = static_cast<unsigned char>(text[0]);
  if (first < 0x20 || first == 0x7f) return 1;
  const bool is_c1 = first == 0xc2 && text.size() > 1 && (static_cast<unsigned char>(text[1]) & 0xe0) == 0x80;
  return is_c1 ? 2 : 0;
}

}  // namespace

std::string quote_for_shell(std::string_view argument) {
  // Only $'...' can express a control character without containing it.
  const bool needs_escapes = escape_control_characters(argument) != argument;
  if (!needs_escapes && !argument.empty() && std::ranges::all_of(argument, is_literal_in_shell))
    return std::string(argument);
  std::string quoted;
  for (const char byte : argument) {
    if (needs_escapes && (byte == '\'' || byte == '\\')) quoted += '\\';
    quoted += byte;
    if (!needs_escapes && byte == '\'') quoted += "\\''";
  }
  return fmt::format("{}'{}'", needs_escapes ? "$" : "", escape_control_characters(quoted));
}

std::string quote_path(const std::filesystem::path& path) {
  return quote_for_shell(path.native().starts_with('-') ? "./" + path.native() : path.native());
}

std::string escape_control_characters(std::string_view text, std::string_view preserved) {
  std::string escaped;
  while (!text.empty()) {
    const std::size_t length = preserved.contains(text[0]) ? 0 : get_control_character_length(text);
    if (length == 0) escaped += text[0];
    for (const unsigned char byte : text.substr(0, length))
      escaped += byte == '\n' ? "\\n" : byte == '\t' ? "\\t" : byte == '\r' ? "\\r" : fmt::format("\\x{:02x}", byte);
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return escaped;
}

}  // namespace sonant
