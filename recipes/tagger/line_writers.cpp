#include "tagger/line_writers.h"

#include <fmt/core.h>

#include <algorithm>
#include <iomanip>
#include <sstream>

#include "io/spreadsheet.h"
#include "io/text_file.h"

namespace sonant::tagger {
namespace {

std::string confidence_text(float confidence) { return fmt::format("{:.3f}", confidence); }

// Quotes a label that CSV cannot contain otherwise, such as the Penn Treebank's ",".
std::string quote_cell(std::string_view label, char delimiter) {
  if (!label.contains(delimiter) && !label.contains('"')) return std::string(label);
  return (std::ostringstream() << std::quoted(label, '"', '"')).str();
}

void replace_field(std::string& line, Index column, std::string_view value) {
  const std::string_view field = trimmed(split_at(line, '\t')[column - 1]);
  line.replace(field.data() - line.data(), field.size(), value);
}

// In place of an entry with that key, if there is one.
void set_in_misc(std::string& line, Index column, std::string_view key, std::string_view value) {
  const std::string_view field = trimmed(split_at(line, '\t')[column - 1]);
  const std::string old = unquoted(field).value_or(std::string(field));
  std::string misc = old == "_" ? "" : "|" + old;
  const std::string start = fmt::format("|{}=", key);
  const std::size_t place = std::min(misc.find(start), misc.size());
  misc.replace(place, misc.find('|', place + 1) - place, start + std::string(value));
  replace_field(line, column, std::string_view(misc).substr(1));
}

}  // namespace

ChosenLabel get_chosen_label(const Model& model, const Prediction& prediction, Index token) {
  return {model.tags.label_of(prediction.tags[token]),
          prediction.confidences.empty() ? std::nullopt : std::optional(prediction.confidences[token])};
}

std::string conllu_line(std::string_view line, ConlluOutputColumns columns, const ChosenLabel& chosen) {
  std::string result(line);
  if (columns.label > 0) {
    replace_field(result, columns.label, chosen.label);
  } else {
    set_in_misc(result, columns.misc, "Label", chosen.label);
  }
  if (chosen.confidence) set_in_misc(result, columns.misc, "Confidence", confidence_text(*chosen.confidence));
  return result;
}

std::string column_line(std::string_view line, char separator, const ChosenLabel& chosen) {
  const bool is_csv = separator == ',' || separator == ';';
  std::string added = separator + (is_csv ? quote_cell(chosen.label, separator) : std::string(chosen.label));
  if (chosen.confidence) added += separator + confidence_text(*chosen.confidence);
  return std::string(line).insert(line.find_last_not_of(" \t") + 1, added);
}

std::string extend_header(std::string_view line, char separator, bool has_confidences) {
  const std::string extended = column_line(line, separator, {"prediction"});
  return has_confidences ? column_line(extended, separator, {"confidence"}) : extended;
}

}  // namespace sonant::tagger
