#include "hifigan/corpus.h"

#include <fmt/core.h>

#include "data/aligned_sources.h"
#include "data/array_file.h"
#include "data/utterance_audio.h"
#include "train/split_summary.h"

namespace sonant::hifigan {
namespace {

constexpr const char* align_again = "write the folder again with `sonant align`";

fs::path mel_path(const Utterance& utterance) {
  return utterance.dump ? utterance.dump->mel()
                        : utterance.audio.parent_path() / (utterance.audio.stem().string() + aligned_mel_suffix);
}

fs::path dumped_waveform_path(const Utterance& utterance) { return utterance.dump->wave; }

FeatureDefinition arrays(const std::string& key, ArrayContent content, const char* fix) {
  return {.key = key, .sample_rate = no_resampling, .read = [=](const fs::path& path) {
            return read_array(path, content, fix);
          }};
}

std::vector<Recording> load_arrays(const std::vector<Utterance>& utterances, fs::path (*path_of)(const Utterance&),
                                   AudioCache& cache) {
  std::vector<fs::path> paths(utterances.size());
  std::ranges::transform(utterances, paths.begin(), path_of);
  return cache.load(paths);
}

// What is wrong with the stored mel of a waveform, if anything.
std::optional<Finding> fault_of_mel(const Utterance& utterance, const Recording& mel, Index samples,
                                    const MelDefinition& definition) {
  const auto finding = [&](std::string problem, const std::string& found, std::string expected) {
    Finding result =
        utterance.finding(std::move(problem), fmt::format("{}: {}", mel_path(utterance).filename().string(), found),
                          utterance.dump ? "set audio.* as the dump was made, or preprocess it again" : align_again);
    result.expected = std::move(expected);
    return result;
  };
  if (!mel.problem.empty()) return finding(mel.problem, mel.detail, "");
  std::optional<Finding> misfit = misfit_of_bands(mel.source_channels, definition);
  if (!misfit) misfit = misfit_of_frames(mel.samples / definition.n_mels, samples, definition);
  if (!misfit) return std::nullopt;
  return finding(misfit->problem, misfit->found, misfit->expected);
}

// Those that `align` seems to have written.
std::set<fs::path> aligned_folders(const std::vector<Utterance>& utterances) {
  std::set<fs::path> folders;
  for (const Utterance& utterance : utterances) {
    if (std::error_code unreachable; fs::exists(mel_path(utterance), unreachable))
      folders.insert(utterance.audio.parent_path());
  }
  return folders;
}

std::optional<Finding> fault_of_definition(const fs::path& folder, const fs::path& root, const MelDefinition& wanted) {
  const fs::path path = folder_definition_path(folder), name = path.lexically_proximate(root);
  try {
    const MelDefinition stored = MelDefinition::from_file(path);
    if (stored == wanted) return std::nullopt;
    return Finding{
        .file = name,
        .problem = "the mels have another definition than the vocoder",
        .found = stored.text(),
        .expected = wanted.text(),
        .fix = "give audio.* the voice's values; to fine-tune, name a vocoder that has them with --init-from"};
  } catch (const Error& error) {
    return Finding{.file = name,
                   .problem = "the definition of the stored mels cannot be read",
                   .found = fs::exists(path) ? error.what() : "no such file",
                   .fix = align_again};
  }
}

}  // namespace

Corpus::Corpus(const Settings& settings, const DataSettings& data, Index seed, WantedSplits wanted, CacheUse use,
               Findings& findings)
    : settings_(settings), data_(data), use_(use) {
  splits_ = LoadedSplits<Clip>::from(
      read_transcribed_corpus(
          data.required_root(), settings.corpus, findings,
          {.wanted = wanted, .valid_share = data.valid_share, .seed = seed, .legacy_audio = data.legacy_audio}),
      [&](std::vector<Utterance> utterances) { return load(std::move(utterances), findings); });
  splits_.check(data.root, findings);
}

std::vector<std::optional<Clip>> Corpus::load(std::vector<Utterance> utterances, Findings& findings) {
  const MelDefinition& definition = settings_.mel;
  const bool is_dump = !utterances.empty() && utterances[0].dump;
  const std::set<fs::path> aligned = is_dump ? std::set<fs::path>() : aligned_folders(utterances);
  has_stored_mels_ = !aligned.empty();
  for (const fs::path& folder : aligned) {
    const std::optional<Finding> fault = fault_of_definition(folder, data_.root, definition);
    if (!fault) continue;
    findings.fatal(*fault);
    return {};
  }
  waveforms_.emplace(data_.cache_folder(),
                     is_dump ? arrays("waveform arrays", ArrayContent::waveform, preprocess_again)
                             : FeatureDefinition{"waveform", definition.sample_rate},
                     use_, data_.legacy_audio);
  std::vector<Recording> recordings =
      is_dump ? load_arrays(utterances, dumped_waveform_path, *waveforms_) : load_audio(utterances, *waveforms_);
  // A dump's mels only show whether the settings fit its waveforms, which carry no sample rate.
  std::vector<Recording> mels;
  if (has_stored_mels_ || is_dump) {
    const ArrayContent content = is_dump ? ArrayContent::standardized_mel : ArrayContent::log_mel;
    mels_.emplace(data_.cache_folder(), arrays("mel arrays", content, ""), is_dump ? CacheUse::read_only : use_);
    mels = load_arrays(utterances, mel_path, *mels_);
  }

  std::vector<std::optional<Clip>> clips(utterances.size());
  for (std::size_t place = 0; place < clips.size(); ++place) {
    Utterance& utterance = utterances[place];
    Recording& recording = recordings[place];
    if (is_dump) recording.source_rate = definition.sample_rate;
    if (is_dump && utterance.dump->wave.empty()) {
      findings.error(utterance.finding("the dump has no waveform for this id", "", preprocess_again));
      continue;
    }
    if (!check_recording(recording, utterance.finding(), {definition.sample_rate, settings_.min_seconds}, findings))
      continue;
    if (const auto fault =
            mels.empty() ? std::nullopt : fault_of_mel(utterance, mels[place], recording.samples, definition)) {
      findings.error(*fault);
      continue;
    }
    Clip clip{std::move(utterance), recording.samples, definition.frames_for(recording.samples), recording.features, {},
              recording.content};
    if (has_stored_mels_) {
      clip.frames = mels[place].samples / definition.n_mels;
      clip.stored_mel = mels[place].features;
      clip.content = hash_bytes(bytes_of(std::span(&mels[place].content, 1)), clip.content);
    }
    clips[place] = std::move(clip);
  }
  return clips;
}

CorpusSummary Corpus::summary() const {
  const Index rate = settings_.mel.sample_rate;
  CorpusSummary summary = summarize_splits(splits_, rate, &Clip::samples, &Clip::content);
  if (AlignedSources sources; has_stored_mels_) {
    for (const Clip& clip : splits_.train)
      summary.training_hashes.push_back(sources.find_hash(clip.utterance.audio).value_or(clip.content));
  }
  summary.description +=
      has_stored_mels_ ? "\nmels      those stored beside the recordings" : "\nmels      computed from the recordings";
  if (!splits_.train.empty())
    summary.description += "\nlengths   in training\n" + length_histogram(splits_.train, rate, &Clip::samples);
  return summary;
}

}  // namespace sonant::hifigan
