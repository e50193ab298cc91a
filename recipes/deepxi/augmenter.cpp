#include "deepxi/augmenter.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <ranges>

#include "ops/sequence.h"

namespace sonant::deepxi {
namespace {

constexpr Index longest_response_ms = 1000, early_ms = 50, lead_in_ms = 1;
constexpr double weakest_noise = -10;  // dB, against the first

Index samples_in(Index milliseconds, const Settings& settings) { return milliseconds * settings.sample_rate / 1000; }

// A Butterworth filter's amplitude gain. `ratio` is frequency over cutoff for a low-pass, and its inverse for a
// high-pass.
double compute_butterworth_gain(double ratio, double order) { return 1 / std::sqrt(1 + std::pow(ratio, 2 * order)); }

// Two filters in three end between 3.2 and 4 kHz, as telephone audio does, and the others between that and the Nyquist
// frequency. Half of them also remove the lowest frequencies.
void sample_band_filter(std::span<float> gains, double nyquist, Random& random) {
  const double high_cutoff =
      random.below(3) < 2 ? random.uniform(3200, 4000) : 4000 * std::pow(nyquist / 4000, random.uniform());
  const double low_cutoff = random.below(2) == 0 ? random.uniform(100, 400) : 0;
  const double low_pass_order = random.uniform(8, 60), high_pass_order = random.uniform(2, 10);
  const double stopband_gain = std::pow(10, random.uniform(-70, -35) / 20);
  for (auto [bin, gain] : std::views::enumerate(gains)) {
    const double frequency = std::max(nyquist * static_cast<double>(bin) / static_cast<double>(gains.size() - 1), 1.0);
    const double response = compute_butterworth_gain(frequency / high_cutoff, low_pass_order) *
                            compute_butterworth_gain(low_cutoff / frequency, high_pass_order);
    gain = static_cast<float>(std::max(response, stopband_gain));
  }
}

}  // namespace

Augmenter::Augmenter(const std::vector<Clip>& responses, const Settings& settings) : settings_(settings) {
  for (const Clip& clip : responses) {
    std::span<const float> taps = clip.samples();
    if (taps.empty()) continue;  // the corpus is only being checked
    // A reflection can be louder than the direct sound, so the peak is no guide to where that is.
    const float peak = std::abs(std::ranges::max(taps, {}, [](float tap) { return std::abs(tap); }));
    const Index onset = std::ranges::find_if(taps, [&](float tap) { return std::abs(tap) >= peak / 5; }) - taps.begin();
    taps = taps.subspan(std::max<Index>(onset - samples_in(lead_in_ms, settings), 0));
    taps = taps.first(std::min(std::ssize(taps), samples_in(longest_response_ms, settings)));
    const double energy = std::inner_product(taps.begin(), taps.end(), taps.begin(), 1e-30);
    responses_.push_back({taps, static_cast<float>(1 / std::sqrt(energy))});
    longest_response_ = std::max(longest_response_, std::ssize(taps));
  }
}

std::vector<Tensor> Augmenter::draw(const std::vector<Index>& lengths, Index samples,
                                    const std::vector<Random>& randoms, const NoisePool& noise) const {
  const AugmentSettings& augment = settings_.augment;
  const Index batch = std::ssize(lengths), more = augment.max_noises - 1;
  if (more == 0 && responses_.empty() && augment.min_level == 0 && augment.max_level == 0) return {};

  const Tensor levels = Tensor::empty({batch}, cpu), responses = Tensor::zeros({batch, longest_response_}, cpu);
  const Tensor noises = Tensor::zeros(more > 0 ? Shape{batch, more, samples} : Shape{1}, cpu);
  const Tensor powers = Tensor::zeros({batch, std::max<Index>(more, 1)}, cpu);
  std::vector<Index> taps(batch, 1), early_taps(batch, 1);
  for (Index row = 0; row < batch; ++row) {
    // Each kind has its own stream, so that turning one on changes no other.
    const double level = randoms[row].fork("level").uniform(augment.min_level, augment.max_level);
    levels.data()[row] = static_cast<float>(std::pow(10, level / 20));

    Random for_noises = randoms[row].fork("noises");
    for (Index place = row * more, end = place + for_noises.below(more + 1); place < end; ++place) {
      noise.draw(lengths[row], for_noises).copy_to(std::span(noises.data() + place * samples, lengths[row]));
      powers.data()[place] = static_cast<float>(std::pow(10, for_noises.uniform(weakest_noise, 0) / 10));
    }

    Random for_room = randoms[row].fork("room");
    float* response = responses.data() + row * longest_response_;
    response[0] = 1;
    if (responses_.empty() || for_room.uniform() >= augment.reverb_share) continue;
    const Response& room = responses_[for_room.below(std::ssize(responses_))];
    std::ranges::transform(room.taps, response, [&](float tap) { return tap * room.scale; });
    taps[row] = std::ssize(room.taps);
    early_taps[row] = std::min(taps[row], samples_in(lead_in_ms + early_ms, settings_));
  }
  return {levels,
          noises,
          powers,
          responses,
          make_lengths(taps, longest_response_, cpu),
          make_lengths(early_taps, longest_response_, cpu)};
}

Tensor Augmenter::sample_band_gains(const std::vector<Random>& randoms) const {
  const double probability = settings_.augment.band_limit_probability;
  if (probability == 0) return {};
  const Index bins = settings_.bins();
  Tensor gains = Tensor::empty({std::ssize(randoms), bins}, cpu);
  std::fill_n(gains.data(), gains.count(), 1.0F);
  for (const auto& [row, row_random] : std::views::enumerate(randoms)) {
    Random random = row_random.fork("band");
    if (random.uniform() < probability)
      sample_band_filter(std::span(gains.data() + row * bins, bins), static_cast<double>(settings_.sample_rate) / 2,
                         random);
  }
  return gains;
}

}  // namespace sonant::deepxi
