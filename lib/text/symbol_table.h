#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "core/types.h"
#include "text/settings.h"

namespace sonant {

inline constexpr const char* padding_symbol = "pad";
inline constexpr const char* end_symbol = "eos";
constexpr char phone_prefix = '@';  // keeps the phone "@B" apart from the letter
constexpr std::size_t longest_symbol_bytes = 1000;

class SymbolTable {
 public:
  // The symbol's id, which is the next one if it is new.
  Id add(const std::string& symbol);
  std::optional<Id> find(const std::string& symbol) const;
  const std::vector<std::string>& symbols() const { return symbols_; }  // in id order

 private:
  std::vector<std::string> symbols_;
  std::unordered_map<std::string, Id> ids_;
};

// Whether `phone` is an ARPAbet phone in capitals, with or without a stress digit.
bool is_arpabet_phone(std::string_view phone);

// A toolkit's whole table in id order. For SymbolSet::data, the padding and end symbols that begin one.
std::vector<std::string> symbols_of(SymbolSet set);

}  // namespace sonant
