#include "io/key.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/error.h"
#include "io/scalars.h"

namespace sonant {
namespace {

std::string as_yaml(const bool* field) { return *field ? "true" : "false"; }
std::string as_yaml(const Index* field) { return std::to_string(*field); }
std::string as_yaml(const double* field) { return *field == 0 ? "0" : fmt::format("{}", *field); }
std::string as_yaml(const std::string* field) { return yaml_string(*field); }
std::string as_yaml(const fs::path* field) { return yaml_string(field->string()); }

template <class Item>
std::string as_yaml(const std::vector<Item>* field) {
  std::vector<std::string> items;
  for (const Item& item : *field) items.push_back(as_yaml(&item));
  return fmt::format("[{}]", fmt::join(items, ", "));
}

std::string as_yaml(const Choice& choice) {
  for (const auto& [word, value] : choice.options) {
    if (value == choice.get()) return yaml_string(word);
  }
  throw Error(fmt::format("the enum value {} has no word; add it to its key's choices", choice.get()));
}

std::string kind_of(const bool*) { return "true or false"; }
std::string kind_of(const Index*) { return "a whole number"; }
std::string kind_of(const double*) { return "a number"; }
std::string kind_of(const std::string*) { return "text"; }
std::string kind_of(const fs::path*) { return "a path"; }
std::string kind_of(const std::vector<std::string>*) { return "a list of texts"; }
std::string kind_of(const std::vector<Index>*) { return "a list of whole numbers"; }

std::string kind_of(const Choice& choice) {
  std::vector<std::string> words;
  for (const auto& [word, value] : choice.options) words.push_back(word);
  return fmt::format("one of {}", fmt::join(words, ", "));
}

std::string as_written(const ConfigEntry& entry) {
  if (entry.is_list) return fmt::format("the list [{}]", excerpt(fmt::format("{}", fmt::join(entry.items, ", "))));
  return entry.items.empty() ? "empty" : fmt::format("'{}'", excerpt(entry.items.front()));
}

}  // namespace

Key::Key(std::string name, Field field, std::string documentation)
    : name_(std::move(name)),
      field_(std::move(field)),
      documentation_(std::move(documentation)),
      default_value_(value()) {}

Key& Key::at_least(double limit) {
  limits_.push_back({"at least", std::greater_equal<>(), limit});
  return *this;
}

Key& Key::above(double limit) {
  limits_.push_back({"above", std::greater<>(), limit});
  return *this;
}

Key& Key::at_most(double limit) {
  limits_.push_back({"at most", std::less_equal<>(), limit});
  return *this;
}

Key& Key::below(double limit) {
  limits_.push_back({"below", std::less<>(), limit});
  return *this;
}

Key& Key::inherited() {
  inherited_ = true;
  return *this;
}

Key& Key::fixed() {
  fixed_ = true;
  return *this;
}

std::string Key::value() const {
  return std::visit([](const auto& field) { return as_yaml(field); }, field_);
}

std::string Key::allowed_values() const {
  std::string kind = std::visit([](const auto& field) { return kind_of(field); }, field_);
  if (limits_.empty()) return kind;
  std::vector<std::string> limits;
  for (const Limit& limit : limits_) limits.push_back(fmt::format("{} {}", limit.wording, limit.bound));
  return fmt::format("{} ({})", kind, fmt::join(limits, " and "));
}

bool Key::within_limits(double number) const {
  return std::all_of(limits_.begin(), limits_.end(),
                     [&](const Limit& limit) { return limit.holds(number, limit.bound); });
}

bool Key::assign_scalar(const ConfigEntry& entry) {
  const std::string text = entry.items.empty() ? "" : entry.items.front();
  const auto store = [this](auto* field, const auto& parsed) {
    if (!parsed || !within_limits(static_cast<double>(*parsed))) return false;
    *field = *parsed;
    return true;
  };
  if (const auto* field = std::get_if<bool*>(&field_)) return store(*field, parse_boolean(text));
  if (const auto* field = std::get_if<Index*>(&field_)) return store(*field, parse_integer(text));
  if (const auto* field = std::get_if<double*>(&field_)) return store(*field, parse_number(text));
  if (const auto* choice = std::get_if<Choice>(&field_)) {
    const auto found = std::find_if(choice->options.begin(), choice->options.end(),
                                    [&](const auto& option) { return option.first == text; });
    if (found != choice->options.end()) choice->set(found->second);
    return found != choice->options.end();
  }
  if (const auto* field = std::get_if<std::string*>(&field_)) **field = text;
  if (const auto* field = std::get_if<fs::path*>(&field_)) **field = entry.path();
  return true;
}

bool Key::assign(const ConfigEntry& entry) {
  if (const auto* field = std::get_if<std::vector<std::string>*>(&field_)) {
    **field = entry.items;
    return true;
  }
  if (const auto* field = std::get_if<std::vector<Index>*>(&field_)) {
    std::vector<Index> numbers;
    for (const std::string& item : entry.items) {
      const std::optional<Index> number = parse_integer(item);
      if (!number || !within_limits(static_cast<double>(*number))) return false;
      numbers.push_back(*number);
    }
    **field = std::move(numbers);
    return true;
  }
  return !entry.is_list && assign_scalar(entry);
}

void Key::read(const ConfigEntry& entry) {
  if (!assign(entry)) {
    throw UsageError(
        fmt::format("{}: {} must be {}, but is {}", entry.origin, name_, allowed_values(), as_written(entry)));
  }
  // Settings are saved in a model's JSON header; better to learn that here than at the first checkpoint.
  if (!is_utf8(value())) {
    throw UsageError(fmt::format("{}: {} is not valid UTF-8: {}; rename it or save the file as UTF-8", entry.origin,
                                 name_, excerpt(value())));
  }
}

}  // namespace sonant
