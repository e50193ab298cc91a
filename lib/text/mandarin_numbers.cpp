#include "text/mandarin_numbers.h"

#include <string_view>

namespace sonant {
namespace {

constexpr const char* digit_names[] = {"ling2 ", "yi1 ",  "er4 ", "san1 ", "si4 ",
                                       "wu3 ",   "liu4 ", "qi1 ", "ba1 ",  "jiu3 "};

struct Scale {
  Index size;
  const char* name;
  const char *one, *two;  // as they are spoken before it
};
constexpr Scale scales[] = {{100'000'000, "yi4 ", "yi2 ", "liang3 "},
                            {10'000, "wan4 ", "yi2 ", "liang3 "},
                            {1000, "qian1 ", "yi4 ", "liang3 "},
                            {100, "bai3 ", "yi4 ", "er4 "},
                            {10, "shi2 ", "yi1 ", "er4 "}};

std::string cardinal(Index value, bool is_leading) {
  for (const Scale& scale : scales) {
    const Index count = value / scale.size, rest = value % scale.size;
    if (count == 0) continue;
    std::string syllables = count == 1 ? scale.one : count == 2 ? scale.two : cardinal(count, is_leading);
    if (is_leading && value < 20) syllables.clear();  // 12 is "ten two"
    syllables += scale.name;
    if (rest == 0) return syllables;
    return syllables + (rest < scale.size / 10 ? digit_names[0] : "") + cardinal(rest, false);
  }
  return digit_names[value];
}

std::string digit_by_digit(std::string_view digits) {
  std::string syllables;
  for (const char digit : digits) syllables += digit_names[digit - '0'];
  return syllables;
}

}  // namespace

std::string speak_mandarin_number(const WrittenNumber& number, char32_t next) {
  const bool is_year = next == U'年' && number.length == 4 && number.fraction.empty();
  std::string syllables = next == '%' ? "bai3 fen1 zhi1 " : "";
  syllables += number.is_amount() && !is_year ? cardinal(number.amount(), true) : digit_by_digit(number.whole);
  if (!number.fraction.empty()) syllables += "dian3 " + digit_by_digit(number.fraction);
  syllables.pop_back();
  return syllables;
}

}  // namespace sonant
