#pragma once

#include <string>

#include "io/schema.h"

namespace sonant {

struct Language {
  std::string code;  // An ISO 639 code, or "none".

  static const Language en, zh, none;

  bool is_valid() const;
  bool operator==(const Language&) const = default;
};

inline const Language Language::en{"en"}, Language::zh{"zh"}, Language::none{"none"};

// Declares the key text.language.
void declare_language(Schema& schema, Language& language, std::string documentation);

}  // namespace sonant
