#include "transducer/alphabet.h"

#include <algorithm>

#include "data/transcript_encoding.h"
#include "io/text_file.h"
#include "text/alphabetic.h"
#include "text/normalization.h"
#include "text/unicode.h"
#include "transducer/network.h"

namespace sonant::transducer {
namespace {

constexpr const char* blank_name = "blank";

bool is_tag(std::string_view word) {
  return (word.starts_with('[') && word.ends_with(']')) || (word.starts_with('<') && word.ends_with('>'));
}

// Baker's #1 to #4, in Chinese text.
std::string without_break_marks(std::string_view written) {
  std::u32string text = decode_text(written);
  if (std::ranges::none_of(text, is_hanzi)) return std::string(written);
  for (std::size_t place = 0; (place = text.find('#', place)) != text.npos;) {
    if (is_among(character_at(text, place + 1), U"1234")) {
      text.erase(place, 2);
    } else {
      ++place;
    }
  }
  return to_utf8(text);
}

}  // namespace

SpokenText spoken_text(std::string_view text, const TextRules& rules) {
  SpokenText spoken;
  std::string untagged;
  for (const std::string_view word : split_words(text)) {
    std::string& destination = is_tag(word) ? spoken.tags : untagged;
    destination.append(destination.empty() ? "" : " ").append(word);
  }
  const std::string words = normalize_transcript(without_break_marks(untagged), rules, {.spells_initialisms = false});
  const Reading reading = read_alphabetic(words, {.text = rules}, {});
  if (!reading.speakable) throw nothing_to_speak(text);

  std::u32string written;
  for (const std::string& symbol : reading.symbols) {
    if (symbol.size() > 1 && symbol.starts_with(phone_prefix))
      throw TextError("the text has phones in braces", symbol.substr(1), "write the words in letters");
    written += decode_text(symbol);
  }
  const auto parts_words = [&](std::size_t place) {
    const bool is_within = is_letter(character_at(written, place - 1)) && is_letter(character_at(written, place + 1));
    return written[place] == ' ' || (is_punctuation(written[place]) && !(written[place] == '\'' && is_within));
  };
  for (std::size_t begin = 0, end = 0; end <= written.size(); ++end) {
    if (end < written.size() && !parts_words(end)) continue;
    append_words(spoken.characters, std::u32string_view(written).substr(begin, end - begin));
    begin = end + 1;
  }
  return spoken;
}

void append_words(std::u32string& text, std::u32string_view more) {
  if (!text.empty() && !more.empty() && !(is_hanzi(text.back()) && is_hanzi(more[0]))) text += ' ';
  text += more;
}

Alphabet::Alphabet() { table_.add(blank_name); }

Alphabet::Alphabet(const Tables& tables, bool may_grow)
    : rules_(TextRules::restore(tables, Language::en)), may_grow_(may_grow) {
  const auto stored = tables.find(symbols_table);
  bool is_whole = stored != tables.end() && stored->second.size() > 1;
  for (Id id = 0; is_whole && id < std::ssize(stored->second); ++id) {
    const std::string& symbol = stored->second[id];
    is_whole = table_.add(symbol) == id && (id == blank ? symbol == blank_name : !symbol.empty() && to_nfc(symbol));
  }
  if (!is_whole) throw DataError("the model's table of symbols is damaged; make or copy its file again");
}

Tables Alphabet::tables() const {
  Tables tables{{symbols_table, table_.symbols()}};
  rules_.store(tables);
  return tables;
}

void Alphabet::select_rules(const TranscribedCorpus& corpus, const Language& language, Findings& findings) {
  if (may_grow_) {
    rules_ = select_text_rules(corpus, language, findings);
  } else if (rules_.version == 1) {
    rules_.language = language;  // Version 1 stored its language only in the settings.
  }
}

void Alphabet::learn(const std::set<char32_t>& characters) {
  if (!may_grow_) return;
  for (const char32_t character : characters) table_.add(to_utf8(character));
}

bool Alphabet::has(char32_t character) const { return table_.find(to_utf8(character)).has_value(); }

std::vector<Id> Alphabet::encode(std::u32string_view characters) const {
  std::vector<Id> ids;
  for (const char32_t character : characters)
    if (const std::optional<Id> id = table_.find(to_utf8(character))) ids.push_back(*id);
  return ids;
}

std::u32string Alphabet::decode(std::span<const Id> ids) const {
  std::u32string characters;
  for (const Id id : ids) {
    const std::string& symbol = table_.symbols().at(id);
    if (symbol != " " || (!characters.empty() && characters.back() != ' ')) characters += decode_text(symbol);
  }
  if (characters.ends_with(' ')) characters.pop_back();
  return characters;
}

}  // namespace sonant::transducer
