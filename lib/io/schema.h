#pragma once

#include <deque>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "core/types.h"
#include "io/config.h"
#include "io/key.h"

namespace sonant {

// The keys of a recipe. One declaration gives a key's parsing, range check, default and documentation.
class Schema {
 public:
  Key& add(std::string name, bool& field, std::string documentation);
  Key& add(std::string name, Index& field, std::string documentation);
  Key& add(std::string name, double& field, std::string documentation);
  Key& add(std::string name, std::string& field, std::string documentation);
  Key& add(std::string name, fs::path& field, std::string documentation);  // made absolute; empty stays empty
  Key& add(std::string name, std::vector<std::string>& field, std::string documentation);
  Key& add(std::string name, std::vector<Index>& field, std::string documentation);

  template <class Enum>
  Key& add(std::string name, Enum& field, std::vector<std::pair<std::string, Enum>> choices,
           std::string documentation) {
    Choice choice;
    for (const auto& [word, value] : choices) choice.options.emplace_back(word, static_cast<Index>(value));
    choice.get = [&field] { return static_cast<Index>(field); };
    choice.set = [&field](Index value) { field = static_cast<Enum>(value); };
    return declare(std::move(name), std::move(choice), std::move(documentation));
  }

  // A rule between keys, checked once all are read. `broken` returns what is wrong and the fix, or nothing. The error
  // is placed where one of `keys` was set, the command line first.
  void add_rule(std::vector<std::string> keys, std::function<std::string()> broken);

  // Sets the fields. One UsageError lists every fault, each with its origin.
  void read(const Config& config);

  const std::deque<Key>& keys() const { return keys_; }

  // Every key with its present value. Reading it back gives the same fields.
  std::string to_yaml() const;

  // A Markdown table of every key: name, default, allowed values, documentation.
  std::string to_markdown() const;

 private:
  struct Rule {
    std::vector<std::string> keys;
    std::function<std::string()> broken;
  };

  Key& declare(std::string name, Key::Field field, std::string documentation);
  void read_entry(const ConfigEntry& entry);

  std::deque<Key> keys_;
  std::vector<Rule> rules_;
};

}  // namespace sonant
