#include "text/pinyin.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "text/reading.h"

namespace sonant {
namespace {

constexpr std::string_view no_initial = "^", tones = "12345";
constexpr std::string_view initials[] = {no_initial, "b", "c", "ch", "d", "f", "g",  "h", "j", "k", "l",
                                         "m",        "n", "p", "q",  "r", "s", "sh", "t", "x", "z", "zh"};
constexpr std::string_view finals[] = {"a",    "ai",  "an",   "ang",  "ao",  "e",   "ei", "en",  "eng", "er",
                                       "i",    "ia",  "ian",  "iang", "iao", "ie",  "ii", "iii", "in",  "ing",
                                       "iong", "iou", "o",    "ong",  "ou",  "u",   "ua", "uai", "uan", "uang",
                                       "uei",  "uen", "ueng", "uo",   "v",   "van", "ve", "vn"};

using Respelling = std::pair<std::string_view, std::string_view>;
// The first that fits applies: the start of a syllable with no initial, and a whole final after an initial.
constexpr Respelling glides[] = {{"yi", "i"}, {"yu", "v"}, {"y", "i"}, {"wu", "u"}, {"w", "u"}, {"ng", "en"}};
constexpr Respelling contractions[] = {{"iu", "iou"}, {"ui", "uei"}, {"un", "uen"}, {"ue", "ve"}};

std::string final_alone(std::string spelling) {
  if (spelling == "yo") return "iou";
  for (const auto& [start, sound] : glides)
    if (spelling.starts_with(start)) return spelling.replace(0, start.size(), sound);
  return spelling;
}

std::string final_after(std::string_view initial, std::string spelling) {
  if (initial.find_first_of("jqx") == 0 && spelling.starts_with('u')) spelling[0] = 'v';
  if (spelling == "i" && (initial.size() == 2 || initial == "r")) return "iii";
  if (spelling == "i" && initial.find_first_of("zcs") == 0) return "ii";
  const Respelling* contraction = std::ranges::find(contractions, spelling, &Respelling::first);
  return contraction == std::end(contractions) ? spelling : std::string(contraction->second);
}

std::optional<Syllable> split(std::string_view letters, char tone) {
  std::string_view initial = no_initial;
  for (const std::string_view candidate : initials)  // zh follows z, so the longer wins
    if (letters.starts_with(candidate) && letters != "ng") initial = candidate;
  const std::string sound = initial == no_initial ? final_alone(std::string(letters))
                                                  : final_after(initial, std::string(letters.substr(initial.size())));
  // "er" never follows an initial: zher is zhe with erhua.
  if (!std::ranges::binary_search(finals, sound) || (sound == "er" && initial != no_initial)) return std::nullopt;
  return Syllable{std::string(initial), sound + tone};
}

}  // namespace

Syllable parse_syllable(std::string_view pinyin) {
  if (pinyin.size() > 1 && tones.find(pinyin.back()) != tones.npos) {
    std::string letters(pinyin.substr(0, pinyin.size() - 1));
    constexpr std::string_view umlaut = "ü";
    if (const std::size_t place = letters.find(umlaut); place != letters.npos)
      letters.replace(place, umlaut.size(), "v");
    if (std::optional<Syllable> syllable = split(letters, pinyin.back())) return *syllable;
    if (letters.ends_with('r')) {
      letters.pop_back();
      if (std::optional<Syllable> base = split(letters, pinyin.back())) return {base->initial, base->toned_final, true};
    }
  }
  throw TextError("a syllable is not pinyin", fmt::format("\"{}\"", pinyin),
                  "write it in lower case with a tone from 1 to 5, such as hao3, lv4 or de5");
}

std::vector<std::string> mandarin_symbols() {
  std::vector<std::string> symbols{silence_symbol, "#0", "#1", "#2", "#3"};
  for (const std::string_view initial : initials) symbols.emplace_back(initial);
  for (const std::string_view sound : finals)
    for (const char tone : tones) symbols.push_back(std::string(sound) + tone);
  return symbols;
}

}  // namespace sonant
