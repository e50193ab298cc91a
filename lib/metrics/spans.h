#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/types.h"

// Chunks and named entities: the labels that spell them, and conlleval's scores.
namespace sonant {

struct Span {
  Index begin = 0, end = 0;  // tokens [begin, end)
  std::string type;

  bool operator==(const Span&) const = default;
};

struct SpanLabel {
  char position = 'O';  // B, I, O, E or S; the M, L and U of other schemes are read as I, E and S
  std::string_view type;

  bool leaves_span_open() const { return position == 'B' || position == 'I'; }
  bool continues_span() const { return position == 'I' || position == 'E'; }
};

// Nothing unless it is O, or a position with or without a hyphen and a type.
std::optional<SpanLabel> parse_span_label(std::string_view label);

// Of IOB1, IOB2 or BIOES. As in conlleval, an I that continues nothing opens a span. Any other label is outside.
std::vector<Span> spans_of(const std::vector<std::string>& labels);

// "B-NP", or "B" for no type.
std::string span_label(char position, std::string_view type);

// Respells the spans, and leaves the labels outside them as they are.
std::vector<std::string> to_bioes(std::vector<std::string> labels);

// In BIOES. Either end of a sentence counts as O.
bool may_follow(SpanLabel before, SpanLabel after);

// A rate with nothing to count is zero.
struct SpanCounts {
  Index gold = 0, found = 0, correct = 0;

  double precision() const;
  double recall() const;
  double f1() const;
};

struct SpanScores {
  SpanCounts total;
  std::map<std::string, SpanCounts> by_type;

  // The spans of one sentence, each list in order of their beginnings.
  void add(const std::vector<Span>& gold, const std::vector<Span>& found);
};

}  // namespace sonant
