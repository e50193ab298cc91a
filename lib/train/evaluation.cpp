#include "train/evaluation.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>

#include "core/quoting.h"
#include "core/wording.h"

namespace sonant {
namespace {

using Json = nlohmann::ordered_json;
using Row = std::vector<std::string>;

Json json_of(const Metrics& metrics) {
  Json object = Json::object();
  for (const auto& [name, value] : metrics) object[name] = value;
  return object;
}

Json json_of(const Scores& scores) {
  Json object{{"name", scores.name}, {"items", scores.items}, {"metrics", json_of(scores.metrics)}};
  if (!scores.baseline.empty()) object["baseline"] = json_of(scores.baseline);
  return object;
}

Row row_of(const std::string& label, const Scores& scores) {
  Row row{label, with_commas(scores.items)};
  for (const auto& [name, value] : scores.metrics) {
    const std::optional<double> baseline = find_metric(scores.baseline, name);
    row.push_back(baseline ? fmt::format("{:.3f} ({:.3f})", value, *baseline) : fmt::format("{:.3f}", value));
  }
  return row;
}

std::string table_of(const std::vector<Row>& rows) {
  std::vector<std::size_t> widths(rows.front().size());
  for (const Row& row : rows) {
    for (std::size_t column = 0; column < row.size(); ++column)
      widths[column] = std::max(widths[column], row[column].size());
  }
  std::string text;
  for (const Row& row : rows) {
    if (!row.empty()) text += fmt::format("{:<{}}", row[0], widths[0]);
    for (std::size_t column = 1; column < row.size(); ++column)
      text += fmt::format("  {:>{}}", row[column], widths[column]);
    text += '\n';
  }
  return text;
}

}  // namespace

std::optional<double> find_metric(const Metrics& metrics, const std::string& name) {
  const auto found = std::ranges::find(metrics, name, &Metrics::value_type::first);
  if (found == metrics.end() || !std::isfinite(found->second)) return std::nullopt;
  return found->second;
}

std::string metrics_text(const Metrics& metrics) {
  std::vector<std::string> parts;
  for (const auto& [name, value] : metrics) {
    if (std::isfinite(value)) parts.push_back(fmt::format("{} {:#.4g}", name, value));
  }
  return fmt::format("{}", fmt::join(parts, "  "));
}

void Evaluation::add_left_out(Index count, const std::string& reason) {
  if (count == 0) return;
  why_left_out = left_out == 0 ? reason : fmt::format("{}, or {} ({})", why_left_out, reason, with_commas(count));
  left_out += count;
}

std::string Evaluation::to_text() const {
  std::vector<Row> rows{{"", "items"}, row_of(overall.name, overall)};
  for (const auto& metric : overall.metrics) rows[0].push_back(metric.first);
  for (const auto& [kind, groups] : breakdowns) {
    if (!groups.empty()) rows.emplace_back();
    for (const Scores& group : groups) rows.push_back(row_of(kind + " " + group.name, group));
  }
  std::string text = table_of(rows);
  if (!overall.baseline.empty()) text += "\nIn brackets: " + baseline_name + ".\n";
  if (left_out > 0) text += fmt::format("Left out of the means: {}, {}.\n", counted(left_out, "item"), why_left_out);
  if (!worst || worst->empty()) return escape_control_characters(text, "\n");
  text += "\nThe worst items (S substituted, D deleted, I inserted):\n";
  for (const Mistake& mistake : *worst) {
    text += fmt::format("\n{}: {} in {}\n  text   {}\n  heard  {}\n         {}\n", mistake.id,
                        counted(mistake.errors, "error"), counted(mistake.words, "word"), mistake.alignment.at(0),
                        mistake.alignment.at(1), mistake.alignment.at(2));
  }
  return escape_control_characters(text, "\n");
}

std::string Evaluation::to_json() const {
  Json object = json_of(overall);
  object["left_out"] = left_out;
  object["trained_items"] = trained_item_count;
  if (beats_baseline) object["beats_baseline"] = *beats_baseline;
  for (const auto& [kind, groups] : breakdowns) {
    Json& list = object["by_" + kind] = Json::array();
    for (const Scores& group : groups) list.push_back(json_of(group));
  }
  if (worst) {
    Json& list = object["worst"] = Json::array();
    for (const auto& [id, reference, hypothesis, errors, words, alignment] : *worst) {
      list.push_back({{"id", id},
                      {"reference", reference},
                      {"hypothesis", hypothesis},
                      {"errors", errors},
                      {"words", words},
                      {"alignment", alignment}});
    }
  }
  return object.dump(2, ' ', false, Json::error_handler_t::replace);
}

}  // namespace sonant
