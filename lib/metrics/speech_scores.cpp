#include "metrics/speech_scores.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <ranges>
#include <vector>

#include "audio/audio_file.h"
#include "core/error.h"
#include "core/vectors.h"
#include "core/wording.h"
#include "metrics/stoi.h"

namespace sonant {
namespace {

constexpr double si_sdr_limit = 100, lowest_frame_snr = -10, highest_frame_snr = 35;  // dB

// The sum of term(sample) over [0, count).
template <class Term>
double sum_over(Index count, const Term& term) {
  double total = 0;
  vectorized([&] {
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (Index sample = 0; sample < count; ++sample) sum += term(sample);
    total = sum;
  });
  return total;
}

double squared(double value) { return value * value; }

class SiSdrMeter {
 public:
  // Each block's error is measured at that block's own best scale. Merging those is exact, and unlike a difference of
  // energies it loses no precision at a high SI-SDR.
  void add(std::span<const float> clean, std::span<const float> processed) {
    const Index samples = std::ssize(clean);
    const double energy = sum_over(samples, [=](Index at) { return squared(clean[at]); });
    const double product = sum_over(samples, [=](Index at) { return double{clean[at]} * processed[at]; });
    const double scale = energy > 0 ? product / energy : 0;
    error_ += sum_over(samples, [=](Index at) { return squared(processed[at] - scale * clean[at]); });
    if (energy_ > 0) error_ += squared(scale - product_ / energy_) * energy * energy_ / (energy + energy_);
    energy_ += energy;
    product_ += product;
  }

  double get_result() const {
    const double scale = product_ / energy_;
    if (scale == 0) return -si_sdr_limit;
    return std::clamp(10 * std::log10(squared(scale) * energy_ / error_), -si_sdr_limit, si_sdr_limit);
  }

 private:
  double energy_ = 0, product_ = 0, error_ = 0;
};

// As in Loizou's composite measure: 30 ms Hann frames, a quarter apart, silent ones included.
class SegmentalSnrMeter {
 public:
  explicit SegmentalSnrMeter(Index sample_rate) : window_((30 * sample_rate + 500) / 1000) {
    const auto period = static_cast<double>(window_.size() + 1);
    for (auto [index, weight] : std::views::enumerate(window_))
      weight = 0.5 - 0.5 * std::cos(2 * std::numbers::pi * static_cast<double>(index + 1) / period);
  }

  void add(std::span<const float> clean_block, std::span<const float> processed_block) {
    constexpr double epsilon = std::numeric_limits<double>::epsilon();
    clean_.append_range(clean_block);
    processed_.append_range(processed_block);
    const Index size = std::ssize(window_), hop = size / 4;
    Index first = 0;
    // The reference implementation omits the last complete frame.
    for (; first + size + hop <= std::ssize(clean_); first += hop, ++frame_count_) {
      const double* weights = window_.data();
      const float *clean = &clean_[first], *processed = &processed_[first];
      double signal = 0, error = 0;
      vectorized([&] {
        double signal_sum = 0, error_sum = 0;
#pragma omp simd reduction(+ : signal_sum, error_sum)
        for (Index index = 0; index < size; ++index) {
          signal_sum += squared(weights[index] * clean[index]);
          error_sum += squared(weights[index] * (clean[index] - processed[index]));
        }
        signal = signal_sum;
        error = error_sum;
      });
      sum_ += std::clamp(10 * std::log10(signal / (error + epsilon) + epsilon), lowest_frame_snr, highest_frame_snr);
    }
    for (std::vector<float>* signal : {&clean_, &processed_}) signal->erase(signal->begin(), signal->begin() + first);
  }

  double get_result() const { return sum_ / static_cast<double>(frame_count_); }

 private:
  std::vector<double> window_;
  std::vector<float> clean_, processed_;  // from the start of the next frame
  double sum_ = 0;
  Index frame_count_ = 0;
};

}  // namespace

double si_sdr(std::span<const float> clean, std::span<const float> processed) {
  SiSdrMeter meter;
  meter.add(clean, processed);
  return meter.get_result();
}

struct SpeechScorer::State {
  explicit State(Index sample_rate) : intelligibility(sample_rate), segmental_snr(sample_rate) {}

  IntelligibilityMeter intelligibility;
  SegmentalSnrMeter segmental_snr;
  SiSdrMeter si_sdr;
  bool is_silent = true;
};

SpeechScorer::SpeechScorer(Index sample_rate) {
  if (sample_rate < lowest_sample_rate) {
    throw Error(fmt::format("cannot score audio at {} Hz: the lowest rate is {} Hz", sample_rate, lowest_sample_rate));
  }
  state_ = std::make_unique<State>(sample_rate);
}

SpeechScorer::~SpeechScorer() = default;

void SpeechScorer::scan_reference(std::span<const float> clean, bool is_last) {
  state_->intelligibility.scan_reference(clean, is_last);
}

void SpeechScorer::add(std::span<const float> clean, std::span<const float> processed, bool is_last) {
  if (processed.size() != clean.size()) {
    throw Error(fmt::format("cannot score {} against a reference of {}: they must be equally long",
                            counted(std::ssize(processed), "sample"), with_commas(std::ssize(clean))));
  }
  State& state = *state_;
  state.is_silent =
      state.is_silent && std::ranges::all_of(clean, [](float sample) { return std::abs(sample) < silence_peak; });
  state.intelligibility.add(clean, processed, is_last);
  state.segmental_snr.add(clean, processed);
  state.si_sdr.add(clean, processed);
}

std::optional<SpeechScores> SpeechScorer::get_result() const {
  const std::optional<Intelligibility> intelligibility = state_->intelligibility.get_result();
  if (state_->is_silent || !intelligibility) return std::nullopt;
  const SpeechScores scores{intelligibility->stoi, intelligibility->estoi, state_->si_sdr.get_result(),
                            state_->segmental_snr.get_result()};
  if (std::isfinite(scores.stoi + scores.estoi + scores.si_sdr + scores.seg_snr)) return scores;
  // The output of a model that has diverged must never look like its best.
  return SpeechScores{0, 0, -si_sdr_limit, lowest_frame_snr};
}

std::optional<SpeechScores> score_speech(std::span<const float> clean, std::span<const float> processed,
                                         Index sample_rate) {
  SpeechScorer scorer(sample_rate);
  scorer.add(clean, processed, true);
  return scorer.get_result();
}

void MeanScores::add(const std::optional<SpeechScores>& scores) {
  if (!scores) return;
  ++scored_;
  sum_.stoi += scores->stoi;
  sum_.estoi += scores->estoi;
  sum_.si_sdr += scores->si_sdr;
  sum_.seg_snr += scores->seg_snr;
}

std::optional<SpeechScores> MeanScores::mean() const {
  if (scored_ == 0) return std::nullopt;
  const auto count = static_cast<double>(scored_);
  return SpeechScores{sum_.stoi / count, sum_.estoi / count, sum_.si_sdr / count, sum_.seg_snr / count};
}

}  // namespace sonant
