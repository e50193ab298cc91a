#include <algorithm>
#include <utility>

#include "text/english/expansions.h"
#include "text/pattern.h"
#include "text/unicode.h"

namespace sonant::english {
namespace {

constexpr std::size_t max_address_bytes = 2048;

constexpr std::pair<char, std::string_view> separator_names[] = {
    {'.', "dot"},     {'@', "at"},    {'/', "slash"},        {'-', "dash"}, {'_', "underscore"},
    {':', "colon"},   {'+', "plus"},  {'=', "equals"},       {'&', "and"},  {'#', "hash"},
    {'%', "percent"}, {'~', "tilde"}, {'?', "question mark"}};

bool is_host_byte(char byte) { return is_ascii_alphanumeric(byte) || std::string_view("._%+-").contains(byte); }

// A test that is much faster than the pattern, and that almost every ordinary word fails.
bool may_start_address(std::string_view text) {
  const std::string_view start = get_prefix(text.substr(0, 256), is_host_byte), after = text.substr(start.size());
  return after.starts_with('@') || after.starts_with("://") || start.substr(0, start.size() - 1).contains('.');
}

std::string spell_segment(std::string_view letters) {
  const bool is_spelled = to_ascii_lower(letters).find_first_of("aeiouy") == std::string::npos ||
                          is_listed(letters, "a ac ai api au ca de edu eu io uk");
  return is_spelled ? spell_letters(letters) : std::string(letters);
}

std::string spell_address(std::string_view address) {
  std::string words;
  while (!address.empty()) {
    const std::string_view letters = get_prefix(address, is_ascii_letter), digits = get_prefix(address, is_ascii_digit);
    const auto* const separator =
        std::ranges::find(separator_names, address[0], &std::pair<char, std::string_view>::first);
    std::size_t length = std::max(letters.size(), digits.size());
    if (!words.empty() && !words.ends_with(' ')) words += ' ';
    if (!letters.empty()) {
      words += spell_segment(letters);
    } else if (!digits.empty()) {
      words += spell_digits(digits);
    } else {
      length = get_first_character(address).size;
      words += separator == std::end(separator_names) ? address.substr(0, length) : separator->second;
    }
    address.remove_prefix(length);
  }
  return words;
}

}  // namespace

std::optional<Expansion> expand_address(const Context& context) {
  if (!may_start_address(context.rest)) return std::nullopt;
  // Group 1 is an e-mail address, group 2 a URL without its scheme, and group 3 a bare domain or a file name.
  static const Pattern address(
      R"(([\w.%+-]++@[\w-]++(?:\.[\w-]++)+))"
      R"(|(?i:(?:https?|ftp)://|(?=www\.))([^\s"<>{}()\[\]]*[\w=])/?)"
      R"(|((?:[\w-]++\.)+(?:com|org|net|edu|gov|mil|info|biz|io|ai|dev|app|co|uk|ca|de|fr|eu|au|nz|tv|fm|ly)"
      R"(|txt|pdf|docx?|xlsx?|csv|json|yaml|html?|xml|jpe?g|png|gif|wav|mp[34]|zip|exe|js|py|cpp|md)\b)"
      R"((?:/[^\s"<>{}()\[\]]*[\w=])?)/?)",
      max_address_bytes);
  const std::optional<Match> match = address.match_prefix(context.rest);
  if (!match) return std::nullopt;
  return Expansion{
      spell_address(std::ranges::max({(*match)[1], (*match)[2], (*match)[3]}, {}, &std::string_view::size)),
      (*match)[0].size()};
}

}  // namespace sonant::english
