#pragma once

#include <memory>
#include <optional>
#include <span>

#include "core/types.h"

namespace sonant {

struct SpeechScores {
  double stoi = 0;
  double estoi = 0;
  double si_sdr = 0;   // dB, mean kept, within -100 to 100
  double seg_snr = 0;  // dB
};

// That score alone, for equally long signals of any length; NaN if the reference is all zero.
double si_sdr(std::span<const float> clean, std::span<const float> processed);

// Scores `processed` against `clean`, which must be as long. Always finite. Nothing if the reference is silent, or has
// too little speech for STOI (about 0.4 s).
std::optional<SpeechScores> score_speech(std::span<const float> clean, std::span<const float> processed,
                                         Index sample_rate);

// Gives the scores of `score_speech` block by block, in memory that does not depend on the signals' length.
class SpeechScorer {
 public:
  explicit SpeechScorer(Index sample_rate);
  ~SpeechScorer();

  // Unless the signals are added as one block, all of the clean signal must be scanned first.
  void scan_reference(std::span<const float> clean, bool is_last);
  void add(std::span<const float> clean, std::span<const float> processed, bool is_last);
  std::optional<SpeechScores> get_result() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

// The mean over the files that could be scored.
class MeanScores {
 public:
  void add(const std::optional<SpeechScores>& scores);
  std::optional<SpeechScores> mean() const;
  Index scored() const { return scored_; }

 private:
  SpeechScores sum_;
  Index scored_ = 0;
};

}  // namespace sonant
