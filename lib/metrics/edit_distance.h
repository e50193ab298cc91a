#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/types.h"

namespace sonant {

enum class Edit : char { match, substitution, deletion, insertion };

// A way from `reference` to `hypothesis` with the fewest errors, and among those the most matches.
std::vector<Edit> align_edits(std::span<const std::string> reference, std::span<const std::string> hypothesis);

struct EditCounts {
  Index matches = 0, substitutions = 0, deletions = 0, insertions = 0;

  static EditCounts of(std::span<const Edit> edits);
  EditCounts& operator+=(const EditCounts& other);

  Index errors() const { return substitutions + deletions + insertions; }
  Index reference_length() const { return matches + substitutions + deletions; }

  // `count` over the reference's length, or over one if that is empty.
  double rate_of(Index count) const;
};

// The reference above the hypothesis, word for word, and a line that marks each error S, D or I. Stars fill a gap.
std::vector<std::string> alignment_lines(std::span<const std::string> reference,
                                         std::span<const std::string> hypothesis,
                                         Index (*width_of)(std::string_view word));

}  // namespace sonant
