#include "metrics/edit_distance.h"

#include <algorithm>
#include <tuple>
#include <utility>

namespace sonant {

std::vector<Edit> align_edits(std::span<const std::string> reference, std::span<const std::string> hypothesis) {
  const Index rows = std::ssize(reference) + 1, columns = std::ssize(hypothesis) + 1;
  const Index error = rows;  // outweighs all the matches, each of which costs -1
  std::vector<Edit> last_edits(rows * columns, Edit::insertion);
  std::vector<Index> above(columns), costs(columns);
  for (Index column = 0; column < columns; ++column) costs[column] = column * error;
  for (Index row = 1; row < rows; ++row) {
    std::swap(above, costs);
    costs[0] = row * error;
    last_edits[row * columns] = Edit::deletion;
    for (Index column = 1; column < columns; ++column) {
      const std::pair paired = reference[row - 1] == hypothesis[column - 1]
                                   ? std::pair(above[column - 1] - 1, Edit::match)
                                   : std::pair(above[column - 1] + error, Edit::substitution);
      std::tie(costs[column], last_edits[row * columns + column]) =
          std::min({paired, std::pair(above[column] + error, Edit::deletion),
                    std::pair(costs[column - 1] + error, Edit::insertion)});
    }
  }
  std::vector<Edit> edits;
  for (Index row = rows - 1, column = columns - 1; row > 0 || column > 0;) {
    const Edit edit = edits.emplace_back(last_edits[row * columns + column]);
    if (edit != Edit::insertion) --row;
    if (edit != Edit::deletion) --column;
  }
  std::ranges::reverse(edits);
  return edits;
}

EditCounts EditCounts::of(std::span<const Edit> edits) {
  const auto count = [&](Edit kind) -> Index { return std::ranges::count(edits, kind); };
  return {count(Edit::match), count(Edit::substitution), count(Edit::deletion), count(Edit::insertion)};
}

EditCounts& EditCounts::operator+=(const EditCounts& other) {
  matches += other.matches;
  substitutions += other.substitutions;
  deletions += other.deletions;
  insertions += other.insertions;
  return *this;
}

double EditCounts::rate_of(Index count) const {
  return static_cast<double>(count) / static_cast<double>(std::max<Index>(reference_length(), 1));
}

std::vector<std::string> alignment_lines(std::span<const std::string> reference,
                                         std::span<const std::string> hypothesis,
                                         Index (*width_of)(std::string_view word)) {
  constexpr const char* marks[] = {"", "S", "D", "I"};
  std::vector<std::string> lines(3);
  auto said = reference.begin(), heard = hypothesis.begin();
  for (const Edit edit : align_edits(reference, hypothesis)) {
    const std::string above = edit == Edit::insertion ? std::string(width_of(*heard), '*') : *said++;
    const std::string below = edit == Edit::deletion ? std::string(width_of(above), '*') : *heard++;
    const Index width = std::max(width_of(above), width_of(below)) + 1;
    auto line = lines.begin();
    for (const std::string& cell : {above, below, std::string(marks[static_cast<int>(edit)])})
      (line++)->append(cell).append(width - width_of(cell), ' ');
  }
  for (std::string& line : lines) line.erase(line.find_last_not_of(' ') + 1);
  return lines;
}

}  // namespace sonant
