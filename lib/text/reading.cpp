#include "text/reading.h"

#include <fmt/core.h>

#include "text/symbol_table.h"
#include "text/unicode.h"

namespace sonant {

TextError::TextError(std::string what_is_wrong, std::string particulars, std::string remedy)
    : DataError(fmt::format("{}{}{}; {}", what_is_wrong, particulars.empty() ? "" : ": ", particulars, remedy)),
      problem(std::move(what_is_wrong)),
      found(std::move(particulars)),
      fix(std::move(remedy)) {}

bool is_silent_mark(char32_t character) { return is_among(character, U"\"'()[]"); }

TextError nothing_to_speak(std::string_view text) {
  return {"the text has nothing to speak", fmt::format("\"{}\"", text), "write the words that are spoken"};
}

TextError symbol_outside_table(std::string_view symbol) {
  const std::string problem = "a symbol is not in the model's table";
  const std::u32string characters = decode_text(symbol);
  if (characters.size() == 1)
    return {problem, describe_character(characters[0]), "remove it, or write it with symbols that the model knows"};
  if (symbol.starts_with(phone_prefix)) {
    return {problem, fmt::format("the phone {}", symbol.substr(1)),
            "write the word in letters, or use the phones and stress marks of the text.lexicon that the model was "
            "trained with, if it had one"};
  }
  return {problem, fmt::format("\"{}\"", symbol), "write it with symbols that the model knows"};
}

}  // namespace sonant
