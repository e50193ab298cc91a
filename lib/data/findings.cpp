#include "data/findings.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <string_view>
#include <unordered_map>
#include <utility>

#include "core/quoting.h"
#include "core/wording.h"

namespace sonant {
namespace {

std::string describe(const Finding& finding, std::string_view severity) {
  std::string text = fmt::format("{}: ", severity);
  if (!finding.file.empty()) text += finding.file + (finding.line > 0 ? fmt::format(":{}: ", finding.line) : ": ");
  // A file of one item has the id in its name. That of a list holds it only by chance.
  const bool is_named = finding.id.empty() || (finding.line == 0 && finding.file.find(finding.id) != std::string::npos);
  if (!is_named) text += finding.id + ": ";
  text = escape_control_characters(text + finding.problem) + "\n";
  const auto add_row = [&](std::string_view label, const std::string& value) {
    if (!value.empty()) text += fmt::format("  {:<10}{}\n", label, escape_control_characters(value));
  };
  add_row("found", finding.found);
  add_row("expected", finding.expected);
  add_row("fix", finding.fix);
  return text;
}

// In the order of their first appearance.
std::vector<std::vector<const Finding*>> group_by_kind(const std::vector<Finding>& findings) {
  std::vector<std::vector<const Finding*>> groups;
  std::unordered_map<std::string_view, std::size_t> places;
  for (const Finding& finding : findings) {
    const auto [place, is_new] = places.try_emplace(finding.problem, groups.size());
    if (is_new) groups.emplace_back();
    groups[place->second].push_back(&finding);
  }
  return groups;
}

std::string describe_all(const std::vector<Finding>& findings, std::string_view severity, Index shown_per_kind) {
  std::string text;
  for (const std::vector<const Finding*>& group : group_by_kind(findings)) {
    const Index count = std::ssize(group), shown = std::clamp<Index>(shown_per_kind, 1, count);
    for (Index place = 0; place < shown; ++place) text += describe(*group[place], severity);
    if (shown < count) {
      text +=
          fmt::format("  ... and {} more of this kind, {} in all\n", with_commas(count - shown), with_commas(count));
    }
  }
  return text;
}

nlohmann::ordered_json json_list(const std::vector<Finding>& findings) {
  auto list = nlohmann::ordered_json::array();
  for (const Finding& finding : findings) {
    std::string problem = finding.problem;
    if (!finding.found.empty()) problem += "; found " + finding.found;
    if (!finding.expected.empty()) problem += "; expected " + finding.expected;
    list.push_back({{"file", finding.file},
                    {"line", finding.line},
                    {"id", finding.id},
                    {"problem", problem},
                    {"fix", finding.fix}});
  }
  return list;
}

}  // namespace

void Findings::error(Finding finding) { errors_.push_back(std::move(finding)); }

void Findings::fatal(Finding finding) {
  ++fatal_count_;
  error(std::move(finding));
}

void Findings::warning(Finding finding) { warnings_.push_back(std::move(finding)); }

std::string Findings::to_text(Index shown_per_kind) const {
  return describe_all(warnings_, "warning", shown_per_kind) + describe_all(errors_, "error", shown_per_kind);
}

std::string Findings::to_json() const {
  const nlohmann::ordered_json report{{"errors", json_list(errors_)}, {"warnings", json_list(warnings_)}};
  // File names need not be UTF-8.
  return report.dump(-1, ' ', false, nlohmann::ordered_json::error_handler_t::replace);
}

}  // namespace sonant
