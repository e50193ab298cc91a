#pragma once

#include <algorithm>
#include <string>
#include <string_view>

// Byte-level tests for scanning UTF-8 text. They are independent of the C locale.
namespace sonant {

constexpr bool is_ascii_upper(char byte) { return byte >= 'A' && byte <= 'Z'; }
constexpr bool is_ascii_lower(char byte) { return byte >= 'a' && byte <= 'z'; }
constexpr bool is_ascii_letter(char byte) { return is_ascii_upper(byte) || is_ascii_lower(byte); }
constexpr bool is_ascii_digit(char byte) { return byte >= '0' && byte <= '9'; }
constexpr bool is_ascii_alphanumeric(char byte) { return is_ascii_letter(byte) || is_ascii_digit(byte); }

// The byte at `index`, or zero outside the text.
constexpr char get_byte(std::string_view text, std::size_t index) { return index < text.size() ? text[index] : '\0'; }
constexpr char get_last_byte(std::string_view text) { return get_byte(text, text.size() - 1); }

// The longest prefix whose bytes all satisfy `predicate`.
constexpr std::string_view get_prefix(std::string_view text, bool (*predicate)(char)) {
  return {text.begin(), std::ranges::find_if_not(text, predicate)};
}

inline std::string to_ascii_lower(std::string_view text) {
  std::string lower(text);
  for (char& byte : lower)
    if (is_ascii_upper(byte)) byte = static_cast<char>(byte - 'A' + 'a');
  return lower;
}

// Whether `word` is one of the space-separated words in `list`, which is in lower case. The case of `word` is ignored.
inline bool is_listed(std::string_view word, std::string_view list) {
  if (word.empty()) return false;
  const std::string lower = to_ascii_lower(word);
  for (std::size_t index = 0; (index = list.find(lower, index)) != list.npos; ++index) {
    const std::size_t end = index + lower.size();
    if ((index == 0 || list[index - 1] == ' ') && (end == list.size() || list[end] == ' ')) return true;
  }
  return false;
}

}  // namespace sonant
