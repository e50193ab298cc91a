#include "tacotron2/synthesis.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "audio/griffin_lim.h"
#include "core/log.h"
#include "core/threads.h"
#include "core/wording.h"
#include "data/output_files.h"
#include "data/output_guard.h"
#include "io/npy.h"
#include "tacotron2/recipe.h"
#include "tacotron2/synthesis_text.h"

namespace sonant::tacotron2 {
namespace {

constexpr Index sentences_at_once = 128;  // bounds the memory of a book
constexpr Index pauses_per_second = 4;
constexpr Index max_listed_speakers = 10;

Id find_speaker(const std::optional<std::string>& name, const std::vector<std::string>& speakers) {
  if (!name && speakers.size() <= 1) return 0;
  if (const auto found = std::ranges::find(speakers, name.value_or("")); name && found != speakers.end())
    return static_cast<Id>(found - speakers.begin());
  if (speakers.empty()) throw UsageError("this model has one voice, without a name; leave --speaker out");
  // A long list starts near the position of the requested name, where a mistyped name's neighbours are.
  std::vector<std::string> sorted = speakers;
  std::ranges::sort(sorted);
  const Index omitted_count = std::max<Index>(std::ssize(sorted) - max_listed_speakers, 0);
  const Index index = std::ranges::lower_bound(sorted, name.value_or("")) - sorted.begin();
  const Index first = std::clamp<Index>(index - max_listed_speakers / 2, 0, omitted_count);
  throw UsageError(
      fmt::format("{}; give --speaker with one of {}{}",
                  name ? "this model has no speaker '" + *name + "'" : "this model has several speakers",
                  fmt::join(sorted | std::views::drop(first) | std::views::take(max_listed_speakers), ", "),
                  omitted_count > 0 ? fmt::format(" and {} more", with_commas(omitted_count)) : ""));
}

}  // namespace

void synthesize(const Recipe& recipe, const SynthesisRequest& request) {
  const auto& tacotron = recipe_as<Tacotron2>(recipe, "tacotron2");
  const Voice& voice = tacotron.voice();
  const MelDefinition& definition = voice.settings().mel;
  const TextFrontend& frontend = tacotron.vocabulary().frontend;
  if (request.out.empty()) {
    prepare_sentences(request, frontend);
    return;
  }
  const fs::path mel_path =
      request.mel && request.mel->empty() ? fs::path(request.out).replace_extension(".npy") : request.mel.value_or("");
  check_output_extension(request.out, "--out", ".wav");
  if (request.mel) check_output_extension(mel_path, "--mel", ".npy");
  OutputGuard guard("synthesize", {request.file}, request.force);
  guard.add_locked_file(request.out);
  if (request.mel) {
    guard.add_locked_file(mel_path);
    guard.add_locked_file(own_definition_path(mel_path));
  }

  const MelToSound sound_of =
      request.vocoder_for ? request.vocoder_for(definition) : through_griffin_lim(definition, voice.device());
  const Id speaker = find_speaker(request.speaker, tacotron.vocabulary().speakers);
  const std::vector<EncodedSentence> encoded = prepare_sentences(request, frontend);
  std::vector<Sentence> sentences;
  for (const EncodedSentence& sentence : encoded) sentences.push_back({sentence.tokens, speaker});

  WavWriter writer(request.out, {definition.sample_rate});
  const Index pause = definition.sample_rate / (pauses_per_second * definition.hop);
  std::vector<float> whole_mel;
  Index frames = 0;
  for (Index first = 0; first < std::ssize(sentences); first += sentences_at_once) {
    show_status(fmt::format("speaking {} of {}", first + 1, sentences.size()));
    std::vector<Speech> speeches(std::min(sentences_at_once, std::ssize(sentences) - first));
    voice.speak(std::span(sentences).subspan(first, speeches.size()), request.seed,
                [&](Index place, Speech speech) { speeches[place] = std::move(speech); });
    std::vector<std::vector<float>> waveforms(speeches.size());
    parallel_items(voice.device(), std::ssize(speeches),
                   [&](Index place) { waveforms[place] = sound_of(speeches[place].mel); });

    for (Index place = 0; place < std::ssize(speeches); ++place) {
      const Speech& speech = speeches[place];
      if (!speech.stopped) {
        log_warning(
            fmt::format("the model did not stop by itself, so \"{}\" was cut at {}, the limit for its length; the "
                        "model may need more training",
                        encoded[first + place].text, duration_text(definition.seconds_of(speech.frames))));
      }
      const Index silence = first + place == 0 ? 0 : pause;
      writer.write(std::vector<float>(silence * definition.hop));
      writer.write(waveforms[place]);
      frames += silence + speech.frames;
      if (!request.mel) continue;
      whole_mel.insert(whole_mel.end(), silence * definition.n_mels, definition.silence());
      whole_mel.insert(whole_mel.end(), speech.mel.begin(), speech.mel.end());
    }
  }
  show_status("");
  writer.commit();
  log_info(fmt::format("wrote {}: {}, {}", request.out.string(), counted(std::ssize(sentences), "sentence"),
                       duration_text(definition.seconds_of(frames))));
  if (!request.mel) return;
  write_npy(mel_path, whole_mel, {frames, definition.n_mels});
  write_file(own_definition_path(mel_path), definition.to_yaml());
  log_info(fmt::format("wrote {}: {}", mel_path.string(), definition.text()));
}

}  // namespace sonant::tacotron2
