#include "data/column_content.h"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_set>
#include <utility>
#include <vector>

#include "io/spreadsheet.h"

namespace sonant {
namespace {

// Fewer distinct values than this may be distinct, or follow the text's length, by chance.
constexpr Index min_distinct_properties = 8;
constexpr double min_distinct_fraction = 0.9, min_length_correlation = 0.8;
// The lengths of a text and of its normalised or phonetic version have a far higher correlation than this.
constexpr double min_version_correlation = 0.5;

// Words that reviewers write about a recording, and that do not name a speaker.
constexpr std::string_view remark_words =
    "accepted again approved background bad breath check checked click clipped clipping comment comments cough cut "
    "distorted done fine fix fixed good hiss hum loud mispronounced needs noise noisy note notes ok okay pending quiet "
    "redo rejected remark remarks rerecord retake review reviewed slight slightly todo too unchecked unclear verified";

struct ColumnTraits {
  bool has_sentences = false, has_spaces = false;
  Index value_count = 0, distinct_count = 0;

  bool has_repeats() const { return 2 * distinct_count <= value_count; }
};

ColumnTraits compute_traits(std::span<const Row> rows, Index column) {
  ColumnTraits traits;
  std::unordered_set<std::string_view> values;
  for (const Row& row : rows) {
    const std::string_view value = row.column(column);
    if (value.empty() || is_spreadsheet_error(value)) continue;
    ++traits.value_count;
    values.insert(value);
    const Index space_count = std::ranges::count(value, ' ');
    traits.has_spaces |= space_count > 0;
    traits.has_sentences |= space_count >= 3;
    for (const std::string_view stop : {".", "!", "?", "。", "！", "？"}) traits.has_sentences |= value.ends_with(stop);
  }
  traits.distinct_count = std::ssize(values);
  return traits;
}

// Pearson's coefficient, or nothing if either coordinate is constant.
std::optional<double> compute_correlation(std::span<const std::pair<double, double>> points) {
  double sum_x = 0, sum_y = 0, sum_xx = 0, sum_yy = 0, sum_xy = 0;
  for (const auto& [x, y] : points) {
    sum_x += x;
    sum_y += y;
    sum_xx += x * x;
    sum_yy += y * y;
    sum_xy += x * y;
  }
  const auto count = static_cast<double>(points.size());
  const double variance_product = (count * sum_xx - sum_x * sum_x) * (count * sum_yy - sum_y * sum_y);
  if (variance_product <= 0) return std::nullopt;
  return (count * sum_xy - sum_x * sum_y) / std::sqrt(variance_product);
}

// The correlation between the integers of `column` and the text lengths; 0 if a value is not an integer.
double compute_length_correlation(std::span<const Row> rows, Index column, Index text_column) {
  std::vector<std::pair<double, double>> points;
  for (const Row& row : rows) {
    const std::string_view value = row.column(column);
    if (value.empty() || is_spreadsheet_error(value)) continue;
    Index number = 0;
    if (std::from_chars(value.begin(), value.end(), number).ptr != value.end()) return 0;
    points.emplace_back(number, row.column(text_column).size());
  }
  return compute_correlation(points).value_or(0);
}

// Whether `value` is a date such as 2021-06-30 or 6/30/21, with or without a time.
bool is_date(std::string_view value) {
  const std::string_view date = value.substr(0, value.find_first_not_of("0123456789-/"));
  if (value.find_first_not_of("0123456789:.+- TZAPM", date.size()) != value.npos) return false;
  return (date.size() == 10 && date[4] == '-' && date[7] == '-') || std::ranges::count(date, '/') == 2;
}

// Whether `value` contains a remark word, or is a phrase with `min_lowercase_words` after its first word.
bool is_remark(std::string_view value, Index min_lowercase_words) {
  static const std::vector<std::string_view> vocabulary = split_words(remark_words);
  Index lowercase_count = 0;
  for (const std::string_view word : split_words(value)) {
    if (std::ranges::contains(vocabulary, letters_of(word.substr(0, word.find_first_of(".,;:!?"))))) return true;
    lowercase_count += word.data() != value.data() && std::islower(static_cast<unsigned char>(word[0])) != 0;
  }
  return lowercase_count >= min_lowercase_words;
}

}  // namespace

bool are_versions_of_one_text(std::span<const Row> rows, Index first_column, Index second_column) {
  const auto get_first_word = [](std::string_view text) { return letters_of(text.substr(0, text.find(' '))); };
  const auto get_last_word = [](std::string_view text) { return letters_of(text.substr(text.rfind(' ') + 1)); };
  Index pair_count = 0, similar_count = 0;
  for (const Row& row : rows) {
    const std::string_view raw = row.column(first_column), spoken = row.column(second_column);
    if (raw.empty() || spoken.empty()) continue;
    ++pair_count;
    similar_count +=
        raw == spoken || get_first_word(raw) == get_first_word(spoken) || get_last_word(raw) == get_last_word(spoken);
  }
  return 2 * similar_count > pair_count || pair_count == 0;
}

bool has_speaker_names(std::span<const Row> rows, Index column, Index other_column) {
  const ColumnTraits own = compute_traits(rows, column), other = compute_traits(rows, other_column);
  if (own.has_sentences != other.has_sentences) return other.has_sentences;
  if (own.has_sentences) return own.has_repeats() && 2 * own.distinct_count <= other.distinct_count;
  return !other.has_repeats() && (own.has_repeats() || (!own.has_spaces && other.has_spaces));
}

bool has_sentences(std::span<const Row> rows, Index column) { return compute_traits(rows, column).has_sentences; }

bool is_empty_column(std::span<const Row> rows, Index column) {
  return std::ranges::all_of(rows, [&](const Row& row) { return row.column(column).empty(); });
}

bool has_only_numbers(std::span<const Row> rows, Index column) {
  const auto is_number = [&](const Row& row) {
    return row.column(column).find_first_not_of("0123456789.") == std::string_view::npos;
  };
  return !is_empty_column(rows, column) && std::ranges::all_of(rows, is_number);
}

bool is_sparse(std::span<const Row> rows, Index column) {
  return 2 * std::ranges::count_if(rows, [&](const Row& row) { return row.column(column).empty(); }) >=
         std::ssize(rows);
}

bool has_remarks(std::span<const Row> rows, Index column) {
  // A name may have two lowercase words, as in Jan van der Berg, but a speaker is named in every row.
  const Index min_lowercase_words = is_sparse(rows, column) ? 1 : 3;
  Index value_count = 0, remark_count = 0;
  for (const Row& row : rows) {
    if (row.column(column).empty()) continue;
    ++value_count;
    remark_count += is_remark(row.column(column), min_lowercase_words);
  }
  return 2 * remark_count > value_count;
}

bool have_unrelated_lengths(std::span<const Row> rows, Index first_column, Index second_column) {
  std::vector<std::pair<double, double>> lengths;
  for (const Row& row : rows) {
    const std::string_view first = row.column(first_column), second = row.column(second_column);
    if (!first.empty() && !second.empty()) lengths.emplace_back(first.size(), second.size());
  }
  return std::ssize(lengths) >= min_distinct_properties &&
         compute_correlation(lengths).value_or(1) < min_version_correlation;
}

bool is_spreadsheet_error(std::string_view value) {
  return value.starts_with('#') &&
         std::ranges::contains(split_words("#N/A #NAME? #VALUE! #REF! #DIV/0! #NUM! #NULL! #ERROR!"), value);
}

bool has_measurements(std::span<const Row> rows, Index column) {
  Index value_count = 0, measurement_count = 0;
  for (const Row& row : rows) {
    const std::string_view value = row.column(column);
    if (value.empty()) continue;
    ++value_count;
    const std::string_view number = value.substr(0, value.find_first_not_of("0123456789.,:"));
    const std::string_view unit = trimmed(value.substr(number.size()));
    // pandas writes an integer column with a missing value as 19.0, so a fraction of zero proves nothing.
    const bool has_fraction = number.find_first_of("123456789", number.find_first_of(".,:")) != number.npos;
    measurement_count +=
        is_date(value) ||
        (unit.empty() ? has_fraction : !number.empty() && (unit == "s" || unit == "ms" || unit == "sec"));
  }
  // Durations that are rounded to half a second have a fraction in half of the rows.
  return 3 * measurement_count > value_count;
}

bool has_utterance_properties(std::span<const Row> rows, Index column, Index text_column) {
  const ColumnTraits traits = compute_traits(rows, column);
  if (traits.distinct_count < min_distinct_properties) return false;
  return static_cast<double>(traits.distinct_count) >=
             min_distinct_fraction * static_cast<double>(traits.value_count) ||
         compute_length_correlation(rows, column, text_column) >= min_length_correlation;
}

}  // namespace sonant
