#include "io/scalars.h"

#include <boost/locale/utf.hpp>
#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>

namespace sonant {
namespace {

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

std::string lowercase(std::string_view text) {
  std::string result(text);
  for (char& letter : result) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return result;
}

template <class Real>
std::optional<Real> parse_real(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  std::string digits;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const bool between_digits = at > 0 && at + 1 < text.size() && is_digit(text[at - 1]) && is_digit(text[at + 1]);
    if (text[at] != '_' || !between_digits) digits += text[at];
  }
  Real value = 0;
  const char* end = digits.data() + digits.size();
  const auto [stop, fault] = std::from_chars(digits.data(), end, value);
  if (fault != std::errc() || stop != end || !std::isfinite(value)) return std::nullopt;
  return value;
}

bool is_plain(std::string_view text) {
  if (text.empty() || parse_boolean(text) || lowercase(text) == "null") return false;
  if (std::isalpha(static_cast<unsigned char>(text.front())) == 0 && text.front() != '/') return false;
  return std::all_of(text.begin(), text.end(), [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '_' || letter == '-' || letter == '.' || letter == '/';
  });
}

std::string escape_control(char letter) {
  if (letter == '\n') return "\\n";
  if (letter == '\t') return "\\t";
  if (std::iscntrl(static_cast<unsigned char>(letter)) != 0) return fmt::format("\\x{:02x}", static_cast<int>(letter));
  return {letter};
}

}  // namespace

std::optional<bool> parse_boolean(std::string_view text) {
  const std::string word = lowercase(text);
  if (word == "true" || word == "yes" || word == "on") return true;
  if (word == "false" || word == "no" || word == "off") return false;
  return std::nullopt;
}

std::optional<Index> parse_integer(std::string_view text) {
  // A long double holds every 64-bit integer exactly.
  const std::optional<long double> value = parse_real<long double>(text);
  if (!value || *value != std::floor(*value) || *value < -0x1p63L || *value >= 0x1p63L) return std::nullopt;
  return static_cast<Index>(*value);
}

std::optional<double> parse_number(std::string_view text) { return parse_real<double>(text); }

bool is_utf8(std::string_view text) {
  namespace utf = boost::locale::utf;
  for (auto at = text.begin(); at != text.end();) {
    if (!utf::is_valid_codepoint(utf::utf_traits<char>::decode(at, text.end()))) return false;
  }
  return true;
}

std::string yaml_string(std::string_view text) {
  if (is_plain(text)) return std::string(text);
  std::string result = "\"";
  for (const char letter : text) {
    if (letter == '"' || letter == '\\') result += '\\';
    result += escape_control(letter);
  }
  return result + '"';
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t longest = 100;
  std::string result;
  for (const char letter : text) {
    const bool continues_character = (letter & 0xc0) == 0x80;
    if (result.size() >= longest + (continues_character ? 3 : 0)) return result + "...";
    result += escape_control(letter);
  }
  return result;
}

}  // namespace sonant
