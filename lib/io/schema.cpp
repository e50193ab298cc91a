#include "io/schema.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <set>

#include "core/error.h"
#include "io/scalars.h"

namespace sonant {
namespace {

Index edit_distance(std::string_view from, std::string_view to) {
  std::vector<Index> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    Index diagonal = row[0]++;
    for (std::size_t at = 0; at < to.size(); ++at) {
      const Index best = std::min({diagonal + (letter == to[at] ? 0 : 1), row[at] + 1, row[at + 1] + 1});
      diagonal = std::exchange(row[at + 1], best);
    }
  }
  return row.back();
}

std::string_view leaf_of(std::string_view key) { return key.substr(key.rfind('.') + 1); }

// A wrong or missing section counts as one slip.
const Key& nearest_key(const std::deque<Key>& keys, const std::string& name) {
  const auto distance = [&](const Key& key) {
    const Index whole = edit_distance(name, key.name());
    return std::pair(std::min(whole, 1 + edit_distance(leaf_of(name), leaf_of(key.name()))), whole);
  };
  return *std::min_element(keys.begin(), keys.end(),
                           [&](const Key& left, const Key& right) { return distance(left) < distance(right); });
}

std::string origin_of_rule(const std::vector<std::string>& keys, const Config& config) {
  const ConfigEntry* chosen = nullptr;
  for (const std::string& key : keys) {
    const ConfigEntry* entry = config.find(key);
    if (entry != nullptr && (chosen == nullptr || entry->origin == command_line_origin)) chosen = entry;
  }
  return chosen == nullptr ? "the default settings" : chosen->origin;
}

// `prefix` is empty or ends in a dot.
std::string section_yaml(const std::deque<Key>& keys, const std::string& prefix, const std::string& indent) {
  std::string yaml;
  std::set<std::string> written_sections;
  for (const Key& key : keys) {
    if (!key.name().starts_with(prefix)) continue;
    const std::string rest = key.name().substr(prefix.size());
    const std::string head = rest.substr(0, rest.find('.'));
    if (head == rest) {
      yaml += fmt::format("{}{}: {}\n", indent, head, key.value());
    } else if (written_sections.insert(head).second) {
      yaml += fmt::format("{}{}:\n{}", indent, head, section_yaml(keys, prefix + head + ".", indent + "  "));
    }
  }
  return yaml;
}

std::string table_cell(std::string_view text) {
  std::string cell;
  for (const char letter : text) {
    if (letter == '|') cell += '\\';
    cell += letter == '\n' ? ' ' : letter;
  }
  return cell;
}

void throw_if_any(const std::vector<std::string>& faults) {
  if (!faults.empty()) throw UsageError(fmt::format("{}", fmt::join(faults, "\n")));
}

}  // namespace

Key& Schema::add(std::string name, bool& field, std::string documentation) {
  return declare(std::move(name), &field, std::move(documentation));
}

Key& Schema::add(std::string name, Index& field, std::string documentation) {
  return declare(std::move(name), &field, std::move(documentation));
}

Key& Schema::add(std::string name, double& field, std::string documentation) {
  return declare(std::move(name), &field, std::move(documentation));
}

Key& Schema::add(std::string name, std::string& field, std::string documentation) {
  return declare(std::move(name), &field, std::move(documentation));
}

Key& Schema::add(std::string name, fs::path& field, std::string documentation) {
  return declare(std::move(name), &field, std::move(documentation));
}

Key& Schema::add(std::string name, std::vector<std::string>& field, std::string documentation) {
  return declare(std::move(name), &field, std::move(documentation));
}

Key& Schema::add(std::string name, std::vector<Index>& field, std::string documentation) {
  return declare(std::move(name), &field, std::move(documentation));
}

Key& Schema::declare(std::string name, Key::Field field, std::string documentation) {
  for (const Key& key : keys_) {
    if (key.name() == name) throw Error(fmt::format("the key {} is declared twice; remove one declaration", name));
  }
  return keys_.emplace_back(std::move(name), std::move(field), std::move(documentation));
}

void Schema::add_rule(std::vector<std::string> keys, std::function<std::string()> broken) {
  rules_.push_back({std::move(keys), std::move(broken)});
}

void Schema::read_entry(const ConfigEntry& entry) {
  for (Key& key : keys_) {
    if (key.name() == entry.key) return key.read(entry);
    if (!key.name().starts_with(entry.key + ".")) continue;
    if (entry.items.empty()) return;
    throw UsageError(fmt::format("{}: {} is a section and takes no value; set one of its keys, such as {}",
                                 entry.origin, entry.key, key.name()));
  }
  const std::string section = entry.key.substr(0, entry.key.find('.')) + ".";
  const auto is_in_section = [&](const Key& key) { return key.name().starts_with(section); };
  if (entry.defines_anchor && std::ranges::none_of(keys_, is_in_section)) return;
  const std::string name = excerpt(entry.key);
  const std::string hint = keys_.empty() ? "" : "; the nearest key is " + nearest_key(keys_, name).name();
  throw UsageError(fmt::format("{}: unknown key {}{}", entry.origin, name, hint));
}

void Schema::read(const Config& config) {
  std::vector<std::string> faults;
  for (const ConfigEntry& entry : config.entries()) {
    try {
      read_entry(entry);
    } catch (const UsageError& fault) {
      faults.emplace_back(fault.what());
    }
  }
  throw_if_any(faults);
  for (const Rule& rule : rules_) {
    const std::string problem = rule.broken();
    if (!problem.empty()) faults.push_back(fmt::format("{}: {}", origin_of_rule(rule.keys, config), problem));
  }
  throw_if_any(faults);
}

std::string Schema::to_yaml() const { return section_yaml(keys_, "", ""); }

std::string Schema::to_markdown() const {
  std::string table = "| Key | Default | Allowed values | Meaning |\n|---|---|---|---|\n";
  for (const Key& key : keys_) {
    table += fmt::format("| `{}` | `{}` | {}{} | {} |\n", key.name(), table_cell(key.default_value()),
                         table_cell(key.allowed_values()),
                         key.is_fixed()       ? "; fixed once trained"
                         : key.is_inherited() ? "; only `--init-from` can change it"
                                              : "",
                         table_cell(key.documentation()));
  }
  return table;
}

}  // namespace sonant
