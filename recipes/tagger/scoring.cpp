#include "tagger/scoring.h"

#include <algorithm>
#include <map>

namespace sonant::tagger {
namespace {

constexpr std::size_t confusions_shown = 10;

struct Accuracy {
  double right = 0, all = 0;

  void add(bool is_right) {
    right += is_right ? 1 : 0;
    all += 1;
  }
};

Metrics metrics_of(const SpanCounts& counts) {
  return {{"precision", counts.precision()}, {"recall", counts.recall()}, {"f1", counts.f1()}};
}

std::vector<Scores> commonest(const std::map<std::string, Index>& confusions) {
  std::vector<Scores> rows;
  for (const auto& [name, count] : confusions) rows.push_back({name, count});
  std::ranges::stable_sort(rows, std::greater(), &Scores::items);
  rows.resize(std::min(rows.size(), confusions_shown));
  return rows;
}

}  // namespace

Evaluation score(const Model& model, std::span<const TaggedSentence> sentences, const std::string& split) {
  const std::vector<Prediction> predictions = model.predict(sentences);
  SpanScores spans;
  Accuracy accuracy, unseen;
  std::map<std::string, Index> confusions;
  for (std::size_t place = 0; place < sentences.size(); ++place) {
    std::vector<std::string> gold = model.tags.tags_of(sentences[place].labels),
                             found = model.labels_of(predictions[place]);
    for (std::size_t token = 0; token < gold.size(); ++token) {
      if (gold[token].empty()) {
        found[token].clear();
        continue;
      }
      gold[token] = model.tags.label_of(gold[token]);
      const bool is_right = gold[token] == found[token];
      accuracy.add(is_right);
      if (predictions[place].is_unseen[token]) unseen.add(is_right);
      if (!is_right) ++confusions[gold[token] + " as " + found[token]];
    }
    spans.add(model.tags.scored_spans(gold), model.tags.scored_spans(found));
  }

  Metrics metrics = metrics_of(spans.total);
  metrics.emplace_back("accuracy", accuracy.right / accuracy.all);
  if (unseen.all > 0) metrics.emplace_back("unseen_accuracy", unseen.right / unseen.all);
  std::vector<Scores> types;
  for (const auto& [type, counts] : spans.by_type)
    types.push_back({type.empty() ? "span" : type, counts.gold, metrics_of(counts)});
  return {{split, std::ssize(sentences), metrics}, {{"type", types}, {"confusion", commonest(confusions)}}};
}

}  // namespace sonant::tagger
