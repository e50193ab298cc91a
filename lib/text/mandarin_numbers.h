#pragma once

#include <string>

#include "text/written_number.h"

namespace sonant {

// The number as pinyin between spaces. `next` is the character after it: % makes it a percentage, and 年 a year.
std::string speak_mandarin_number(const WrittenNumber& number, char32_t next);

}  // namespace sonant
