#include "tagger/tag_set.h"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

#include "core/wording.h"

namespace sonant::tagger {
namespace {

// By Scheme: its name, and what it writes for B, I, E and S.
constexpr std::pair<std::string_view, std::string_view> schemes[] = {
    {"words", ""},     {"breaks", ""},    {"runs", ""},    {"IOB2", "BIIB"},
    {"BIOES", "BIES"}, {"BILOU", "BILU"}, {"BMES", "BMES"}};
constexpr std::string_view positions = "BIES";

const auto& row_of(Scheme scheme) { return schemes[static_cast<std::size_t>(scheme)]; }

// O may also be a part of speech, but is then neither the most frequent label nor a third of all.
bool is_mostly_outside(const LabelCounts& label_counts, Index outside_count, Index total_count) {
  const auto is_as_frequent = [&](Index count) { return count >= outside_count; };
  return 3 * outside_count > total_count &&
         std::ranges::count_if(label_counts | std::views::values, is_as_frequent) == 1;
}

}  // namespace

LabelCounts count_labels(const TaggedSplit& split) {
  LabelCounts counts;
  for (const TaggedSentence& sentence : split.sentences) {
    for (const std::string& label : sentence.labels) ++counts[label];
  }
  counts.erase("");
  return counts;
}

Scheme detect_scheme(const LabelCounts& label_counts) {
  std::map<char, Index> by_letter;
  Index typed = 0, others = 0, all = 0;
  for (const auto& [label, count] : label_counts) {
    const std::optional<SpanLabel> parsed = parse_span_label(label);
    (parsed ? by_letter[label[0]] : others) += count;
    all += count;
    if (parsed && !parsed->type.empty()) typed += count;
  }
  if (by_letter['B'] + by_letter['I'] == 0 || (others > 0 && others >= typed))
    return is_mostly_outside(label_counts, by_letter['O'], all) ? Scheme::runs : Scheme::words;
  if (by_letter['L'] + by_letter['U'] > by_letter['B'] / 2) return Scheme::bilou;
  if (by_letter['E'] + by_letter['S'] <= by_letter['B'] / 2) return Scheme::iob2;
  return by_letter['M'] > by_letter['I'] ? Scheme::bmes : Scheme::bioes;
}

TagSet::TagSet(Scheme scheme, const std::vector<std::string>& tags) : scheme_(scheme) {
  for (const std::string& tag : tags) table_.add(tag);
  for (const std::string& tag : table_.symbols()) labels_.push_back(label_of(tag));
}

TagSet TagSet::learn(const TaggedSplit& training, TaggedFormat format) {
  if (format == TaggedFormat::baker) return {Scheme::breaks, {no_break, "#1", "#2", "#3", "#4"}};
  const LabelCounts counts = count_labels(training);
  const Scheme scheme = detect_scheme(counts);
  std::vector<std::string> tags;
  const bool keeps_labels = scheme == Scheme::words || scheme == Scheme::runs;
  if (!keeps_labels) tags.emplace_back("O");
  for (const auto& [label, count] : counts) {
    const SpanLabel parsed = parse_span_label(label).value_or(SpanLabel{});
    if (keeps_labels) {
      tags.push_back(label);
    } else if (parsed.position != 'O') {
      for (const char position : positions) tags.push_back(span_label(position, parsed.type));
    }
  }
  return {scheme, tags};
}

TagSet TagSet::restore(const Tables& tables) {
  for (const auto& row : schemes) {
    if (tables.contains("tags") && tables.contains("scheme") &&
        tables.at("scheme") == std::vector{std::string(row.first)})
      return {static_cast<Scheme>(&row - schemes), tables.at("tags")};
  }
  throw DataError("the model is damaged: its tags are missing; use another copy");
}

void TagSet::store(Tables& tables) const {
  tables["tags"] = table_.symbols();
  tables["scheme"] = {std::string(row_of(scheme_).first)};
}

std::string TagSet::description() const {
  if (scheme_ == Scheme::runs) return counted(count() - 1, "type") + " of span, each a run of one label";
  if (!has_spans()) return counted(count(), "label");
  return fmt::format("{} of span, written in {}", counted(count() / std::ssize(positions), "type"),
                     row_of(scheme_).first);
}

std::vector<std::string> TagSet::tags_of(const std::vector<std::string>& labels) const {
  return has_spans() ? to_bioes(labels) : labels;
}

std::string TagSet::label_of(const std::string& tag) const {
  const SpanLabel parsed = parse_span_label(tag).value_or(SpanLabel{});
  if (!has_spans() || parsed.position == 'O') return tag;
  return span_label(row_of(scheme_).second[positions.find(parsed.position)], parsed.type);
}

std::vector<float> TagSet::forbidden_moves() const {
  std::vector<SpanLabel> states(count() + 1);
  for (Index tag = 0; has_spans() && tag < count(); ++tag)
    states[tag] = parse_span_label(table_.symbols()[tag]).value_or(SpanLabel{});
  std::vector<float> forbidden;
  for (const SpanLabel from : states) {
    for (const SpanLabel to : states) forbidden.push_back(may_follow(from, to) ? 0 : 1);
  }
  return forbidden;
}

std::vector<Span> TagSet::scored_spans(const std::vector<std::string>& labels) const {
  if (has_spans()) return spans_of(labels);
  std::vector<Span> spans;
  for (Index token = 0; token < std::ssize(labels); ++token) {
    const std::string& label = labels[token];
    if (scheme_ == Scheme::breaks) {
      for (const char* level : {"#1", "#2", "#3"}) {
        if (label >= level && token + 1 < std::ssize(labels)) spans.push_back({token, token + 1, level});
      }
    } else if (!label.empty() && (scheme_ == Scheme::words || label != "O")) {
      if (scheme_ == Scheme::words || token == 0 || labels[token - 1] != label) spans.push_back({token, token, label});
      ++spans.back().end;
    }
  }
  return spans;
}

}  // namespace sonant::tagger
