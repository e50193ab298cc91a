#include "deepxi/noise_check.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <ranges>
#include <span>
#include <string>
#include <utility>

#include "audio/audio_file.h"
#include "audio/resampler.h"
#include "deepxi/names.h"

namespace sonant::deepxi {
namespace {

constexpr Index max_tested_pairs = 8, max_tested_seconds = 30, comparison_rate = 8000;
// A mixture at an SNR of -10 dB has a correlation of 0.3 with its speech, and unrelated noise has almost none.
constexpr double min_correlation = 0.2;

// The first seconds of a clip, from its file: `validate` does not load the cached samples.
std::vector<float> read_start(const Place& directory, const Clip& clip) {
  AudioReader reader(directory.path / (clip.name + fs::path(clip.file).extension().string()));
  const Index source_rate = reader.format().sample_rate;
  return resample(reader.read_mean(max_tested_seconds * source_rate), source_rate, comparison_rate);
}

double compute_correlation(std::span<const float> first, std::span<const float> second) {
  double product = 0, first_energy = 0, second_energy = 0;
  for (const auto [x, y] : std::views::zip(first, second)) {
    product += x * y;
    first_energy += x * x;
    second_energy += y * y;
  }
  return product / std::sqrt(first_energy * second_energy + 1e-30);
}

}  // namespace

void check_noise_excludes_speech(const Layout& layout, const std::vector<Clip>& speech, const std::vector<Clip>& noise,
                                 Findings& findings) {
  std::map<std::string, const Clip*> speech_by_name;
  for (const Clip& clip : speech) speech_by_name.emplace(clip.name, &clip);
  Index tested_count = 0;
  std::vector<std::pair<const Clip*, const Clip*>> mixtures;
  for (const Clip& noise_clip : noise) {
    const auto reference = find_reference(speech_by_name, noise_clip.name);
    if (reference == speech_by_name.end()) continue;
    const Clip& speech_clip = *reference->second;
    // Identical content is speech that is deliberately also used as noise.
    if (speech_clip.recording.content == noise_clip.recording.content) continue;
    if (compute_correlation(read_start(layout.speech, speech_clip), read_start(layout.noise, noise_clip)) >=
        min_correlation)
      mixtures.emplace_back(&noise_clip, &speech_clip);
    if (++tested_count == max_tested_pairs) break;
  }
  if (2 * std::ssize(mixtures) <= tested_count) return;
  findings.warning(
      {.file = layout.noise.label + "/",
       .problem = "the noise files are noisy versions of the speech files, so the model would learn to remove speech",
       .found = fmt::format("{} contains {}", mixtures[0].first->file, mixtures[0].second->file),
       .fix = "name this directory with data.noisy instead of data.noise"});
}

}  // namespace sonant::deepxi
