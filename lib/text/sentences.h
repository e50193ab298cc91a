#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/types.h"
#include "text/settings.h"

namespace sonant {

// Cuts text at sentence ends and blank lines. A sentence of more than `longest` characters is cut again at clause
// marks, or else between words; 0 means 200, or 50 for Mandarin. Braces are never cut. A piece with no letter or digit
// joins its neighbour, and blank text gives no piece. Text that is not UTF-8 is a TextError.
std::vector<std::string> split_sentences(std::string_view text, const Language& language, Index longest = 0);

}  // namespace sonant
