#include "text/prosody.h"

#include "text/reading.h"
#include "text/unicode.h"

namespace sonant {

int mark_level(std::u32string_view text) {
  const char32_t level = character_at(text, 1);
  if (is_among(level, U"1234")) return static_cast<int>(level - '0');
  throw TextError("a # is not a prosody mark", '"' + to_utf8(text.substr(0, 2)) + '"',
                  "write #1, #2, #3 or #4, or remove it");
}

std::vector<ProsodyUnit> split_prosody_units(std::u32string_view text) {
  std::vector<ProsodyUnit> units;
  for (std::size_t place = 0, length = 1; place < text.size(); place += length, length = 1) {
    const char32_t character = text[place];
    const std::size_t brace = character == '{' ? text.find('}', place) : text.npos;
    if (character == '#') {
      const std::string mark = '#' + std::to_string(mark_level(text.substr(place)));
      if (!units.empty()) units.back().mark = mark;
      length = 2;
    } else if (brace != text.npos || is_letter(character) || is_numeral(character) || is_hanzi(character)) {
      if (brace != text.npos) length = brace + 1 - place;
      units.push_back({.text = to_utf8(text.substr(place, length)),
                       .end = place + length,
                       .takes_mark = brace != text.npos || is_hanzi(character)});
    } else if (!units.empty() && !is_space(character) && !is_invisible(character)) {
      units.back().punctuation +=
          to_utf8(character >= U'！' && character <= U'～' ? character - U'！' + U'!' : character);
    }
  }
  return units;
}

std::string insert_marks(std::u32string_view text, const std::vector<ProsodyUnit>& units,
                         const std::vector<std::string>& marks) {
  std::string marked;
  std::size_t done = 0;
  for (std::size_t place = 0; place < units.size(); ++place) {
    marked += to_utf8(text.substr(done, units[place].end - done));
    if (units[place].mark.empty() && marks[place] != no_break) marked += marks[place];
    done = units[place].end;
  }
  return marked + to_utf8(text.substr(done));
}

}  // namespace sonant
