#include "metrics/spans.h"

#include <algorithm>

namespace sonant {
namespace {

double share(Index part, Index whole) {
  return whole == 0 ? 0 : static_cast<double>(part) / static_cast<double>(whole);
}

}  // namespace

std::optional<SpanLabel> parse_span_label(std::string_view label) {
  constexpr std::string_view written = "BIESMLU", meant = "BIESIES";
  if (label == "O") return SpanLabel{};
  const std::size_t place = label.empty() ? written.npos : written.find(label[0]);
  if (place == written.npos || (label.size() > 1 && (label.size() == 2 || label[1] != '-'))) return std::nullopt;
  return SpanLabel{meant[place], label.substr(std::min<std::size_t>(label.size(), 2))};
}

std::vector<Span> spans_of(const std::vector<std::string>& labels) {
  std::vector<Span> spans;
  SpanLabel before;
  for (Index token = 0; token < std::ssize(labels); ++token) {
    const SpanLabel label = parse_span_label(labels[token]).value_or(SpanLabel{});
    if (before.leaves_span_open() && may_follow(before, label)) {
      ++spans.back().end;
    } else if (label.position != 'O') {
      spans.push_back({token, token + 1, std::string(label.type)});
    }
    before = label;
  }
  return spans;
}

std::string span_label(char position, std::string_view type) {
  return std::string(1, position).append(type.empty() ? "" : "-").append(type);
}

std::vector<std::string> to_bioes(std::vector<std::string> labels) {
  for (const Span& span : spans_of(labels)) {
    for (Index token = span.begin; token < span.end; ++token) {
      const bool is_last = token + 1 == span.end;
      labels[token] = span_label(token == span.begin ? (is_last ? 'S' : 'B') : (is_last ? 'E' : 'I'), span.type);
    }
  }
  return labels;
}

bool may_follow(SpanLabel before, SpanLabel after) {
  return before.leaves_span_open() ? after.continues_span() && after.type == before.type : !after.continues_span();
}

double SpanCounts::precision() const { return share(correct, found); }
double SpanCounts::recall() const { return share(correct, gold); }
double SpanCounts::f1() const { return share(2 * correct, gold + found); }

void SpanScores::add(const std::vector<Span>& gold, const std::vector<Span>& found) {
  const auto count = [&](const Span& span, Index SpanCounts::* field) {
    ++(total.*field);
    ++(by_type[span.type].*field);
  };
  for (const Span& span : gold) count(span, &SpanCounts::gold);
  for (const Span& span : found) {
    count(span, &SpanCounts::found);
    const auto rivals = std::ranges::equal_range(gold, span.begin, {}, &Span::begin);
    if (std::ranges::find(rivals, span) != rivals.end()) count(span, &SpanCounts::correct);
  }
}

}  // namespace sonant
