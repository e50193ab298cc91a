#include "deepxi/mix_split.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <ranges>

#include "core/log.h"
#include "core/threads.h"
#include "core/wording.h"
#include "data/output_files.h"
#include "data/output_guard.h"
#include "data/output_lock.h"
#include "deepxi/layout.h"
#include "deepxi/mix_sources.h"
#include "deepxi/noise_pool.h"
#include "deepxi/sources.h"

namespace sonant::deepxi {
namespace {

constexpr double headroom = 0.99, snr_tolerance = 0.002;  // of full scale; dB
constexpr double shortest_speech = 0.1;                   // seconds

double energy_in(std::span<const float> samples) {
  return std::accumulate(samples.begin(), samples.end(), 0.0, [](double sum, double x) { return sum + x * x; });
}

// As a file of that depth will hold them.
std::vector<float> stored(std::span<const float> samples, double scale, SampleDepth depth) {
  std::vector<float> result(samples.size());
  std::ranges::transform(samples, result.begin(), [&](float sample) { return static_cast<float>(scale * sample); });
  return depth == SampleDepth::pcm16 ? decode_pcm16(encode_pcm16(result)) : result;
}

struct Parts {
  std::vector<float> speech, noise;
  SampleDepth depth;
};

// Scales both so that they have that SNR once stored, and neither they nor their sum clip.
Parts balance(std::span<const float> speech, std::span<const float> noise, double snr) {
  const double ratio = std::pow(10, snr / 10), gain = std::sqrt(energy_in(speech) / (ratio * energy_in(noise)));
  double peak = headroom;
  for (std::size_t i = 0; i < speech.size(); ++i)
    peak =
        std::max({peak, double{std::abs(speech[i])}, std::abs(gain * noise[i]), std::abs(speech[i] + gain * noise[i])});
  const double scale = headroom / peak;

  // Rounding changes the noise's energy, which its gain can make up for unless it is near the rounding itself.
  Parts parts{stored(speech, scale, SampleDepth::pcm16), {}, SampleDepth::pcm16};
  double correction = 1;
  for (int attempt = 0; attempt < 8 && std::abs(correction - 1) < 0.005; ++attempt) {
    parts.noise = stored(noise, scale * gain * correction, parts.depth);
    const double excess = energy_in(parts.speech) / (ratio * energy_in(parts.noise));
    if (std::abs(10 * std::log10(excess)) < snr_tolerance) return parts;
    correction *= std::sqrt(excess);
  }
  constexpr SampleDepth exact = SampleDepth::float32;
  return {stored(speech, scale, exact), stored(noise, scale * gain, exact), exact};
}

void write_wav(const fs::path& path, std::span<const float> samples, const AudioFormat& format) {
  WavWriter writer(path, format);
  writer.write(samples);
  writer.commit();
}

void check_request(const MixRequest& request) {
  for (const double snr : request.snrs) {
    if (!(std::abs(snr) <= 100)) throw UsageError(fmt::format("--snr has {}, but each must be from -100 to 100", snr));
  }
  if (!(request.share > 0 && request.share <= 1))
    throw UsageError(fmt::format("--share is {}, but must be above 0 and at most 1", request.share));
  if (request.sample_rate > highest_sample_rate)
    throw UsageError(fmt::format("--rate is {}, but must be at most {}", request.sample_rate, highest_sample_rate));
  for (const fs::path& source : {request.speech, request.noise}) {
    if (!fs::is_directory(source))
      throw UsageError(fmt::format("{} is not a folder; give a folder of speech and one of noise", source.string()));
    if (is_within(request.root, source)) {
      throw UsageError(fmt::format("{} lies in {}, so the mixtures would become sources; give another --out",
                                   request.root.string(), source.string()));
    }
  }
  check_output_directory(request.root);
}

// Stems that differ from one another. A noise's has no underscore, which would end it when the name is read.
std::vector<std::string> names_of(const std::vector<Clip>& clips, bool are_noise) {
  std::set<std::string> taken;
  std::vector<std::string> names;
  for (const Clip& clip : clips) {
    std::string stem = fs::path(clip.name).filename();
    if (are_noise) std::ranges::replace(stem, '_', '-');
    std::string name = stem;
    for (int copy = 2; !taken.insert(name).second; ++copy) name = fmt::format("{}-{}", stem, copy);
    names.push_back(name);
  }
  return names;
}

// Without an exponent, which a name cannot carry.
std::string snr_text(double snr) { return fmt::format("{:g}", std::round(snr * 1000) / 1000 + 0.0); }

void write_pairs(const MixRequest& request, const std::vector<Clip>& speech, const std::vector<Clip>& noise,
                 const fs::path& clean_folder, const fs::path& other_folder) {
  const std::vector<std::string> speech_names = names_of(speech, false), noise_names = names_of(noise, true);
  parallel_items(std::ssize(speech), [&](Index item) {
    // One stretch serves every SNR, so that their scores differ by the SNR alone.
    const std::span<const float> clean = speech[item].samples();
    const Index source = item % std::ssize(noise);
    const NoisePool pool({noise[source]});
    Random random = Random(request.seed).fork(item);
    std::vector<float> stretch(clean.size());
    for (int draw = 0; draw < most_draws && energy_in(stretch) == 0; ++draw)
      pool.draw(std::ssize(clean), random).copy_to(stretch);
    if (energy_in(stretch) == 0)
      throw DataError(fmt::format("{} is silent almost throughout; cut out its silence", noise[source].file));
    for (const double snr : request.snrs) {
      Parts parts = balance(clean, stretch, snr);
      if (request.split == Split::test)
        std::ranges::transform(parts.speech, parts.noise, parts.noise.begin(), std::plus());
      const std::string name = fmt::format("{}_{}_{}dB.wav", speech_names[item], noise_names[source], snr_text(snr));
      write_wav(clean_folder / name, parts.speech, {request.sample_rate, 1, parts.depth});
      write_wav(other_folder / name, parts.noise, {request.sample_rate, 1, parts.depth});
    }
  });
}

struct SourceClips {
  std::vector<Clip> speech, noise;
};

SourceClips choose_sources(const MixRequest& request, AudioCache& cache) {
  Findings diagnostics;
  const auto read_directory = [&](const fs::path& path, const std::string& argument) {
    return read_folder(path, (path / "").parent_path(), argument, cache, {request.sample_rate, shortest_speech},
                       diagnostics);
  };
  Folder speech = read_directory(request.speech, "SPEECH"), noise = read_directory(request.noise, "NOISE");
  const Split other_split = request.split == Split::valid ? Split::test : Split::valid;
  const std::set<Hash> used = read_sources(request.root / folders_of(other_split).clean, diagnostics);
  if (const std::string text = diagnostics.to_text(); !text.empty()) log_info(text);
  if (!diagnostics.errors().empty())
    throw DataError(
        fmt::format("the data has {}, so nothing is written", counted(std::ssize(diagnostics.errors()), "error")));
  return {choose_speech(std::move(speech), request, used), choose_noise(std::move(noise), request, used)};
}

// The record of sources travels with the corpus, so its paths are relative.
std::vector<SourceEntry> list_sources(const SourceClips& clips) {
  std::vector<SourceEntry> sources;
  const auto add_source = [&](const Clip& clip, const std::string& pair_prefix) {
    sources.emplace_back(clip.recording.content, clip.name + fs::path(clip.file).extension().string(), pair_prefix);
  };
  for (const auto& [clip, name] : std::views::zip(clips.speech, names_of(clips.speech, false))) add_source(clip, name);
  for (const Clip& clip : clips.noise) add_source(clip, "");
  std::ranges::sort(sources, {}, &SourceEntry::file);
  return sources;
}

// Recordings that `mix` did not write stay in the split under --force, so their sources must stay out of training too.
void add_sources_of_other_pairs(const fs::path& clean_directory, const fs::path& staged_directory,
                                std::vector<SourceEntry>& sources) {
  if (!fs::exists(clean_directory)) return;
  std::vector<fs::path> files = find_audio_files(clean_directory);
  std::erase_if(files, [&](const fs::path& file) {
    return fs::exists(staged_directory / file.lexically_relative(clean_directory));
  });
  if (files.empty()) return;
  log_warning(fmt::format("the split keeps {} that this command did not write, such as {}",
                          counted(std::ssize(files), "recording"), files[0].string()));
  Findings ignored;
  for (const Hash content : read_sources(clean_directory, ignored))
    sources.push_back({.content = content, .file = "(a source of the earlier split)"});
}

// This is one atomic rename, unless `destination` holds other files.
void move_directory(const fs::path& source, const fs::path& destination) {
  std::error_code not_empty;
  fs::rename(source, destination, not_empty);
  if (!not_empty) return;
  for (const fs::directory_entry& entry : std::vector(fs::directory_iterator(source), {}))
    fs::rename(entry.path(), destination / entry.path().filename());
  fs::remove(source);
}

// Writes the split's directories in `staging_directory`, removes the previous split, and records the new sources.
SourceClips stage_split(const MixRequest& request, const fs::path& staging_directory, AudioCache& cache) {
  const auto [clean, other] = folders_of(request.split);
  const OutputSource source{
      .path = request.speech,
      .options = fmt::format("{} {} {} {} {}", resolve_path(request.noise).string(), fmt::join(request.snrs, ","),
                             request.share, request.sample_rate, request.seed)};
  OutputGuard guard("mix", {request.speech, request.noise}, request.force);
  for (const std::string& name : {clean, other}) {
    if (fs::exists(request.root / name)) guard.add_directory(request.root / name, source);
  }
  guard.add_files({{sources_file(request.root / clean)}});

  const SourceClips clips = choose_sources(request, cache);
  fs::remove_all(staging_directory);
  OutputGuard staging_guard("mix", {}, /*force=*/false);
  for (const std::string& name : {clean, other}) staging_guard.add_directory(staging_directory / name, source);
  write_pairs(request, clips.speech, clips.noise, staging_directory / clean, staging_directory / other);

  guard.remove_previous_outputs();
  std::vector<SourceEntry> sources = list_sources(clips);
  add_sources_of_other_pairs(request.root / clean, staging_directory / clean, sources);
  write_sources(request.root / clean, sources);
  return clips;
}

}  // namespace

void mix_split(const MixRequest& request) {
  check_request(request);
  // The lock covers both splits, since each avoids the sources of the other.
  const OutputLock lock(request.root);
  const auto [clean, other] = folders_of(request.split);
  const fs::path staging_directory = request.root / (".unfinished-" + clean);
  AudioCache cache(default_cache_folder(), {"waveform", request.sample_rate}, CacheUse::fill);
  const SourceClips clips = stage_split(request, staging_directory, cache);
  const Index pair_count = std::ssize(find_audio_files(staging_directory / clean));
  for (const std::string& name : {clean, other}) move_directory(staging_directory / name, request.root / name);
  fs::remove(staging_directory);
  log_info(fmt::format("wrote {} to {} and {}, from {} and {}, which training will leave out",
                       counted(pair_count, "pair"), (request.root / clean).string(), (request.root / other).string(),
                       counted(std::ssize(clips.speech), "speech file"),
                       counted(std::ssize(clips.noise), "noise file")));
}

}  // namespace sonant::deepxi
