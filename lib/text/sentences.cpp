#include "text/sentences.h"

#include <fmt/core.h>
#include <unicode/brkiter.h>
#include <unicode/uchar.h>

#include <algorithm>
#include <cstdint>
#include <memory>

#include "core/error.h"
#include "text/english.h"
#include "text/unicode.h"

namespace sonant {
namespace {

constexpr std::u32string_view stops = U".!?…", closers = U"\"')]”’»“«」』）》", clause_marks = U",;:";

// How good a place is for a cut, from worst to best.
enum class Gap : std::uint8_t { none, letter, space, clause, sentence };

// Wide marks, and those of other scripts, need no space after them. The wide period is also a decimal point.
bool has_non_ascii_property(char32_t character, UProperty property) {
  return character >= 0x80 && character != U'．' && u_hasBinaryProperty(static_cast<UChar32>(character), property) != 0;
}
bool is_firm_stop(char32_t character) { return has_non_ascii_property(character, UCHAR_S_TERM); }
bool is_firm_clause_mark(char32_t character) {
  return character == U'—' || has_non_ascii_property(character, UCHAR_TERMINAL_PUNCTUATION);
}

bool is_sound(char32_t character) { return is_letter(character) || is_numeral(character); }

// Whether the full stop after `before` belongs to an abbreviation or an initial.
bool ends_in_abbreviation(std::u32string_view before) {
  const std::u32string_view word(std::find_if_not(before.rbegin(), before.rend(), is_letter).base(), before.end());
  if (word.size() < before.size() && is_digit(before[before.size() - word.size() - 1])) return false;  // 21st.
  if (word.size() != 1) return is_abbreviation(plain_text(word));
  const bool follows_stop = before.size() > 1 && before[before.size() - 2] == '.';  // e.g.
  return follows_stop || (word[0] != 'I' && to_lower(word[0]) != word[0]);
}

// The gap after the run of stops and closers at [begin, end).
Gap gap_after_stop(std::u32string_view text, std::size_t begin, std::size_t end) {
  const std::u32string_view run = text.substr(begin, end - begin);
  if (std::ranges::any_of(run, is_firm_stop)) return Gap::sentence;
  if (begin > 0 && is_hanzi(text[begin - 1])) return Gap::sentence;
  if (!is_space(character_at(text, end))) return Gap::none;
  if (run == U"." && ends_in_abbreviation(text.substr(0, begin))) return Gap::space;
  const char32_t next = character_at(text, end + 1);
  const bool quote_goes_on = is_among(run.back(), closers) && is_letter(next) && to_lower(next) == next;
  return quote_goes_on ? Gap::clause : Gap::sentence;
}

// gaps[place] lies before text[place].
std::vector<Gap> find_gaps(std::u32string_view text, const Language& language) {
  std::vector<Gap> gaps(text.size() + 1, Gap::none);
  const auto is_in_run = [&](char32_t character) {
    const bool opens_quote = language == Language::zh && is_among(character, U"“«");
    return !opens_quote && (is_among(character, stops) || is_firm_stop(character) || is_among(character, closers));
  };
  bool line_is_blank = false;
  for (std::size_t place = 0, end = 0; place < text.size(); place = end) {
    const char32_t character = text[place], next = character_at(text, place + 1);
    end = place + 1;
    if (character == '{') {
      end = std::min(text.find('}', place), text.size() - 1) + 1;
      gaps[end] = Gap::letter;
    } else if (is_among(character, stops) || is_firm_stop(character)) {
      while (is_in_run(character_at(text, end))) ++end;
      gaps[end] = gap_after_stop(text, place, end);
    } else if (is_firm_clause_mark(character) || (character == '-' && place > 0 && text[place - 1] == '-') ||
               (is_among(character, clause_marks) && !is_digit(next))) {
      gaps[end] = Gap::clause;
    } else if (character == '#' && is_digit(next)) {
      gaps[place] = Gap::none;
      ++end;
      if (!is_punctuation(character_at(text, end))) gaps[end] = Gap::space;
    } else if (is_space(character)) {
      gaps[end] = character == '\n' && line_is_blank ? Gap::sentence : Gap::space;
    } else if (is_sound(next) && !(is_digit(next) && (is_digit(character) || is_among(character, clause_marks)))) {
      gaps[end] = Gap::letter;
    }
    line_is_blank = character == '\n' || (line_is_blank && is_space(character));
  }
  gaps.back() = Gap::sentence;
  return gaps;
}

// The first sentence end within reach, or else the last of the best gaps, or else the first one out of reach.
std::size_t next_cut(const std::vector<Gap>& gaps, std::size_t begin, std::size_t longest) {
  std::size_t best = 0;
  for (std::size_t place = begin + 1;; ++place) {
    if (best > 0 && place - begin > longest) return best;
    if (gaps[place] == Gap::sentence) return place;
    if (gaps[place] != Gap::none && gaps[place] >= gaps[best]) best = place;
  }
}

// Moves a cut between two letters back to a word boundary, for scripts that are written without spaces.
std::size_t find_word_boundary(std::u32string_view text, const std::vector<Gap>& gaps, std::size_t begin,
                               std::size_t cut) {
  constexpr std::size_t lookahead = 16;
  UErrorCode status = U_ZERO_ERROR;
  const std::unique_ptr<icu::BreakIterator> words(
      icu::BreakIterator::createWordInstance(icu::Locale::getRoot(), status));
  if (U_FAILURE(status)) throw Error(fmt::format("ICU cannot load its word boundaries: {}", u_errorName(status)));
  const auto window = icu::UnicodeString::fromUTF8(to_utf8(text.substr(begin, cut - begin + lookahead)));
  words->setText(window);
  const std::int32_t offset = window.moveIndex32(0, static_cast<std::int32_t>(cut - begin));
  if (words->isBoundary(offset) != 0) return cut;
  const std::size_t boundary = begin + window.countChar32(0, words->preceding(offset));
  return boundary > begin && gaps[boundary] != Gap::none ? boundary : cut;
}

std::string trimmed_piece(std::u32string_view piece) {
  const auto begin = std::ranges::find_if_not(piece, is_space);
  return to_utf8({begin, std::max(begin, std::find_if_not(piece.rbegin(), piece.rend(), is_space).base())});
}

}  // namespace

std::vector<std::string> split_sentences(std::string_view bytes, const Language& language, Index longest) {
  if (longest <= 0) longest = language == Language::zh ? 50 : 200;
  const std::u32string characters = decode_text(bytes);
  const std::u32string_view text = characters;
  const std::vector<Gap> gaps = find_gaps(text, language);

  std::vector<std::size_t> cuts{0};
  bool has_sound = false;
  for (std::size_t begin = 0, end = 0; begin < text.size(); begin = end) {
    if (is_space(text[begin])) {
      end = begin + 1;
      continue;
    }
    end = next_cut(gaps, begin, longest);
    if (gaps[end] == Gap::letter) end = find_word_boundary(text, gaps, begin, end);
    if (std::ranges::none_of(text.substr(begin, end - begin), is_sound)) continue;
    if (has_sound) cuts.push_back(begin);
    has_sound = true;
  }
  cuts.push_back(text.size());

  std::vector<std::string> pieces;
  for (std::size_t cut = 1; cut < cuts.size(); ++cut) {
    std::string piece = trimmed_piece(text.substr(cuts[cut - 1], cuts[cut] - cuts[cut - 1]));
    if (!piece.empty()) pieces.push_back(std::move(piece));
  }
  return pieces;
}

}  // namespace sonant
