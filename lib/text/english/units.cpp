#include <algorithm>

#include "text/english/expansions.h"
#include "text/pattern.h"

namespace sonant::english {
namespace {

struct Unit {
  std::string_view written, singular;
  std::string_view plural;  // Empty if it is the singular with an "s".
};

constexpr Unit units[] = {{"nm", "nanometer"},
                          {"μm", "micrometer"},
                          {"mm", "millimeter"},
                          {"cm", "centimeter"},
                          {"m", "meter"},
                          {"km", "kilometer"},
                          {"in", "inch", "inches"},
                          {"ft", "foot", "feet"},
                          {"yd", "yard"},
                          {"mi", "mile"},
                          {"ha", "hectare"},
                          {"μg", "microgram"},
                          {"mcg", "microgram"},
                          {"mg", "milligram"},
                          {"g", "gram"},
                          {"kg", "kilogram"},
                          {"oz", "ounce"},
                          {"lb", "pound"},
                          {"ml", "milliliter"},
                          {"cl", "centiliter"},
                          {"dl", "deciliter"},
                          {"l", "liter"},
                          {"L", "liter"},
                          {"cc", "cubic centimeter"},
                          {"gal", "gallon"},
                          {"qt", "quart"},
                          {"tsp", "teaspoon"},
                          {"tbsp", "tablespoon"},
                          {"ns", "nanosecond"},
                          {"μs", "microsecond"},
                          {"ms", "millisecond"},
                          {"s", "second"},
                          {"sec", "second"},
                          {"min", "minute"},
                          {"h", "hour"},
                          {"hr", "hour"},
                          {"wk", "week"},
                          {"mo", "month"},
                          {"mos", "month"},
                          {"yr", "year"},
                          {"mph", "mile per hour", "miles per hour"},
                          {"kph", "kilometer per hour", "kilometers per hour"},
                          {"mpg", "mile per gallon", "miles per gallon"},
                          {"rpm", "revolution per minute", "revolutions per minute"},
                          {"bpm", "beat per minute", "beats per minute"},
                          {"fps", "frame per second", "frames per second"},
                          {"ppm", "part per million", "parts per million"},
                          {"psi", "pound per square inch", "pounds per square inch"},
                          {"Hz", "hertz", "hertz"},
                          {"kHz", "kilohertz", "kilohertz"},
                          {"MHz", "megahertz", "megahertz"},
                          {"GHz", "gigahertz", "gigahertz"},
                          {"dB", "decibel"},
                          {"KB", "kilobyte"},
                          {"MB", "megabyte"},
                          {"GB", "gigabyte"},
                          {"TB", "terabyte"},
                          {"Mb", "megabit"},
                          {"Gb", "gigabit"},
                          {"pts", "point"},
                          {"KiB", "kibibyte"},
                          {"MiB", "mebibyte"},
                          {"GiB", "gibibyte"},
                          {"TiB", "tebibyte"},
                          {"kbps", "kilobit per second", "kilobits per second"},
                          {"Mbps", "megabit per second", "megabits per second"},
                          {"Gbps", "gigabit per second", "gigabits per second"},
                          {"px", "pixel"},
                          {"mV", "millivolt"},
                          {"V", "volt"},
                          {"kV", "kilovolt"},
                          {"mA", "milliamp"},
                          {"mAh", "milliamp hour"},
                          {"mW", "milliwatt"},
                          {"W", "watt"},
                          {"kW", "kilowatt"},
                          {"MW", "megawatt"},
                          {"GW", "gigawatt"},
                          {"Wh", "watt hour"},
                          {"kWh", "kilowatt hour"},
                          {"MWh", "megawatt hour"},
                          {"hp", "horsepower", "horsepower"},
                          {"kJ", "kilojoule"},
                          {"cal", "calorie"},
                          {"kcal", "kilocalorie"},
                          {"Pa", "pascal"},
                          {"hPa", "hectopascal"},
                          {"kPa", "kilopascal"},
                          {"mmHg", "millimeter of mercury", "millimeters of mercury"},
                          {"Ω", "ohm"},
                          {"kΩ", "kilo ohm"},
                          {"mol", "mole"},
                          {"mmol", "millimole"},
                          {"°", "degree"},
                          {"deg", "degree"},
                          {"°C", "degree Celsius", "degrees Celsius"},
                          {"°F", "degree Fahrenheit", "degrees Fahrenheit"},
                          {"°N", "degree north", "degrees north"},
                          {"°S", "degree south", "degrees south"},
                          {"°E", "degree east", "degrees east"},
                          {"°W", "degree west", "degrees west"},
                          {"%", "percent", "percent"},
                          {"‰", "per mille", "per mille"},
                          {"¢", "cent"}};

// Units of at least two letters may differ in case ("KG", "mL"), or have a plural "s" ("lbs").
const Unit* find_unit(std::string_view written) {
  const auto find_exact = [](std::string_view name) {
    const Unit* const unit = std::ranges::find(units, name, &Unit::written);
    return unit == std::end(units) ? nullptr : unit;
  };
  if (const Unit* const unit = find_exact(written)) return unit;
  const bool is_other_word = is_listed(written, "in ins ha has ma mo mos mi ms pa cal gal hp") || written.size() < 2;
  if (is_other_word) return nullptr;
  const std::string lower = to_ascii_lower(written);
  for (const Unit& unit : units)
    if (to_ascii_lower(unit.written) == lower) return &unit;
  return lower.size() > 2 && lower.ends_with('s') ? find_exact(lower.substr(0, lower.size() - 1)) : nullptr;
}

std::string get_name(const Unit& unit, bool is_singular) {
  if (is_singular) return std::string(unit.singular);
  return unit.plural.empty() ? std::string(unit.singular) + 's' : std::string(unit.plural);
}

// Whether letters after a number and a space are an ordinary word or an initial, although a unit has their spelling.
bool is_ordinary_word(std::string_view written, std::string_view after) {
  // ML, HR and SEC are initialisms.
  const bool is_recased =
      written.size() > 1 && std::ranges::all_of(written, is_ascii_upper) && find_unit(written)->written != written;
  if (is_recased) return !is_listed(written, "kg km mph rpm lb lbs hz khz mhz ghz kw kwh");
  if (written == "in")
    return !(after.starts_with(". ") && !is_capitalized(after.substr(2))) && !after.starts_with(".,") && after != ".";
  if (written.size() > 1 || !is_ascii_letter(written[0])) return false;
  const bool precedes_name = is_capitalized(written) &&
                             is_capitalized(get_next_word(after.substr(after.starts_with('.') ? 1 : 0))) &&
                             written == "W";
  return precedes_name || (after.starts_with('-') && is_ascii_letter(get_byte(after, 1)));
}

}  // namespace

std::optional<Expansion> expand_unit(std::string_view text, bool is_singular) {
  // Groups: separator, qualifier, unit, exponent, denominator, and the denominator's exponent.
  static const Pattern pattern(
      R"(([ -]?)(?:(sq|cu|fl)\.? ?)?(° ?[CFNSEW]\b|[°%‰¢]|\p{L}++(?!'\p{L}))([²³]|(?<=m|ft)[23]\b)?(?:/(\p{L}++)(²|2\b)?)?)");
  const std::optional<Match> match = pattern.match_prefix(text);
  if (!match) return std::nullopt;
  const std::string_view separator = (*match)[1], qualifier = (*match)[2], exponent = (*match)[4],
                         denominator = (*match)[5];
  std::string written((*match)[3]);
  std::erase(written, ' ');
  const std::string_view after = text.substr((*match)[0].size());
  const Unit* const unit = find_unit(written);
  if (unit == nullptr) return std::nullopt;
  if (written == "in" && separator == "-" && after.starts_with('-')) return std::nullopt;  // 2-in-1
  if (separator == " " && qualifier.empty() && denominator.empty() && is_ordinary_word(written, after))
    return std::nullopt;

  std::string words = " ";
  if (qualifier == "sq" || exponent == "²" || exponent == "2") words += "square ";
  if (qualifier == "cu" || exponent == "³" || exponent == "3") words += "cubic ";
  if (qualifier == "fl") words += "fluid ";
  words += get_name(*unit, is_singular || separator == "-");
  if (!denominator.empty()) {
    const Unit* const per = find_unit(denominator);
    const bool is_squared = !(*match)[6].empty(), is_area = is_squared && denominator != "s";
    words.append(is_area ? " per square " : " per ").append(per != nullptr ? per->singular : denominator);
    if (is_squared && !is_area) words += " squared";
  }
  const bool may_have_period = is_ascii_letter((*match)[0].back());
  return Expansion{
      words, (*match)[0].size() + (may_have_period ? get_period_length(after, Continuation::lower_case) : 0), true};
}

}  // namespace sonant::english
