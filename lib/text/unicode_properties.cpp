#include "text/unicode_properties.h"

#include <unicode/bytestream.h>
#include <unicode/normalizer2.h>
#include <unicode/uchar.h>
#include <unicode/uscript.h>

#include <algorithm>
#include <array>

#include "core/error.h"
#include "text/unicode.h"

namespace sonant {

bool is_unspaced_script(char32_t character) {
  const auto code_point = static_cast<UChar32>(character);
  // Line breaking needs a dictionary for Thai, Lao, Khmer, Myanmar and the Tai scripts.
  if (u_getIntPropertyValue(code_point, UCHAR_LINE_BREAK) == U_LB_COMPLEX_CONTEXT) return true;
  constexpr std::array scripts{USCRIPT_HAN, USCRIPT_HIRAGANA, USCRIPT_KATAKANA, USCRIPT_BOPOMOFO,
                               USCRIPT_YI,  USCRIPT_TIBETAN,  USCRIPT_JAVANESE, USCRIPT_BALINESE};
  return std::ranges::any_of(scripts, [&](UScriptCode script) { return uscript_hasScript(code_point, script) != 0; });
}

Index compute_display_width(std::string_view text) {
  Index width = 0;
  for (const char32_t character : decode_text(text)) {
    const auto code_point = static_cast<UChar32>(character);
    if (u_charType(code_point) == U_NON_SPACING_MARK) continue;
    const int east_asian_width = u_getIntPropertyValue(code_point, UCHAR_EAST_ASIAN_WIDTH);
    width += east_asian_width == U_EA_WIDE || east_asian_width == U_EA_FULLWIDTH ? 2 : 1;
  }
  return width;
}

std::string fold_case_and_width(std::string_view text) {
  UErrorCode status = U_ZERO_ERROR;
  std::string folded;
  icu::StringByteSink sink(&folded);
  if (const icu::Normalizer2* normalizer = icu::Normalizer2::getNFKCCasefoldInstance(status))
    normalizer->normalizeUTF8(0, text, sink, nullptr, status);
  if (U_FAILURE(status) != 0) throw Error(std::string("ICU cannot fold letter case: ") + u_errorName(status));
  return folded;
}

}  // namespace sonant
