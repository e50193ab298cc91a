#include "transducer/corpus.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/wording.h"
#include "data/audio_checks.h"
#include "data/utterance_audio.h"
#include "ops/ctc.h"
#include "text/reading.h"
#include "text/unicode.h"
#include "train/split_summary.h"

namespace sonant::transducer {
namespace {

constexpr Index most_characters_shown = 80;

// Empty after an error.
std::u32string read_text(const Utterance& utterance, const Alphabet& alphabet, Findings& findings) {
  try {
    SpokenText spoken = alphabet.read_transcript(utterance.text);
    if (!spoken.tags.empty()) {
      findings.warning(utterance.finding("a tag is taken out of the text", spoken.tags,
                                         "none is needed, unless it is spoken: then write it without brackets"));
    }
    return std::move(spoken.characters);
  } catch (const TextError& error) {
    findings.error(utterance.finding(error.problem, error.found, error.fix));
    return {};
  }
}

bool check_fit(const Item& item, const Settings& settings, Findings& findings) {
  if (std::ssize(item.spoken) <= settings.most_symbols_in(item.frames)) return true;
  Finding finding = item.utterance.finding("the text cannot fit its audio, so the transcript is wrong",
                                           fmt::format("{} in {:.2f} s", counted(std::ssize(item.spoken), "character"),
                                                       settings.mel.seconds_of(item.frames)),
                                           "listen to the recording and correct its text, or remove the row");
  finding.expected = "10 to 25 characters a second";
  findings.error(std::move(finding));
  return false;
}

void warn_of_ctc_misfits(const std::vector<Item>& items, const Settings& settings, Findings& findings) {
  for (const Item& item : items) {
    const Index frames = divide_up(item.frames, settings.network.subsampling);
    const Index needed = ctc_frames_needed(item.utterance.tokens);
    if (settings.ctc_weight == 0 || frames >= needed) continue;
    findings.warning(item.utterance.finding("the encoder has too few frames for CTC, so only the transducer learns it",
                                            fmt::format("{} of {}", counted(frames, "frame"), needed),
                                            "none is needed if they are few; otherwise lower model.subsampling"));
  }
}

}  // namespace

Hash compute_identity_hash(const Item& item) { return hash_bytes(bytes_of(std::span(item.spoken)), item.content); }

Corpus::Corpus(const Settings& settings, const DataSettings& data, Index seed, WantedSplits wanted, CacheUse use,
               Alphabet& alphabet, Findings& findings)
    : settings_(settings),
      extractor_(settings),
      cache_(data.cache_folder(), {extractor_.text(), settings.mel.sample_rate, std::cref(extractor_)}, use,
             data.legacy_audio) {
  TranscribedCorpus listed =
      read_transcribed_corpus(data.required_root(), settings.corpus, findings, {wanted, data.valid_share, seed});
  alphabet.select_rules(listed, settings.language, findings);
  splits_ = LoadedSplits<Item>::from(std::move(listed), [&](std::vector<Utterance> utterances) {
    return load(std::move(utterances), alphabet, findings);
  });
  splits_.check(data.root, findings);
  encode(alphabet, findings);
  warn_of_ctc_misfits(splits_.train, settings, findings);
}

std::vector<std::optional<Item>> Corpus::load(std::vector<Utterance> utterances, const Alphabet& alphabet,
                                              Findings& findings) {
  const AudioLimits limits{settings_.mel.sample_rate, settings_.min_seconds, settings_.max_seconds};
  std::vector<std::optional<Item>> items;
  for (const Recording& recording : load_audio(utterances, cache_)) {
    Item item{std::move(utterances[items.size()]),
              {},
              recording.feature_count / settings_.mel.n_mels,
              recording.features,
              recording.content};
    item.spoken = read_text(item.utterance, alphabet, findings);
    const bool is_usable = check_recording(recording, item.utterance.finding(), limits, findings) &&
                           !item.spoken.empty() && check_fit(item, settings_, findings);
    items.push_back(is_usable ? std::optional(std::move(item)) : std::nullopt);
  }
  return items;
}

// A scored text keeps its place in the score, whatever the model can write.
void Corpus::encode(Alphabet& alphabet, Findings& findings) {
  std::set<char32_t> characters;
  for (const Item& item : splits_.train) characters.insert(item.spoken.begin(), item.spoken.end());
  alphabet.learn(characters);
  for (std::vector<Item>* split : {&splits_.train, &splits_.valid, &splits_.test}) {
    for (Item& item : *split) {
      item.utterance.tokens = alphabet.encode(item.spoken);
      if (item.utterance.tokens.size() == item.spoken.size() || findings.has_fatal()) continue;
      const char32_t stranger = *std::ranges::find_if_not(item.spoken, [&](char32_t one) { return alphabet.has(one); });
      findings.warning(item.utterance.finding("the model cannot write a character, so it counts as an error",
                                              describe_character(stranger),
                                              "correct the text, or train on texts that have the character"));
    }
  }
}

CorpusSummary Corpus::summary(const Alphabet& alphabet) const {
  const MelDefinition& mel = settings_.mel;
  const auto samples_of = [&](const Item& item) { return item.frames * mel.hop; };
  CorpusSummary summary = summarize_splits(splits_, mel.sample_rate, samples_of, compute_identity_hash);
  for (const Item& item : splits_.train) summary.lengths.push_back(item.frames);

  std::string characters;
  const std::vector<std::string> symbols = alphabet.tables().at(symbols_table);
  for (Index id = 1; id < std::min(alphabet.size(), most_characters_shown); ++id) characters += symbols[id];
  summary.description +=
      fmt::format("\nsymbols   {}: \"{}\"{}\nlengths   in training\n{}", counted(alphabet.size() - 1, "character"),
                  characters, alphabet.size() > most_characters_shown ? " and more" : "",
                  length_histogram(splits_.train, mel.sample_rate, samples_of));
  return summary;
}

}  // namespace sonant::transducer
