#include "text/written_number.h"

#include <algorithm>

#include "text/unicode.h"

namespace sonant {
namespace {

std::string leading_digits(std::u32string_view text) {
  return {text.begin(), std::ranges::find_if_not(text, is_digit)};
}

}  // namespace

WrittenNumber scan_number(std::u32string_view text) {
  WrittenNumber number{.whole = leading_digits(text)};
  number.length = number.whole.size();
  const bool can_have_groups = number.length <= 3;
  while (can_have_groups && character_at(text, number.length) == ',') {
    const std::string group = leading_digits(text.substr(number.length + 1));
    if (group.size() != 3) break;
    number.whole += group;
    number.has_commas = true;
    number.length += 4;
  }
  if (character_at(text, number.length) == '.') number.fraction = leading_digits(text.substr(number.length + 1));
  if (!number.fraction.empty()) number.length += 1 + number.fraction.size();
  return number;
}

}  // namespace sonant
