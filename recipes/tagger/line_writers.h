#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "tagger/model.h"

// A token's line as it was read, with a label in it.
namespace sonant::tagger {

struct ChosenLabel {
  std::string_view label;
  std::optional<float> confidence;
};

ChosenLabel get_chosen_label(const Model& model, const Prediction& prediction, Index token);

// Positions from 1, or 0 for a column that the file lacks.
struct ConlluOutputColumns {
  Index label = 0, misc = 0;
};

// The label replaces its column. Without one it goes into MISC as Label=, beside any Confidence=.
std::string conllu_line(std::string_view line, ConlluOutputColumns columns, const ChosenLabel& chosen);

// The label, and any confidence, become the last columns.
std::string column_line(std::string_view line, char separator, const ChosenLabel& chosen);

// Appends the names of the columns that column_line adds.
std::string extend_header(std::string_view line, char separator, bool has_confidences);

}  // namespace sonant::tagger
