#include "text/markup.h"

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <optional>
#include <utility>

#include "io/text_file.h"
#include "text/ascii.h"
#include "text/braces.h"
#include "text/pattern.h"
#include "text/unicode.h"

namespace sonant {
namespace {

constexpr std::size_t max_element_bytes = 4096;
constexpr std::string_view paragraph_break = "\n\n";

constexpr std::string_view block_elements =
    "article blockquote body dd div dl dt footer h1 h2 h3 h4 h5 h6 header hr html li ol p pre section table title tr "
    "ul";
constexpr std::string_view inline_elements =
    "a abbr b cite code del em emphasis font i ins kbd mark q s small span speak strong sub sup tbody thead tt u";

constexpr std::pair<std::string_view, std::string_view> entities[] = {
    {"amp", "&"},   {"lt", "<"},    {"gt", ">"},     {"quot", "\""}, {"apos", "'"},  {"nbsp", " "},
    {"mdash", "—"}, {"ndash", "–"}, {"hellip", "…"}, {"lsquo", "‘"}, {"rsquo", "’"}, {"ldquo", "“"},
    {"rdquo", "”"}, {"deg", "°"},   {"pound", "£"},  {"euro", "€"},  {"copy", "©"},  {"shy", ""}};

// An entity such as &eacute; is a letter followed by one of these names.
constexpr std::pair<std::string_view, std::string_view> accent_entities[] = {
    {"grave", "\u0300"}, {"acute", "\u0301"}, {"circ", "\u0302"}, {"tilde", "\u0303"},
    {"uml", "\u0308"},   {"ring", "\u030A"},  {"cedil", "\u0327"}};

// `text` replaces the first `length` bytes of the input.
struct Replacement {
  std::string text;
  std::size_t length = 0;
};

std::optional<Replacement> decode_entity(std::string_view text) {
  static const Pattern entity(R"(&(?:#([0-9]{1,6})|#[xX]([0-9A-Fa-f]{1,5})|([A-Za-z]+));)");
  const std::optional<Match> match = entity.match_prefix(text);
  if (!match) return std::nullopt;
  const std::string_view name = (*match)[3], digits = (*match)[1].empty() ? (*match)[2] : (*match)[1];
  const std::size_t length = (*match)[0].size();
  if (name.empty()) {
    std::uint32_t value = 0;
    std::from_chars(digits.data(), digits.data() + digits.size(), value, (*match)[1].empty() ? 16 : 10);
    const bool is_surrogate = value >= 0xD800 && value <= 0xDFFF;
    return Replacement{to_utf8(is_surrogate ? U'\uFFFD' : static_cast<char32_t>(value)), length};
  }
  for (const auto& [known, characters] : entities)
    if (name == known) return Replacement{std::string(characters), length};
  for (const auto& [known, accent] : accent_entities)
    if (name.substr(1) == known) return Replacement{name[0] + std::string(accent), length};
  return std::nullopt;
}

// The length of `text` through `terminator`, or all of it if there is none, as in a browser.
std::size_t get_length_through(std::string_view text, std::string_view terminator) {
  const std::size_t index = text.find(terminator);
  return index == text.npos ? text.size() : index + terminator.size();
}

std::optional<Replacement> remove_html(std::string_view text) {
  if (text.starts_with("<!--")) return Replacement{"", get_length_through(text, "-->")};
  // Groups: an address, a slash or other mark before the name, the name, and attributes or a closing slash.
  static const Pattern tag(R"(<(?:((?:https?://|[\w.+-]++@)[^\s<>]++)|([/!?]?)([A-Za-z][\w:-]*+)([^<>]*+))>)",
                           max_element_bytes);
  const std::optional<Match> match = tag.match_prefix(text);
  if (!match) return std::nullopt;
  const std::string_view mark = (*match)[2], name = (*match)[3], attributes = (*match)[4];
  const std::size_t length = (*match)[0].size();
  if (name.empty()) return Replacement{std::string((*match)[1]), length};
  if (mark.empty() && is_listed(name, "script style"))
    return Replacement{"", get_length_through(text, "</" + std::string(name) + '>')};
  if (mark.empty() && !attributes.empty() && !attributes.contains('=') && !attributes.ends_with('/'))
    return std::nullopt;
  if (is_listed(name, block_elements)) return Replacement{std::string(paragraph_break), length};
  if (is_listed(name, inline_elements)) return Replacement{"", length};
  if (!mark.empty() || !attributes.empty() || is_listed(name, "br head td th")) return Replacement{" ", length};
  return std::nullopt;
}

// A run of emphasis marks has text on at least one side, so that 2 * 3, 2*3 and snake_case keep their marks.
std::optional<Replacement> remove_emphasis(char previous, std::string_view text) {
  const std::size_t length = std::min(text.find_first_not_of(text[0]), text.size());
  const char next = get_byte(text, length);
  const Replacement unchanged{std::string(text.substr(0, length)), length};
  if (text[0] == '~' && length == 1) return unchanged;
  if (text[0] == '_' && is_ascii_alphanumeric(previous) && is_ascii_alphanumeric(next)) return unchanged;
  const bool is_operator = length == 1 && text[0] == '*' &&
                           ((is_ascii_digit(previous) && is_ascii_digit(next)) ||
                            (previous == ' ' && next == ' ' && is_ascii_digit(get_byte(text, 2))));
  return is_operator ? unchanged : Replacement{"", length};
}

std::optional<Replacement> remove_inline_element(char previous, std::string_view text) {
  // Group 1 is the text of a link or image. The alternative is a reference to a footnote.
  static const Pattern link(
      R"(!?\[([^\[\]]*+)\](?:\((?:[^()\s]++|\([^()\s]*+\))*+(?: "[^"]*+")?\))|\[(?:\^[\w-]++|[0-9]{1,3}(?:[,–-] ?[0-9]{1,3})*|citation needed|edit)\])",
      max_element_bytes);
  static const Pattern color_code(R"(\e\[[0-9;]*m)");  // In text that was copied from a terminal.
  switch (text[0]) {
    case '<':
      return remove_html(text);
    case '&':
      return decode_entity(text);
    case '*':
    case '_':
    case '~':
      return remove_emphasis(previous, text);
    case '\x1B':
      return color_code.match_prefix(text).transform(
          [](const Match& match) { return Replacement{"", match[0].size()}; });
    case '`':
      // Within a word, a grave accent is a mistyped apostrophe.
      return Replacement{is_ascii_letter(previous) && is_ascii_letter(get_byte(text, 1)) ? "'" : "", 1};
    case '\\':
      if (!std::string_view("*_#[]()`.!-$&%").contains(get_byte(text, 1))) return std::nullopt;
      return Replacement{"", 1};
    case '!':
    case '[':
      if (text[0] == '!' && get_byte(text, 1) != '[') return std::nullopt;
      return link.match_prefix(text).transform(
          [](const Match& match) { return Replacement{remove_markup(match[1]), match[0].size()}; });
    default:
      return std::nullopt;
  }
}

