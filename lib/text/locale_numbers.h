#pragma once

#include <set>
#include <string>
#include <string_view>

#include "text/language.h"

namespace sonant {

// The codes of the languages in which ICU can spell numbers.
const std::set<std::string>& list_languages_with_numbers();

// Spells out numbers, percentages and some currencies as ICU does for `language`, with that language's decimal and
// grouping separators. Text in braces is unchanged, and so is all text if ICU has no rules for the language.
std::string spell_numbers(std::string_view text, const Language& language);

}  // namespace sonant
