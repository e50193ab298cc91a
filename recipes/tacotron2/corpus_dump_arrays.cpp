#include "tacotron2/corpus_dump_arrays.h"

#include <fmt/format.h>

#include "data/array_file.h"

namespace sonant::tacotron2 {
namespace {

MonoAudio read_log_mel(const fs::path& path) { return read_array(path, ArrayContent::log_mel, preprocess_again); }

FeatureDefinition raw_mels() { return {.key = "dump, raw-feats", .sample_rate = no_resampling, .read = read_log_mel}; }

FeatureDefinition normalized_mels(const ColumnStatistics& statistics) {
  const Hash hash =
      hash_bytes(bytes_of(std::span(statistics.deviation)), hash_bytes(bytes_of(std::span(statistics.mean))));
  return {.key = fmt::format("dump, norm-feats, stats {}", hash),
          .sample_rate = no_resampling,
          .read = [statistics](const fs::path& path) {
            MonoAudio mel = read_array(path, ArrayContent::standardized_mel, preprocess_again);
            // The item's checks report other bands.
            if (mel.source_channels == std::ssize(statistics.mean)) statistics.restore(mel.samples);
            return mel;
          }};
}

FeatureDefinition checked_waveforms() {
  return {"dump, wavs", no_resampling, [](std::span<const float>) { return std::vector<float>(); },
          [](const fs::path& path) { return read_array(path, ArrayContent::waveform, preprocess_again); }};
}

// Fills the recordings of the utterances for which `path_of` is not empty.
template <class PathOf>
void load_into(std::vector<Recording>& recordings, std::span<const Utterance> utterances, AudioCache& cache,
               const PathOf& path_of) {
  std::vector<fs::path> paths;
  std::vector<std::size_t> places;
  for (std::size_t place = 0; place < utterances.size(); ++place) {
    fs::path path = path_of(*utterances[place].dump);
    if (path.empty()) continue;
    paths.push_back(std::move(path));
    places.push_back(place);
  }
  for (std::size_t next = 0; Recording& recording : cache.load(paths))
    recordings[places[next++]] = std::move(recording);
}

}  // namespace

std::optional<ColumnStatistics> read_dump_statistics(const fs::path& path, Findings& findings) try {
  const MonoAudio table = read_log_mel(path);
  const Index bands = table.source_channels, rows = std::ssize(table.samples) / bands;
  if (rows != 2)
    throw AudioError(path, misshapen_array, fmt::format("[{}, {}], not [2, bands]", rows, bands), preprocess_again);
  const auto middle = table.samples.begin() + bands;
  return ColumnStatistics{{table.samples.begin(), middle}, {middle, table.samples.end()}};
} catch (const AudioError& error) {
  findings.fatal({.file = path.filename(), .problem = error.problem, .found = error.detail, .fix = error.fix});
  return std::nullopt;
}

DumpArrays::DumpArrays(const fs::path& cache_folder, const std::optional<ColumnStatistics>& statistics, CacheUse use)
    : raw_(cache_folder, raw_mels(), use),
      normalized_(cache_folder, normalized_mels(statistics.value_or(ColumnStatistics())), use),
      waveforms_(cache_folder, checked_waveforms(), use) {}

std::vector<Recording> DumpArrays::mels(std::span<const Utterance> utterances) {
  std::vector<Recording> recordings(utterances.size());
  load_into(recordings, utterances, raw_, [](const DumpFiles& files) { return files.raw_feats; });
  load_into(recordings, utterances, normalized_,
            [](const DumpFiles& files) { return files.raw_feats.empty() ? files.norm_feats : fs::path(); });
  return recordings;
}

std::vector<Recording> DumpArrays::waveforms(std::span<const Utterance> utterances) {
  std::vector<Recording> recordings(utterances.size());
  load_into(recordings, utterances, waveforms_, [](const DumpFiles& files) { return files.wave; });
  return recordings;
}

}  // namespace sonant::tacotron2
