#pragma once

#include <optional>

#include "text/english/context.h"

// The rules of the English normaliser. Each examines the start of Context::rest, and returns nothing if it does not
// apply. `word` is the run of letters at that position.
namespace sonant::english {

// abbreviations.cpp
std::optional<Expansion> expand_abbreviation(const Context& context, std::string_view word);

// addresses.cpp: e-mail addresses, web addresses and file names.
std::optional<Expansion> expand_address(const Context& context);

// dates.cpp
std::optional<Expansion> expand_date(const Context& context);
std::optional<Expansion> expand_time(const Context& context);
std::optional<Expansion> expand_calendar_name(const Context& context, std::string_view word);  // Sept., Tue.
std::string spell_year(Index year, EnglishStyle style);

// digit_groups.cpp: telephone numbers, postal codes, serial numbers and versions.
std::optional<Expansion> expand_digit_groups(const Context& context);

// initialisms.cpp
std::optional<Expansion> expand_dotted_initialism(const Context& context);
std::optional<Expansion> expand_initialism(const Context& context, std::string_view word);

// numbers.cpp. expand_number() applies to every text that starts with a digit, or with a point and a digit.
std::optional<Expansion> expand_money(const Context& context);
std::optional<Expansion> expand_fraction(const Context& context);
Expansion expand_number(const Context& context);

// roman_numerals.cpp
std::optional<Expansion> expand_roman_numeral(const Context& context, std::string_view word);

// symbols.cpp
std::optional<Expansion> expand_symbol(const Context& context);

// units.cpp. `text` follows a number. The words start with a space.
std::optional<Expansion> expand_unit(std::string_view text, bool is_singular);

}  // namespace sonant::english
