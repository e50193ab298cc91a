#include "deepxi/corpus.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <set>

#include "core/wording.h"
#include "data/sampler.h"
#include "deepxi/names.h"
#include "deepxi/noise_check.h"
#include "deepxi/segments.h"
#include "deepxi/sources.h"
#include "deepxi/speakers.h"

namespace sonant::deepxi {
namespace {

// A longer held-out file is scored in segments, each with its own noise and SNR.
constexpr Index max_held_out_seconds = 10;

std::vector<Clip> usable_clips(Folder folder, Findings& findings) {
  if (std::erase_if(folder.clips, [](const Clip& clip) { return !clip.is_usable; }) > 0 && folder.clips.empty()) {
    findings.fatal({.file = folder.label + "/",
                    .problem = "no file of the folder can be used",
                    .fix = "mend the files above, or add others"});
  }
  return std::move(folder.clips);
}

void expect_pairs(const std::vector<Pair>& pairs, const Folder& first, const Folder& second, Findings& findings) {
  if (!pairs.empty() || first.clips.empty() || second.clips.empty()) return;
  findings.fatal({.file = second.label + "/",
                  .problem = "the split is empty: no pair can be used",
                  .fix = "mend its files, or remove both of its folders"});
}

std::vector<Clip> side_of(const std::vector<Pair>& pairs, Clip Pair::* side) {
  std::vector<Clip> clips;
  clips.reserve(pairs.size());
  for (const Pair& pair : pairs) clips.push_back(pair.*side);
  return clips;
}

std::string amount_of(const std::vector<Clip>& clips, const char* noun, Index sample_rate) {
  Index samples = 0;
  for (const Clip& clip : clips) samples += clip.recording.samples;
  return fmt::format("{} ({})", counted(std::ssize(clips), noun),
                     duration_text(static_cast<double>(samples) / static_cast<double>(sample_rate)));
}

void warn_of_leaks(const std::vector<std::vector<Clip>>& training, const std::vector<std::vector<Clip>>& scored,
                   Findings& findings) {
  LeakCheck leaks;
  for (const std::vector<Clip>& clips : training) {
    for (const Clip& clip : clips) leaks.add_training(clip.recording.content, clip.file);
  }
  for (const std::vector<Clip>& clips : scored) {
    for (const Clip& clip : clips) leaks.check(clip.recording.content, {.file = clip.file}, findings);
  }
}

void expect_sound(const std::vector<Pair>& pairs, const Folder& speech, Findings& findings) {
  const auto has_sound = [](const Pair& pair) { return pair.clean.recording.peak >= silence_peak; };
  if (pairs.empty() || std::ranges::any_of(pairs, has_sound)) return;
  findings.fatal({.file = speech.label + "/",
                  .problem = "every reference of the split is silent, so nothing can be scored",
                  .fix = "replace them, or remove both of its folders"});
}

}  // namespace

Corpus::Corpus(const Settings& settings, const DataSettings& data, CacheUse use)
    : settings_(settings), data_(data), layout_(settings, data.root), use_(use) {}

Folder Corpus::read(const Place& place, const AudioLimits& limits, Findings& findings) {
  if (place.path.empty()) {
    throw UsageError(fmt::format("{} is not set; name that folder, or give data.root=FOLDER for a corpus that has {}/",
                                 place.key, place.label));
  }
  if (!cache_)
    cache_.emplace(data_.cache_folder(), FeatureDefinition{"waveform", settings_.sample_rate}, use_,
                   data_.legacy_audio);
  return read_folder(place.path, place.label, place.key, *cache_, limits, findings);
}

void Corpus::read_training_folders(Findings& findings) {
  if (settings_.remix && !layout_.is_paired) {
    throw UsageError(
        "data.remix is true, but the corpus has no noisy twins of its training speech; name their folder with "
        "data.noisy, or set data.remix=false, since a folder of noise is mixed anew anyway");
  }
  const AudioLimits limits{settings_.sample_rate, settings_.min_seconds};
  Folder speech = read(layout_.speech, limits, findings);
  if (!layout_.is_paired) {
    speech_ = usable_clips(std::move(speech), findings);
    noise_ = usable_clips(read(layout_.noise, limits, findings), findings);
    check_noise_excludes_speech(layout_, speech_, noise_, findings);
    return;
  }
  const Folder noisy = read(layout_.noisy, limits, findings);
  const std::vector<Pair> pairs = pair_with_noisy(speech, noisy, findings);
  expect_pairs(pairs, speech, noisy, findings);
  for (const Pair& pair : pairs) speech_.emplace_back(pair.clean).mixture = std::make_shared<Clip>(pair.other);
}

void Corpus::leave_out_sources(Findings& findings) {
  std::set<Hash> sources = read_sources(layout_.valid_speech.path, findings);
  sources.merge(read_sources(layout_.test_speech.path, findings));
  for (const auto& [clips, place] : {std::pair{&speech_, &layout_.speech}, {&noise_, &layout_.noise}}) {
    const auto count =
        std::erase_if(*clips, [&](const Clip& clip) { return sources.contains(clip.recording.content); });
    sources_left_out_ += static_cast<Index>(count);
    if (count == 0 || !clips->empty()) continue;
    findings.fatal({.file = place->label + "/",
                    .problem = "nothing is left to train on: `sonant mix` used every file for validation or testing",
                    .fix = "add other files, or make those splits again with a smaller --share"});
  }
}

void Corpus::hold_out(Findings& findings) {
  const Index speakers = settings_.valid_speakers;
  held_out_ = speakers > 0 ? take_speakers(speech_, speakers, data_.split_seed)
                           : take_held_out(speech_, &Clip::name, data_.split_seed, data_.valid_share);
  if (!held_out_.empty()) return;
  if (speakers > 0) {
    return findings.fatal({.file = layout_.speech.label + "/",
                           .problem = "there are too few speakers to hold some out",
                           .found = counted(std::ssize(speakers_of(speech_)), "speaker"),
                           .expected = fmt::format("more than {}, in names such as p226_001", speakers),
                           .fix = "add speakers, or lower data.valid_speakers"});
  }
  findings.fatal({.file = layout_.speech.label + "/",
                  .problem = "the validation split is empty: one file cannot be both trained on and held out",
                  .fix = "add speech files, or give data.valid_speech and data.valid_noise"});
}

// A validation split that consists only of trained recordings is kept, with its warnings, since a run needs one.
void Corpus::leave_out_trained_items(const std::vector<Hash>& training_hashes) {
  const std::set<Hash> trained(training_hashes.begin(), training_hashes.end());
  const auto is_trained = [&](const Clip& clip) { return trained.contains(clip.recording.content); };
  if (std::ranges::all_of(held_out_, is_trained) && std::ranges::all_of(valid_, is_trained, &Pair::clean)) return;
  trained_left_out_ =
      static_cast<Index>(std::erase_if(held_out_, is_trained) +
                         std::erase_if(valid_, [&](const Pair& pair) { return is_trained(pair.clean); }));
}

void Corpus::read_training(bool holds_out, Findings& findings) {
  read_training_folders(findings);
  leave_out_sources(findings);
  if (holds_out && !speech_.empty()) hold_out(findings);
  mixer_.emplace(speech_, layout_.is_paired ? speech_ : noise_, settings_, responses_);
}

bool Corpus::read_validation(Findings& findings) {
  const Place &speech = layout_.valid_speech, &noise = layout_.valid_noise;
  if (!speech.is_expected && !noise.is_expected) return false;
  const AudioLimits limits{settings_.sample_rate, settings_.min_seconds};
  const Folder speech_folder = read(speech, limits, findings), noise_folder = read(noise, limits, findings);
  valid_ = pair_with_noise(speech_folder, noise_folder, findings);
  unusable_count_ = std::ssize(speech_folder.clips) - std::ssize(valid_);
  expect_pairs(valid_, speech_folder, noise_folder, findings);
  return true;
}

bool Corpus::read_test(Findings& findings) {
  const Place &speech = layout_.test_speech, &noisy = layout_.test_noisy;
  if (!speech.is_expected && !noisy.is_expected) return false;
  const AudioLimits limits{.sample_rate = settings_.sample_rate, .allow_silence = true};  // scoring counts those
  const Folder speech_folder = read(speech, limits, findings), noisy_folder = read(noisy, limits, findings);
  test_ = pair_with_noisy(speech_folder, noisy_folder, findings);
  unusable_count_ = std::ssize(noisy_folder.clips) - std::ssize(test_);
  expect_pairs(test_, speech_folder, noisy_folder, findings);
  expect_sound(test_, speech_folder, findings);
  return true;
}

std::string Corpus::describe() const {
  const auto amount = [&](const std::vector<Clip>& clips, const char* noun) {
    return amount_of(clips, noun, settings_.sample_rate);
  };
  const char* item = layout_.is_paired ? "pair" : "speech file";
  std::string train = amount(speech_, item), valid = amount(side_of(valid_, &Pair::clean), "pair");
  if (!layout_.is_paired) train += ", " + amount(noise_, "noise file");
  if (layout_.is_paired && settings_.remix) train += ", remixed";
  if (!responses_.empty()) train += ", " + counted(std::ssize(responses_), "impulse response");
  if (sources_left_out_ > 0)
    train += fmt::format("; left out: {} that `sonant mix` used", counted(sources_left_out_, "file"));
  if (!held_out_.empty()) valid = amount(held_out_, item) + ", held out of training";
  if (!held_out_.empty() && settings_.valid_speakers > 0)
    valid += fmt::format(": {}", fmt::join(speakers_of(held_out_), ", "));
  if (trained_left_out_ > 0) valid += fmt::format("; left out: {} whose speech is also trained on", trained_left_out_);
  return fmt::format("train  {}\nvalid  {}\ntest   {}", train, valid,
                     test_.empty() ? "none" : amount(side_of(test_, &Pair::other), "pair"));
}

CorpusSummary Corpus::read_all(Findings& findings) {
  data_.expect_root();
  if (layout_.responses.is_expected)
    responses_ = usable_clips(read(layout_.responses, {settings_.sample_rate}, findings), findings);
  read_training(!read_validation(findings), findings);
  read_test(findings);
  const std::vector<Clip> valid_speech = side_of(valid_, &Pair::clean), valid_noise = side_of(valid_, &Pair::other);
  warn_of_leaks({speech_, noise_}, {held_out_, valid_speech, valid_noise, side_of(test_, &Pair::clean)}, findings);

  CorpusSummary summary{.lengths = mixer_->lengths()};
  const auto identify = [&](const std::string& role, const std::vector<Clip>& clips) {
    // Adding keeps both of two training files that differ only in their extension.
    for (const Clip& clip : clips) {
      summary.identity[role + " " + clip.name] += clip.recording.content;
      if (clip.mixture) summary.identity["noisy " + role + " " + clip.mixture->name] += clip.mixture->recording.content;
    }
  };
  for (const Clip& clip : speech_) summary.training_hashes.push_back(clip.recording.content);
  identify("speech", speech_);
  identify("noise", noise_);
  identify("impulse response", responses_);
  identify("held-out speech", held_out_);
  identify("validation speech", valid_speech);
  identify("validation noise", valid_noise);
  leave_out_trained_items(summary.training_hashes);
  summary.description = describe();
  return summary;
}

Split Corpus::read_split(std::optional<Split> wanted, Findings& findings) {
  if (wanted != Split::valid && read_test(findings)) return Split::test;
  if (wanted != Split::test && read_validation(findings)) return Split::valid;
  data_.expect_root();
  if (wanted != Split::test && layout_.speech.is_expected) {
    read_training(true, findings);
    return Split::valid;
  }
  if (wanted == Split::valid) {
    throw UsageError(
        "there is no validation split; give data.root with val_clean_speech/ and val_noise/, or data.valid_speech and "
        "data.valid_noise");
  }
  throw UsageError(
      "there is no test split; give data.root with test_clean_speech/ and test_noisy_speech/, or data.test_speech and "
      "data.test_noisy");
}

void Corpus::filter_scored_items(const ScoredItemFilter& should_keep) {
  for (const auto& [pairs, place] : {std::pair{&test_, &layout_.test_speech}, {&valid_, &layout_.valid_speech}}) {
    if (pairs->empty()) continue;
    // `mix` resamples, scales and rounds the speech, so a pair is also identified by the hash of its source.
    Findings ignored;
    const std::map<std::string, Hash> sources = read_sources_by_prefix(place->path, ignored);
    std::erase_if(*pairs, [&](const Pair& pair) {
      const auto source = find_reference(sources, pair.clean.name);
      return !should_keep({pair.other.name, pair.clean.recording.content,
                           source == sources.end() ? std::nullopt : std::optional(source->second)});
    });
  }
  std::erase_if(held_out_, [&](const Clip& clip) { return !should_keep({clip.name, clip.recording.content}); });
}

CorpusSummary Corpus::invent(Index items, Index frames) {
  Random random(data_.split_seed);
  invented_.resize(frames * settings_.hop - (settings_.window - settings_.hop));
  for (float& sample : invented_) sample = static_cast<float>(random.uniform(-0.5, 0.5));
  const auto clip_of = [&](Index samples) {
    return Clip{
        "invented", "invented", {.samples = samples, .peak = 0.5, .features = std::span(invented_).first(samples)}};
  };
  const Index samples = std::ssize(invented_);
  if (layout_.responses.is_expected) responses_ = {clip_of(samples / 4)};
  mixer_.emplace(std::vector(items, clip_of(samples)), std::vector{clip_of(samples / 2)}, settings_, responses_);
  return {.lengths = mixer_->lengths()};
}

void Corpus::add_held_out_examples(const Clip& clip, std::vector<Example>& examples) const {
  if (clip.mixture) {
    const std::string& name = clip.mixture->name;
    examples.push_back(
        {{clip.samples(), noise_of(clip, 0), as_recorded, name}, {}, snr_in(name), noise_in(name, clip.name)});
    return;
  }
  const Random random = Random(data_.split_seed).fork("validation").fork(clip.name);
  if (settings_.crop_held_out) {
    examples.emplace_back(mixer_->draw(clip, random)).ingredients.id = clip.name;
    return;
  }
  const std::vector<SampleRange> segments =
      split_into_segments(clip.samples(), max_held_out_seconds * settings_.sample_rate);
  for (const auto& [index, segment] : std::views::enumerate(segments)) {
    Example& example =
        examples.emplace_back(mixer_->sample_noise(clip, segment.slice(clip.samples()), random.fork(index)));
    example.ingredients.id = segments.size() == 1 ? clip.name : fmt::format("{}-part{}", clip.name, index + 1);
  }
}

std::vector<Example> Corpus::examples(Split split) const {
  std::vector<Example> result;
  for (const Pair& pair : split == Split::test ? test_ : valid_) {
    const Ingredients ingredients{.speech = pair.clean.samples(), .snr = pair.snr.value_or(0), .id = pair.other.name};
    Example& example = result.emplace_back(Example{ingredients, {}, pair.snr, pair.noise_name});
    (split == Split::test ? example.noisy : example.ingredients.noise.samples) = pair.other.samples();
  }
  if (split == Split::test) return result;
  for (const Clip& clip : held_out_) add_held_out_examples(clip, result);
  return result;
}

}  // namespace sonant::deepxi
