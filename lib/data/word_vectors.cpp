#include "data/word_vectors.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "core/wording.h"
#include "io/line_window.h"
#include "io/scalars.h"

namespace sonant {
namespace {

constexpr const char* format_fix = "give vectors as text: a word and its numbers on each line, between spaces";

std::optional<float> number_of(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size() || !(std::abs(value) < 1e15)) return std::nullopt;
  return static_cast<float>(value);
}

bool add_vector(const std::vector<std::string_view>& fields, WordVectors& vectors) {
  // A few of GloVe's words have spaces, so the numbers are counted from the end.
  const Index first = std::ssize(fields) - vectors.width;
  if (first < 1 || vectors.width < 1 || (first > 1 && number_of(fields[first - 1]))) return false;
  std::vector<float> values;
  for (auto field = fields.begin() + first; field != fields.end(); ++field) {
    const std::optional<float> value = number_of(*field);
    if (!value) return false;
    values.push_back(*value);
  }
  vectors.words.emplace_back(fields[0].begin(), fields[first - 1].end());
  vectors.values.insert(vectors.values.end(), values.begin(), values.end());
  return true;
}

// Describes the number of lines from `line_number` on that are not blank; empty if there are none. These files have
// gigabytes, so the number is extrapolated from the next 64 MiB.
std::string describe_remaining_count(LineWindow& window, Index line_number, const fs::path& path) {
  const Index max_byte_count = window.read_byte_count() + (64 << 20);
  Index count = 0;
  do {
    std::string_view bytes = window.bytes();
    for (Index number = window.first_line_number(); !bytes.empty(); ++number)
      count += !trimmed(take_line(bytes)).empty() && number >= line_number ? 1 : 0;
  } while (window.read_byte_count() < max_byte_count && window.advance());
  if (window.is_last()) return count == 0 ? "" : with_commas(count);
  if (!fs::is_regular_file(path)) return "more than " + with_commas(count);
  const double scale = static_cast<double>(fs::file_size(path)) / static_cast<double>(window.read_byte_count());
  return "about " + with_commas(1000 * std::llround((scale * static_cast<double>(window.end_line_number()) -
                                                     static_cast<double>(line_number)) /
                                                    1000));
}

WordVectors read_vector_lines(const fs::path& path, Index limit, Findings& findings) {
  LineWindow window(path, path);
  WordVectors vectors;
  std::optional<Index> declared_count;  // in word2vec's header
  Index row_count = 0, next_line_number = 1;
  // Lines after the limit are not decoded, since word2vec truncates some rare words inside a character.
  while (row_count < limit && (next_line_number < window.end_line_number() || window.advance())) {
    const Index end_line_number = std::min(window.end_line_number(), next_line_number + limit - row_count);
    for (const TextLine& line : window.decode(next_line_number, end_line_number)) {
      const std::vector<std::string_view> fields = split_words(line.text);
      if (row_count == 0 && !declared_count && fields.size() == 2 && parse_integer(fields[1]) &&
          (declared_count = parse_integer(fields[0])))
        continue;
      ++row_count;
      if (vectors.words.empty()) vectors.width = std::ssize(fields) - 1;
      if (add_vector(fields, vectors)) continue;
      findings.error({.file = path,
                      .line = line.number,
                      .problem = "the line is not a word and its vector",
                      .expected = counted(vectors.width, "finite number"),
                      .fix = format_fix});
    }
    next_line_number = end_line_number;
  }
  if (const std::string count = describe_remaining_count(window, next_line_number, path); !count.empty()) {
    findings.warning({.file = path,
                      .line = next_line_number,
                      .problem = "the vectors after data.max_vectors are not read",
                      .found = fmt::format("{} after the first {}", count, with_commas(limit)),
                      .fix = "raise data.max_vectors to include rarer words, which enlarges the model"});
  } else if (row_count < declared_count.value_or(0)) {
    findings.warning({.file = path,
                      .problem = "the file has fewer vectors than its header declares",
                      .found = with_commas(row_count),
                      .expected = with_commas(*declared_count),
                      .fix = "download it again, unless it was shortened on purpose"});
  }
  return vectors;
}

}  // namespace

WordVectors read_word_vectors(const fs::path& path, Index limit, Findings& findings) {
  try {
    WordVectors vectors = read_vector_lines(path, limit, findings);
    if (vectors.words.empty()) findings.fatal({.file = path, .problem = "the file has no vectors", .fix = format_fix});
    return vectors;
  } catch (const Error& error) {
    findings.fatal({.file = path, .problem = "the vectors cannot be read", .found = error.what(), .fix = format_fix});
    return {};
  }
}

}  // namespace sonant
