#include "transducer/beam.h"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "core/error.h"
#include "core/vectors.h"
#include "ops/log_sums.h"
#include "transducer/network.h"

namespace sonant::transducer {

Beam::Beam(const SearchSettings& settings, Index frames, Index most_symbols)
    : settings_(settings), frames_(frames), most_symbols_(most_symbols) {}

bool Beam::is_finished() const {
  return std::ranges::all_of(hypotheses_, [&](const Hypothesis& hypothesis) { return is_finished(hypothesis); });
}

// Wu and others, 2016.
double Beam::penalty(Index length) const {
  return std::pow((5 + static_cast<double>(length)) / 6, settings_.length_penalty);
}

// A text is reached by a blank after itself, or by its last symbol after the rest. The likelier way takes both scores.
void Beam::merge_equal_texts(std::span<double> scores, Index symbols) const {
  for (Index longer = 0; longer < std::ssize(hypotheses_); ++longer) {
    const Hypothesis& whole = hypotheses_[longer];
    if (whole.length == 0 || is_finished(whole)) continue;
    const auto rest = std::ranges::find(hypotheses_, whole.text_before, &Hypothesis::text);
    if (rest == hypotheses_.end() || is_finished(*rest)) continue;
    double& by_blank = scores[longer * symbols + blank];
    double& by_symbol = scores[(rest - hypotheses_.begin()) * symbols + whole.last_symbol];
    double &kept = by_blank >= by_symbol ? by_blank : by_symbol, &merged = by_blank >= by_symbol ? by_symbol : by_blank;
    kept += std::log1p(std::exp(merged - kept));
    merged = -INFINITY;
  }
}

Hypothesis Beam::extended(const Candidate& candidate) const {
  Hypothesis next = hypotheses_[candidate.parent];
  next.log_probability = candidate.log_probability;
  next.parent = candidate.parent;
  next.move = is_finished(next) ? end_of_path : candidate.move;
  if (next.move == blank) {
    ++next.frame;
    next.symbols_in_frame = 0;
  } else if (next.move != end_of_path) {
    ++next.length;
    ++next.symbols_in_frame;
    next.last_symbol = next.move;
    next.text_before = std::exchange(next.text, Random(next.text).fork(next.move).bits());
  }
  return next;
}

const float* Beam::step(const float* logits, Index symbols) {
  std::vector<double> scores(hypotheses_.size() * symbols, -INFINITY);
  for (double* moves = scores.data(); Hypothesis& hypothesis : hypotheses_) {
    if (is_finished(hypothesis)) {
      moves[blank] = hypothesis.log_probability;
    } else {
      float norm = 0;
      vectorized([&] { norm = log_sum_exp(Lanes{}, symbols, [&](Index i) { return logits[i]; }); });
      if (!std::isfinite(norm))
        throw Error("the model's scores are not finite, so its weights are spoilt; use an earlier checkpoint");
      const bool may_emit = hypothesis.length < most_symbols_ && hypothesis.symbols_in_frame < most_symbols_in_frame;
      if (!may_emit && std::max_element(logits, logits + symbols) != logits + blank) hypothesis.is_capped = true;
      for (Id move = 0; move < symbols; ++move)
        if (may_emit || move == blank) moves[move] = hypothesis.log_probability + logits[move] - norm;
      logits += symbols;
    }
    moves += symbols;
  }
  merge_equal_texts(scores, symbols);

  // A heap with the worst of the best on top.
  const auto is_better = [](const Candidate& a, const Candidate& b) {
    return std::tie(b.rank, a.parent, a.move) < std::tie(a.rank, b.parent, b.move);
  };
  std::vector<Candidate> best;
  for (Id parent = 0; parent < std::ssize(hypotheses_); ++parent) {
    const double if_blank = 1 / penalty(hypotheses_[parent].length),
                 if_symbol = 1 / penalty(hypotheses_[parent].length + 1);
    for (Id move = 0; move < symbols; ++move) {
      const double score = scores[parent * symbols + move];
      const Candidate candidate{score, score * (move == blank ? if_blank : if_symbol), parent, move};
      if (std::isinf(score) || (std::ssize(best) == settings_.beam && !is_better(candidate, best[0]))) continue;
      best.push_back(candidate);
      std::ranges::push_heap(best, is_better);
      if (std::ssize(best) <= settings_.beam) continue;
      std::ranges::pop_heap(best, is_better);
      best.pop_back();
    }
  }
  std::ranges::sort_heap(best, is_better);
  std::vector<Hypothesis> next(best.size());
  std::ranges::transform(best, next.begin(), [&](const Candidate& candidate) { return extended(candidate); });
  hypotheses_ = std::move(next);
  return logits;
}

}  // namespace sonant::transducer
