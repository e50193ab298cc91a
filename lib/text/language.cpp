#include "text/language.h"

#include <fmt/core.h>
#include <unicode/uloc.h>

#include <utility>

namespace sonant {

bool Language::is_valid() const {
  for (const char* const* known = uloc_getISOLanguages(); *known != nullptr; ++known)
    if (code == *known) return true;
  return *this == none;
}

void declare_language(Schema& schema, Language& language, std::string documentation) {
  schema.add("text.language", language.code, std::move(documentation)).inherited();
  schema.add_rule({"text.language"}, [&language] {
    if (language.is_valid()) return std::string();
    return fmt::format(
        "text.language is '{}', but must be none or an ISO 639 code without a region, such as en, zh or de",
        language.code);
  });
}

}  // namespace sonant
