#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace sonant {

inline constexpr const char* silence_symbol = "sil";

struct Syllable {
  std::string initial;      // ^ if there is none
  std::string toned_final;  // as it sounds, not as it is spelled: iou3 in liu3
  bool has_erhua = false;
};

// Pinyin with a tone from 1 to 5, such as lv4 or zher4. Anything else is a TextError.
Syllable parse_syllable(std::string_view pinyin);

// Silence, the marks #0 to #3, the initials and the toned finals, in TensorFlowTTS's order.
std::vector<std::string> mandarin_symbols();

}  // namespace sonant
