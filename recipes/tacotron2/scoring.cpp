#include "tacotron2/scoring.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "audio/griffin_lim.h"
#include "audio/mel_plot.h"
#include "core/log.h"
#include "io/plot.h"
#include "metrics/mel_distance.h"
#include "train/item_selection.h"

namespace sonant::tacotron2 {
namespace {

constexpr std::size_t shown_items = 2, spoken_items = 32;

struct ItemScores {
  double focus = 0;  // teacher-forced
  bool was_spoken = false, stopped = false, is_well_timed = false;
  double tokens = 0, skipped = 0, repeated = 0, mel_distance = 0, mismatched_distance = 0;
};

struct Results {
  double loss = 0;
  std::vector<ItemScores> scores;
  std::vector<Speech> followed, spoken;  // of the shown items
};

// Returns a recording that does not say the text of items[index]: the next item's, or, if there is no other item, its
// own with the two halves swapped.
std::vector<float> make_mismatched_mel(std::span<const Item> items, std::size_t index) {
  const Item& item = items[(index + 1) % items.size()];
  std::vector<float> mel(item.mel.begin(), item.mel.end());
  if (items.size() == 1) std::ranges::rotate(mel, mel.begin() + item.frames / 2 * (std::ssize(mel) / item.frames));
  return mel;
}

Results run(const Voice& voice, std::span<const Item> items, std::size_t spoken_count) {
  const Settings& settings = voice.settings();
  const std::size_t shown = std::min(shown_items, items.size());
  Results results{0, std::vector<ItemScores>(items.size()), std::vector<Speech>(shown), std::vector<Speech>(shown)};
  results.loss = voice.follow(items, [&](std::size_t place, Speech speech) {
    results.scores[place].focus = speech.alignment(settings.network.reduction).focus();
    if (place < shown) results.followed[place] = std::move(speech);
  });
  if (!std::isfinite(results.loss)) return results;

  std::vector<Sentence> sentences;
  for (const Item& item : items.first(std::min(spoken_count, items.size())))
    sentences.push_back({item.utterance.tokens, item.speaker});
  Index done = 0;
  voice.speak(sentences, 0, [&](std::size_t place, Speech speech) {
    const Alignment alignment = speech.alignment(settings.network.reduction);
    const double stretch = static_cast<double>(speech.frames) / static_cast<double>(items[place].frames);
    const auto compute_distance = [&](std::span<const float> mel) {
      return compute_mel_distance(speech.mel, mel, settings.mel.n_mels, settings.mel.to_natural_log());
    };
    results.scores[place] = {results.scores[place].focus,
                             true,
                             speech.stopped,
                             speech.stopped && stretch >= 0.7 && stretch <= 1.4,
                             static_cast<double>(speech.tokens),
                             static_cast<double>(alignment.skipped_tokens()),
                             static_cast<double>(alignment.repeated_tokens()),
                             compute_distance(items[place].mel),
                             compute_distance(make_mismatched_mel(items.first(sentences.size()), place))};
    if (place < shown) results.spoken[place] = std::move(speech);
    show_status(fmt::format("speaking {} of {}", ++done, sentences.size()));
  });
  show_status("");
  return results;
}

Metrics means_of(const std::vector<ItemScores>& scores) {
  const auto sum = [&](auto ItemScores::* field) {
    double total = 0;
    for (const ItemScores& item : scores) total += item.*field;
    return total;
  };
  const double spoken = sum(&ItemScores::was_spoken), tokens = sum(&ItemScores::tokens);
  const double focus = sum(&ItemScores::focus) / static_cast<double>(scores.size());
  return {{"voice_error",
           compute_voice_error(sum(&ItemScores::mel_distance), sum(&ItemScores::mismatched_distance), focus)},
          {"focus", focus},
          {"mel_distance", sum(&ItemScores::mel_distance) / spoken},
          {"stopped", sum(&ItemScores::stopped) / spoken},
          {"well_timed", sum(&ItemScores::is_well_timed) / spoken},
          {"skipped", sum(&ItemScores::skipped) / tokens},
          {"repeated", sum(&ItemScores::repeated) / tokens}};
}

HeatMap alignment_map(const std::string& title, const Speech& speech) {
  return {title,
          "decoder step",
          "token",
          speech.weights,
          speech.tokens,
          static_cast<double>(speech.steps),
          static_cast<double>(speech.tokens)};
}

}  // namespace

Validation validate(const Voice& voice, const std::vector<Item>& split) {
  const std::vector<Item> items = move_spread_to_front(split, spoken_items);
  const Results results = run(voice, items, spoken_items);
  Validation validation{means_of(results.scores)};
  validation.metrics.emplace(validation.metrics.begin(), "loss", results.loss);
  if (!std::isfinite(results.loss)) return validation;

  const MelDefinition& definition = voice.settings().mel;
  const GriffinLim griffin_lim(definition, voice.device());
  for (std::size_t place = 0; place < results.spoken.size(); ++place) {
    const std::string& id = items[place].utterance.id;
    const Speech &followed = results.followed[place], &spoken = results.spoken[place];
    validation.pictures.emplace_back(id + "-alignment", plot_heat_maps({alignment_map("teacher-forced", followed),
                                                                        alignment_map("free-running", spoken)}));
    validation.pictures.emplace_back(id + "-mel", plot_mels(definition, {{"recorded", items[place].mel},
                                                                         {"teacher-forced", followed.mel},
                                                                         {"free-running", spoken.mel}}));
    validation.sounds.emplace_back(id, MonoAudio{griffin_lim.waveform_of(spoken.mel), definition.sample_rate});
  }
  return validation;
}

Evaluation evaluate(const Voice& voice, const std::vector<Item>& items, const std::string& split) {
  const Results results = run(voice, items, items.size());
  if (!std::isfinite(results.loss)) throw Error("the model's output is not finite; evaluate an earlier checkpoint");
  Evaluation evaluation{{split, std::ssize(items), means_of(results.scores)}, {{"speaker", {}}}};
  evaluation.overall.metrics.emplace_back("loss", results.loss);
  std::map<std::string, std::vector<ItemScores>> by_speaker;
  for (std::size_t place = 0; place < items.size(); ++place)
    by_speaker[items[place].utterance.speaker].push_back(results.scores[place]);
  for (const auto& [speaker, scores] : by_speaker) {
    if (by_speaker.size() > 1)
      evaluation.breakdowns[0].second.push_back({speaker, std::ssize(scores), means_of(scores)});
  }
  return evaluation;
}

}  // namespace sonant::tacotron2
