#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "core/types.h"
#include "text/rules.h"

namespace sonant {

// Statistics of a corpus's transcripts, which show whether the rules of text.language fit them.
class LanguageProfile {
 public:
  void add_transcript(std::string_view text);

  // The default rules of `language`, except where the transcripts contradict them.
  TextRules select_rules(const Language& language) const;

  // The codes of a few languages whose alphabets best cover the transcripts. Empty if all letters are ASCII.
  std::vector<std::string> suggest_languages() const;

  // A word with a capital after a lower-case letter. Empty if there is none.
  std::string get_mixed_case_example() const;

 private:
  void add_word(std::u32string_view word);
  bool contradicts_english() const;

  Index row_count_ = 0, non_ascii_row_count_ = 0, turkic_row_count_ = 0, digit_row_count_ = 0;
  Index word_count_ = 0, english_word_count_ = 0, foreign_word_count_ = 0, mixed_case_word_count_ = 0;
  std::set<std::string> words_, mixed_case_words_;
  std::map<char32_t, Index> non_ascii_letter_counts_;
};

}  // namespace sonant
