#include "text/reading_report.h"

#include <fmt/format.h>

#include <map>
#include <utility>

#include "core/wording.h"

namespace sonant {
namespace {

constexpr std::size_t max_listed_items = 100;

}  // namespace

void ReadingReport::add_skipped(const TextError& error) {
  const auto [entry, is_new] = indices_.try_emplace(error.what(), skipped_.size());
  if (is_new) skipped_.push_back({error});
  ++skipped_[entry->second].count;
}

std::string ReadingReport::describe_skipped() const {
  std::map<std::pair<std::string, std::string>, std::vector<std::string>> groups;
  for (const auto& [error, count] : skipped_)
    groups[{error.problem, error.fix}].push_back(count == 1 ? error.found : error.found + ' ' + counted(count, "time"));
  std::string text;
  for (auto& [key, items] : groups) {
    if (items.size() > max_listed_items) {
      items[max_listed_items] =
          fmt::format("and {} more", with_commas(static_cast<Index>(items.size() - max_listed_items)));
      items.resize(max_listed_items + 1);
    }
    text += fmt::format("\n  {}: {}; {}", key.first, fmt::join(items, ", "), key.second);
  }
  return text;
}

}  // namespace sonant
