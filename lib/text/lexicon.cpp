#include "text/lexicon.h"

#include <utility>

namespace sonant {
namespace {

std::string_view first_line(std::string_view text) { return text.substr(0, text.find('\n')); }
std::string_view word_of(std::string_view line) { return line.substr(0, line.find('\t')); }

}  // namespace

Lexicon::Lexicon(const Entries& entries) {
  for (const auto& [word, sounds] : entries) text_.append(word).append(1, '\t').append(sounds).append(1, '\n');
}

std::optional<Lexicon> Lexicon::from_text(std::string text) {
  std::string_view previous;
  for (std::string_view rest = text; !rest.empty();) {
    const std::string_view line = first_line(rest), word = word_of(line);
    const bool is_entry = line.size() < rest.size() && word.size() + 1 < line.size();
    if (!is_entry || word <= previous || std::ssize(line) > longest_lexicon_entry_bytes) return std::nullopt;
    previous = word;
    rest.remove_prefix(line.size() + 1);
  }
  Lexicon lexicon;
  lexicon.text_ = std::move(text);
  return lexicon;
}

Lexicon::Entries Lexicon::entries() const {
  Entries entries;
  for (std::string_view rest = text_; !rest.empty();) {
    const std::string_view line = first_line(rest), word = word_of(line);
    entries.emplace_hint(entries.end(), word, line.substr(word.size() + 1));
    rest.remove_prefix(line.size() + 1);
  }
  return entries;
}

std::optional<std::string_view> Lexicon::find(std::string_view word) const {
  for (std::string_view lines = text_; !lines.empty();) {
    const std::size_t start = lines.substr(0, lines.size() / 2).rfind('\n') + 1;  // of the middle line
    const std::string_view line = first_line(lines.substr(start));
    const int order = word.compare(word_of(line));
    if (order == 0) return line.substr(word.size() + 1);
    lines = order < 0 ? lines.substr(0, start) : lines.substr(start + line.size() + 1);
  }
  return std::nullopt;
}

}  // namespace sonant
