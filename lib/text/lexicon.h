#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "core/types.h"

namespace sonant {

constexpr Index longest_lexicon_entry_bytes = 1000;

// Words and their sounds, which are phones or syllables between spaces. It is one text of sorted "word<TAB>sounds"
// lines that is searched in place, so opening a model builds no index.
class Lexicon {
 public:
  using Entries = std::map<std::string, std::string>;

  Lexicon() = default;
  explicit Lexicon(const Entries& entries);

  // Nothing unless `text` has the form that text() gives.
  static std::optional<Lexicon> from_text(std::string text);
  const std::string& text() const { return text_; }

  bool empty() const { return text_.empty(); }
  Entries entries() const;
  std::optional<std::string_view> find(std::string_view word) const;

 private:
  std::string text_;
};

}  // namespace sonant
