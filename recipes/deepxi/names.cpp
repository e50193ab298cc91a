#include "deepxi/names.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <strings.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <span>
#include <string_view>
#include <vector>

#include "io/text_file.h"

namespace sonant::deepxi {
namespace {

constexpr const char* digits = "0123456789";

bool has_digit(std::string_view word) { return word.find_first_of(digits) != std::string_view::npos; }
bool is_number(std::string_view word) {
  return has_digit(word) && word.find_first_not_of("0123456789-") == std::string_view::npos;
}

// The last word of `clean` if it follows an utterance's number and is not part of that id, as in FB10_07_voice-babble.
std::string find_repeated_noise(std::string_view clean) {
  const std::vector<std::string_view> words = split_at(clean.substr(clean.rfind('/') + 1), '_');
  if (words.size() < 2) return "";
  const std::string_view noise = words.back(), previous = words[words.size() - 2];
  if (noise.empty() || std::isdigit(static_cast<unsigned char>(noise[0])) != 0) return "";
  const bool follows_id = has_digit(noise) ? is_number(previous) : std::ranges::any_of(words, has_digit);
  return follows_id ? std::string(noise) : "";
}

// The SNR of a word such as sn5 or snr-5.
std::optional<double> parse_snr_word(std::string_view word) {
  if (!word.starts_with("sn")) return std::nullopt;
  return snr_in(fmt::format("_{}dB", word.substr(word.starts_with("snr") ? 3 : 2)));
}

}  // namespace

std::optional<double> snr_in(const std::string& name) {
  const std::size_t underscore = name.rfind('_');
  if (underscore == std::string::npos) return std::nullopt;
  const char* first = name.c_str() + underscore + 1;
  if (first[0] == '+' && first[1] != '-') ++first;
  double snr = 0;
  const auto [unit, fault] = std::from_chars(first, name.c_str() + name.size(), snr, std::chars_format::fixed);
  if (fault != std::errc() || strcasecmp(unit, "dB") != 0 || !(std::abs(snr) <= 100)) return std::nullopt;
  return snr + 0.0;  // -0 dB is 0 dB
}

std::string noise_in(const std::string& name, const std::string& clean) {
  if (!snr_in(name)) return "";
  const std::string rest = name.substr(0, name.rfind('_'));
  if (rest == clean) return find_repeated_noise(clean);
  const std::size_t before = clean == name ? rest.rfind('_') : clean.size();
  return before < rest.size() && rest.find('/', before) == std::string::npos ? rest.substr(before + 1) : "";
}

NoiseCondition parse_noise_condition(const std::string& stem, const std::string& clean_stem) {
  if (const std::optional<double> snr = snr_in(stem)) return {noise_in(stem, clean_stem), snr};
  const std::vector<std::string_view> words = split_at(stem, '_');
  const auto snr_word =
      std::ranges::find_if(words, [](std::string_view word) { return parse_snr_word(word).has_value(); });
  if (snr_word == words.end() || snr_word == words.begin()) return {};
  const bool is_dns = !find_file_id(stem).empty();
  const Index speech_word_count = is_dns || stem == clean_stem ? 1 : std::ranges::count(clean_stem, '_') + 1;
  std::span<const std::string_view> noise(words.begin() + std::min(speech_word_count, snr_word - words.begin()),
                                          snr_word);
  // The DNS Challenge's test set appends the noise recording's numbers. Its training set has ids instead of a noise.
  while (is_dns && !noise.empty() && is_number(noise.back())) noise = noise.first(noise.size() - 1);
  if (is_dns && std::ranges::any_of(noise, has_digit)) noise = {};
  return {fmt::format("{}", fmt::join(noise, "_")), parse_snr_word(*snr_word)};
}

std::string find_file_id(const std::string& stem) {
  constexpr std::string_view marker = "_fileid_";
  const std::size_t offset = stem.rfind(marker);
  if (offset == std::string::npos) return "";
  const std::size_t begin = offset + marker.size();
  return stem.substr(begin, stem.find_first_not_of(digits, begin) - begin);
}

}  // namespace sonant::deepxi
