#pragma once

#include <string>
#include <string_view>

#include "core/types.h"

namespace sonant {

// A number in ASCII digits, such as 12, 1,200 or 3.14.
struct WrittenNumber {
  std::string whole, fraction;  // the digits before and after the point
  bool has_commas = false;
  std::size_t length = 0;  // in characters

  // Whether the whole part is an amount. Otherwise it is a code such as 007, or too long, and is read digit by digit.
  bool is_amount() const { return whole.size() <= 12 && (whole.size() == 1 || whole[0] != '0'); }
  Index amount() const { return std::stoll(whole); }
};

// The number that `text` begins with; its first character is a digit.
WrittenNumber scan_number(std::u32string_view text);

}  // namespace sonant
