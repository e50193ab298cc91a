#pragma once

#include <span>
#include <vector>

#include "core/random.h"

namespace sonant::transducer {

struct SearchSettings {
  Index beam = 4;  // 1 is greedy search
  double length_penalty = 0;
};

// What a step of a finished hypothesis records.
constexpr Id end_of_path = -1;

struct Hypothesis {
  double log_probability = 0;  // of all the alignments that were merged into it
  Index frame = 0, length = 0;
  Index symbols_in_frame = 0;
  bool is_capped = false;                   // a limit has stopped it from emitting the symbol that it preferred
  std::uint64_t text = 0, text_before = 0;  // hashes of its symbols, and of all but the last
  Id last_symbol = 0;

  // Its latest step.
  Id parent = 0, move = 0;
};

// The hypotheses of one item, best first. A step moves each by one blank or one symbol (Saon, Tüske and Audhkhasi,
// 2020), so that two with equal text are at the same frame too, and merge exactly. It runs on the host, and ties go to
// the earlier hypothesis and the lower symbol, so it means the same on every device.
class Beam {
 public:
  // A hypothesis emits at most `most_symbols`, and `most_symbols_in_frame` without a blank between them.
  Beam(const SearchSettings& settings, Index frames, Index most_symbols);
  static constexpr Index most_symbols_in_frame = 32;

  const std::vector<Hypothesis>& hypotheses() const { return hypotheses_; }
  bool is_finished(const Hypothesis& hypothesis) const { return hypothesis.frame == frames_; }
  bool is_finished() const;

  // From a row of logits for each hypothesis that is not finished. Returns what follows those rows.
  const float* step(const float* logits, Index symbols);

 private:
  struct Candidate {
    double log_probability, rank;
    Id parent, move;
  };

  double penalty(Index length) const;
  void merge_equal_texts(std::span<double> scores, Index symbols) const;
  Hypothesis extended(const Candidate& candidate) const;

  SearchSettings settings_;
  Index frames_, most_symbols_;
  std::vector<Hypothesis> hypotheses_ = std::vector<Hypothesis>(1);
};

}  // namespace sonant::transducer
