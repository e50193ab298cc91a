#pragma once

#include <string_view>

#include "text/lexicon.h"
#include "text/reading.h"
#include "text/reading_report.h"

namespace sonant {

inline constexpr const char* question_symbol = "?";

struct MandarinRules {
  bool marks_questions = true;
  bool marks_pauses = true;  // #3 for a #4, and for a comma or the like that has no mark, inside the text
};

// Characters with the line of their syllables, as in Baker's transcript.
Reading read_with_pinyin(std::string_view text, std::string_view pinyin, const MandarinRules& rules);

// Characters by longest match in `lexicon`, numbers, and pinyin in braces. A row of a corpus has no lexicon (null), so
// a character outside braces is a fault. With a `report`, a character that cannot be read is skipped and recorded.
Reading read_mandarin(std::string_view text, const Lexicon* lexicon, const MandarinRules& rules,
                      ReadingReport* report = nullptr);

}  // namespace sonant
