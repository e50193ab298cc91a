#pragma once

#include <string>
#include <string_view>

#include "core/types.h"

namespace sonant {

// Whether `character` belongs to a script that puts no spaces between words, such as Han, kana, Thai, Lao, Khmer,
// Myanmar or Tibetan.
bool is_unspaced_script(char32_t character);

// The number of terminal columns that the UTF-8 `text` occupies.
Index compute_display_width(std::string_view text);

// The UTF-8 `text` without differences of letter case or character width (NFKC_Casefold).
std::string fold_case_and_width(std::string_view text);

}  // namespace sonant
