#include "text/tokens.h"

#include <algorithm>

#include "text/english.h"
#include "text/unicode.h"

namespace sonant {
namespace {

bool is_mark(char32_t character) { return !is_letter(character) && !is_numeral(character); }

void add_marks(std::u32string_view marks, std::vector<std::string>& tokens) {
  while (!marks.empty()) {
    const std::u32string_view run = marks.substr(0, marks.find_first_not_of(marks[0]));
    tokens.push_back(to_utf8(run));
    marks.remove_prefix(run.size());
  }
}

bool keeps_full_stop(std::u32string_view word) {
  const bool is_initials = word.size() >= 3 && word[word.size() - 2] == '.' && is_letter(word.back());  // U.S.
  return is_initials || is_abbreviation(plain_text(word));
}

void add_word(std::u32string_view piece, std::vector<std::string>& tokens) {
  const std::size_t begin = std::ranges::find_if_not(piece, is_mark) - piece.begin();
  add_marks(piece.substr(0, begin), tokens);
  piece.remove_prefix(begin);
  if (piece.empty()) return;
  std::size_t end = std::find_if_not(piece.rbegin(), piece.rend(), is_mark).base() - piece.begin();
  if (character_at(piece, end) == '.' && character_at(piece, end + 1) != '.' && keeps_full_stop(piece.substr(0, end)))
    ++end;
  tokens.push_back(to_utf8(piece.substr(0, end)));
  add_marks(piece.substr(end), tokens);
}

// Whether punctuation that never joins two words starts here, as a hyphen, an apostrophe or the comma of 3,000 does
// not.
bool starts_separator(std::u32string_view piece, std::size_t place) {
  const char32_t before = piece[place - 1], mark = piece[place], after = character_at(piece, place + 1);
  if (mark == before) return false;
  if (mark == '.' || mark == '-') return after == mark;
  if (mark == ',') return !is_numeral(before) || !is_numeral(after);
  return std::u32string_view(U";!?()[]\"“”«»—…，。！？；：、（）").find(mark) != std::u32string_view::npos;
}

void add_piece(std::u32string_view piece, std::vector<std::string>& tokens) {
  const bool is_address = piece.find(U"://") != piece.npos || piece.find(U"www.") != piece.npos;
  std::size_t begin = 0;
  for (std::size_t place = 1; !is_address && place < piece.size(); ++place) {
    if (!starts_separator(piece, place)) continue;
    add_word(piece.substr(begin, place - begin), tokens);
    begin = place;
  }
  add_word(piece.substr(begin), tokens);
}

}  // namespace

std::vector<std::string> split_tokens(std::string_view text) {
  const std::u32string characters = decode_text(text);
  std::vector<std::string> tokens;
  for (auto begin = characters.begin(); begin != characters.end();) {
    const auto end = std::find_if(begin, characters.end(), is_space);
    add_piece({begin, end}, tokens);
    begin = std::find_if_not(end, characters.end(), is_space);
  }
  return tokens;
}

}  // namespace sonant
