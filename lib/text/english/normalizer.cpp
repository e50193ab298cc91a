#include "text/english/normalizer.h"

#include <unicode/uchar.h>

#include <algorithm>

#include "text/braces.h"
#include "text/english/expansions.h"
#include "text/unicode.h"

namespace sonant::english {
namespace {

// Appends the usual spelling of a character that has a compatibility form, such as ½, ℃, µ or a full-width letter.
void append_usual_form(char32_t character, std::u32string& text) {
  const auto type = u_getIntPropertyValue(static_cast<UChar32>(character), UCHAR_DECOMPOSITION_TYPE);
  const bool follows_digit = !text.empty() && is_digit(text.back());
  if (character == U'º' && follows_digit) {
    text += U'°';
  } else if (character == U'⁄') {
    text += '/';
  } else if (type == U_DT_NONE || type == U_DT_CANONICAL || type == U_DT_SUPER || is_among(character, U"№″´")) {
    append_plain_character(character == U'´' ? U'\'' : character, text);
  } else {
    if (type == U_DT_FRACTION && follows_digit) text += ' ';
    for (const char32_t part : to_nfkc(character)) append_plain_character(part == U'⁄' ? U'/' : part, text);
  }
}

// Produces the form that Context describes.
std::string simplify_typography(std::u32string_view text) {
  std::u32string plain;
  plain.reserve(text.size());
  while (!text.empty()) {
    const std::u32string_view spaces(text.begin(), std::ranges::find_if_not(text, is_space));
    if (spaces.empty()) {
      text[0] < 0x80 ? plain.push_back(text[0]) : append_usual_form(text[0], plain);
      text.remove_prefix(1);
      continue;
    }
    text.remove_prefix(spaces.size());
    if (plain.empty() || text.empty()) continue;
    const bool groups_digits =
        (spaces == U"\u202F" || spaces == U"\u2009") && is_digit(plain.back()) && is_digit(text[0]);
    plain += groups_digits ? U"," : std::ranges::count(spaces, '\n') > 1 ? U"\n\n" : U" ";
  }
  return to_utf8(plain);
}

std::string_view get_word(std::string_view text) {
  std::size_t length = 0;
  for (Utf8Character next; is_letter((next = get_first_character(text.substr(length))).value);) length += next.size;
  return text.substr(0, length);
}

// The x of "3 x 4" and "10x".
std::optional<Expansion> expand_multiplication(const Context& context, std::string_view word) {
  if (word != "x" || !context.follows_number) return std::nullopt;
  if (is_ascii_digit(get_byte(context.rest, get_byte(context.rest, 1) == ' ' ? 2 : 1)))
    return Expansion{context.rest.substr(0, 12).contains('=') ? "times" : "by", 1};
  return context.before.ends_with(' ') ? std::nullopt : std::optional(Expansion{"times", 1});
}

class Normalizer {
 public:
  Normalizer(std::string_view text, const NormalizerOptions& options)
      : options_(options), context_{.before = text.substr(0, 0), .rest = text, .style = options.style} {
    output_.reserve(text.size());
  }

  std::string run() && {
    while (!context_.rest.empty()) {
      const std::string_view word = get_word(context_.rest);
      if (const std::optional<Expansion> expansion = word.empty() ? expand_non_word() : expand_word(word)) {
        append_expansion(*expansion);
      } else {
        copy_text(word.empty() ? std::max(get_braced_length(context_.rest), get_first_character(context_.rest).size)
                               : word.size());
      }
    }
    return std::move(output_);
  }

 private:
  bool is_at_token_start() const { return !is_ascii_alphanumeric(get_last_byte(context_.before)); }

  std::optional<Expansion> expand_word(std::string_view word) const {
    const std::string_view before = context_.before;
    const bool is_contraction_suffix = before.ends_with('\'') && is_ascii_letter(get_byte(before, before.size() - 2));
    if (is_contraction_suffix) return std::nullopt;
    std::optional<Expansion> expansion = expand_multiplication(context_, word);
    if (!expansion && is_at_token_start()) {
      expansion = expand_address(context_)
                      .or_else([&] { return expand_abbreviation(context_, word); })
                      .or_else([&] { return expand_dotted_initialism(context_); })
                      .or_else([&] { return expand_calendar_name(context_, word); })
                      .or_else([&] { return expand_roman_numeral(context_, word); });
      const bool may_be_currency = word.size() <= 3 && std::ranges::all_of(word, is_ascii_upper) &&
                                   (word.size() == 3 || get_byte(context_.rest, word.size()) == '$');
      if (!expansion && may_be_currency) expansion = expand_money(context_);
    }
    return expansion || !options_.spells_initialisms ? expansion : expand_initialism(context_, word);
  }

  std::optional<Expansion> expand_non_word() const {
    const char32_t first = get_first_character(context_.rest).value;
    const bool precedes_digit = is_ascii_digit(get_byte(context_.rest, 1));
    if (first == ' ' || first == ',') return std::nullopt;
    if (is_digit(first)) return expand_digits();
    if (first == '.') {
      const bool starts_token = context_.before.empty() || std::string_view(" \n(\"-").contains(context_.before.back());
      return precedes_digit && starts_token ? std::optional(expand_number(context_)) : std::nullopt;
    }
    std::optional<Expansion> expansion;
    if (u_charType(static_cast<UChar32>(first)) == U_CURRENCY_SYMBOL) expansion = expand_money(context_);
    if ((first == '+' || first == '(') && precedes_digit && !context_.follows_number)
      expansion = expand_digit_groups(context_);
    return expansion ? expansion : expand_symbol(context_);
  }

  Expansion expand_digits() const {
    for (const auto expand :
         {expand_address, expand_date, expand_time, expand_digit_groups, expand_money, expand_fraction})
      if (std::optional<Expansion> expansion = expand(context_)) return std::move(*expansion);
    return expand_number(context_);
  }

  void append_expansion(const Expansion& expansion) {
    if (!expansion.words.empty() && expansion.words != " " && needs_space_) output_ += ' ';
    output_ += expansion.words;
    advance(expansion.length);
    context_.follows_number = expansion.is_number;
    needs_space_ = !expansion.words.empty() && expansion.words != " ";
    follows_expansion_ = needs_space_;
  }

  void copy_text(std::size_t length) {
    const std::string_view text = context_.rest.substr(0, length);
    const bool is_word = is_letter(get_first_character(text).value);
    // A model may omit the bracket of 401(k), which would join the words.
    if ((is_word || text == "(") && follows_expansion_) output_ += ' ';
    output_ += text;
    advance(length);
    if (text != " ") context_.follows_number = false;
    needs_space_ = is_word;
    follows_expansion_ = false;
  }

  void advance(std::size_t length) {
    context_.before = {context_.before.data(), context_.before.size() + length};
    context_.rest.remove_prefix(length);
  }

  const NormalizerOptions& options_;
  Context context_;
  std::string output_;
  bool needs_space_ = false;        // `output_` ends with a word.
  bool follows_expansion_ = false;  // That word is part of an expansion.
};

}  // namespace

std::string normalize(std::u32string_view text, const NormalizerOptions& options) {
  const std::string plain = simplify_typography(text);
  return Normalizer(plain, options).run();
}

}  // namespace sonant::english