std::string remove_inline_markup(std::string_view text) {
  std::string plain;
  plain.reserve(text.size());
  for (char previous = ' '; !text.empty();) {
    const std::optional<Replacement> replacement = remove_inline_element(previous, text);
    const std::size_t length = replacement ? replacement->length : std::max(get_braced_length(text), 1UZ);
    // A footnote reference leaves no space before the punctuation that follows it.
    if (replacement && replacement->text.empty() && plain.ends_with(' ') && text[0] == '[' &&
        std::string_view(".,;").contains(get_byte(text, length)))
      plain.pop_back();
    plain += replacement ? std::string_view(replacement->text) : text.substr(0, length);
    previous = text[length - 1];
    text.remove_prefix(length);
  }
  return plain;
}

void append_table_row(std::string_view line, std::string& text) {
  const char* separator = "";
  for (const std::string_view cell : split_at(line, '|'))
    if (!trimmed(cell).empty()) text.append(std::exchange(separator, ", ")).append(trimmed(cell));
}

// Appends `line` without the marks that give it a role in the document.
void append_line(std::string_view line, std::string& text) {
  line = trimmed(line);
  while (line.starts_with("> ") || line.starts_with(">>") || line == ">") line = trimmed(line.substr(1));
  const bool is_separator = line.find_first_not_of("-*_=#~+|: \t") == line.npos || line.starts_with("```");
  if (is_separator) {
    text += paragraph_break;
    return;
  }
  // Groups: a heading's marks, and an item's number. A definition of a link has no text.
  static const Pattern prefix(
      R"((#{1,6}|={2,6})[ \t]+|[-*+•◦▪‣●·][ \t]+(?:\[[ xX]\] )?|\[\^[\w-]+\]: |([0-9]{1,2}[.)] )|\[[^\]]+\]: +https?://\S+)",
      max_element_bytes);
  const std::optional<Match> match = is_ascii_letter(line[0]) ? std::nullopt : prefix.match_prefix(line);
  if (line.starts_with('|') && line.ends_with('|')) {
    append_table_row(line, text.append(paragraph_break));
  } else if (!match) {
    text += line;
  } else if (!(*match)[1].empty()) {
    line.remove_prefix((*match)[0].size());
    const std::size_t end = line.find_last_not_of(line.ends_with("C#") ? " " : "#= ") + 1;
    text.append(paragraph_break).append(line.substr(0, end)).append(paragraph_break);
  } else {
    // A wrapped line may start with the number that ends its sentence.
    const bool continues_sentence = !(*match)[2].empty() && text.size() > 1 && is_ascii_lower(text[text.size() - 2]) &&
                                    !line.starts_with('1') &&
                                    !is_ascii_digit(text[text.rfind('\n', text.size() - 2) + 1]);
    text.append(continues_sentence ? "" : paragraph_break).append((*match)[2]).append(line.substr((*match)[0].size()));
  }
  text += '\n';
}

}  // namespace

std::string remove_markup(std::string_view text) {
  std::string lines;
  lines.reserve(text.size() + 1);
  while (!text.empty()) append_line(take_line(text), lines);
  std::string plain = remove_inline_markup(lines);
  plain.erase(plain.find_last_not_of('\n') + 1);
  return plain.erase(0, plain.find_first_not_of('\n'));
}

}  // namespace sonant
