#pragma once

#include <functional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "core/types.h"
#include "io/config.h"

namespace sonant {

// An enum field, seen as the integers behind its words.
struct Choice {
  std::vector<std::pair<std::string, Index>> options;
  std::function<Index()> get;
  std::function<void(Index)> set;
};

// One declared setting, bound to the field of a settings struct whose initial value is its default.
class Key {
 public:
  using Field = std::variant<bool*, Index*, double*, std::string*, fs::path*, std::vector<std::string>*,
                             std::vector<Index>*, Choice>;

  Key(std::string name, Field field, std::string documentation);

  // Limits of a number, or of each number in a list.
  Key& at_least(double limit);
  Key& above(double limit);
  Key& at_most(double limit);
  Key& below(double limit);

  // Part of what a trained model is, such as a size or the feature definition: it cannot change afterwards.
  Key& fixed();
  // The same, except that fine-tuning may change it.
  Key& inherited();

  const std::string& name() const { return name_; }
  bool is_fixed() const { return fixed_; }
  bool is_inherited() const { return fixed_ || inherited_; }
  std::string value() const;  // the field now, as YAML; equal values give equal text
  const std::string& default_value() const { return default_value_; }
  const std::string& documentation() const { return documentation_; }
  std::string allowed_values() const;  // completes "must be ..."

  // Sets the field, or throws a UsageError of one line.
  void read(const ConfigEntry& entry);

 private:
  struct Limit {
    std::string wording;
    std::function<bool(double value, double bound)> holds;
    double bound;
  };

  bool within_limits(double number) const;
  bool assign_scalar(const ConfigEntry& entry);
  bool assign(const ConfigEntry& entry);

  std::string name_;
  Field field_;
  std::string documentation_;
  std::string default_value_;
  std::vector<Limit> limits_;
  bool fixed_ = false, inherited_ = false;
};

}  // namespace sonant
