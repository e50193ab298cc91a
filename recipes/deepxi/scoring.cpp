#include "deepxi/scoring.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/log.h"
#include "core/threads.h"
#include "deepxi/enhancer.h"
#include "deepxi/mixture.h"
#include "deepxi/report.h"
#include "deepxi/segments.h"

namespace sonant::deepxi {
namespace {

constexpr Index shown_items = 2;
// These bound the memory of scoring, whatever the lengths of the items.
constexpr Index max_loss_frames = 2048, max_group_samples = 1 << 24;

struct Outcome {
  std::vector<float> noisy;
  std::vector<std::vector<float>> enhanced;  // by each gain
  double loss = 0, loss_count = 0;
};

Batch collate_on_device(const Model& model, const Ingredients& ingredients) {
  Batch batch = collate({ingredients}, std::ssize(ingredients.speech), model.settings());
  for (Tensor& tensor : batch.tensors) tensor = tensor.to(model.device());
  return batch;
}

// The network sees a long item in segments, since its activations take far more memory than the waveform.
void add_loss(const Model& model, std::span<const float> clean, Outcome& outcome) {
  for (const SampleRange& segment : split_into_segments(clean, max_loss_frames * model.settings().hop)) {
    const Stretch noise{.samples = segment.slice(outcome.noisy), .less = segment.slice(clean)};
    const Batch batch = collate_on_device(model, {segment.slice(clean), noise, as_recorded});
    outcome.loss += model.loss(MixtureTensors(batch.tensors)).values()[0];
    outcome.loss_count += batch.counts[0];
  }
}

Outcome run_example(const Model& model, const std::vector<Gain>& gains, const Example& example, bool with_loss) {
  Outcome outcome{{example.noisy.begin(), example.noisy.end()}};
  if (example.noisy.empty())
    outcome.noisy =
        mixture_of(MixtureTensors(collate_on_device(model, example.ingredients).tensors)).noisy.values.values();
  if (with_loss) add_loss(model, example.ingredients.speech, outcome);
  for (const Gain& gain : gains)
    outcome.enhanced.push_back(enhance(model, outcome.noisy, model.settings().sample_rate, gain));
  return outcome;
}

// How many of the first `examples` are processed together. It is at least one.
Index count_group(std::span<const Example> examples) {
  const Index max_count = std::min<Index>(16 * thread_count(), std::ssize(examples));
  Index count = 0;
  for (Index samples = 0; count < max_count && samples < max_group_samples; ++count)
    samples += std::ssize(examples[count].ingredients.speech);
  return count;
}

// Works through the examples a few at a time, so that memory stays bounded and a card's results are scored in parallel.
template <class Use>
void for_each_outcome(const Model& model, const std::vector<Gain>& gains, const std::vector<Example>& examples,
                      bool with_loss, const Use& use) {
  for (Index first = 0; first < std::ssize(examples);) {
    show_status(fmt::format("scoring {} of {}", first + 1, examples.size()));
    std::vector<Outcome> outcomes(count_group(std::span(examples).subspan(first)));
    parallel_items(model.device(), std::ssize(outcomes),
                   [&](Index i) { outcomes[i] = run_example(model, gains, examples[first + i], with_loss); });
    parallel_items(std::ssize(outcomes), [&](Index i) { use(first + i, outcomes[i]); });
    first += std::ssize(outcomes);
  }
  show_status("");
}

void add_samples(Validation& validation, const Settings& settings, const Example& example, Outcome outcome) {
  const std::size_t samples = std::min<std::size_t>(outcome.noisy.size(), shown_seconds * settings.sample_rate);
  outcome.noisy.resize(samples);
  outcome.enhanced[0].resize(samples);
  std::string name = example.ingredients.id;
  std::ranges::replace(name, '/', '-');
  validation.pictures.emplace_back(name,
                                   draw_spectrograms(settings, {{"noisy", outcome.noisy},
                                                                {"enhanced", outcome.enhanced[0]},
                                                                {"clean", example.ingredients.speech.first(samples)}}));
  validation.sounds.emplace_back(name + "-noisy", MonoAudio{std::move(outcome.noisy), settings.sample_rate});
  validation.sounds.emplace_back(name + "-enhanced", MonoAudio{std::move(outcome.enhanced[0]), settings.sample_rate});
}

// A silent reference has no score, and a held-out crop can be all silence.
double mean_of_scored(std::vector<double>& si_sdrs) {
  std::erase_if(si_sdrs, [](double score) { return std::isnan(score); });
  return std::accumulate(si_sdrs.begin(), si_sdrs.end(), 0.0) / static_cast<double>(si_sdrs.size());
}

}  // namespace

void try_validation(const Model& model, const std::vector<Example>& examples) {
  const auto get_length = [](const Example& example) { return std::ssize(example.ingredients.speech); };
  const auto longest = std::ranges::max_element(examples, {}, get_length);
  if (longest != examples.end() && get_length(*longest) > max_loss_frames * model.settings().hop)
    validate(model, {*longest});
}

Validation validate(const Model& model, const std::vector<Example>& examples) {
  std::vector<ItemScores> scores(examples.size());
  std::vector<Outcome> outcomes(examples.size());
  std::vector<double> si_sdrs(examples.size()), noisy_si_sdrs(examples.size());
  for_each_outcome(model, {gain_for(model)}, examples, true, [&](Index item, Outcome& outcome) {
    const std::span<const float> clean = examples[item].ingredients.speech;
    scores[item].processed = score_speech(clean, outcome.enhanced[0], model.settings().sample_rate);
    si_sdrs[item] = si_sdr(clean, outcome.enhanced[0]);
    noisy_si_sdrs[item] = si_sdr(clean, outcome.noisy);
    outcomes[item] =
        item < shown_items ? std::move(outcome) : Outcome{.loss = outcome.loss, .loss_count = outcome.loss_count};
  });
  double loss = 0, loss_count = 0;
  for (const Outcome& outcome : outcomes) {
    loss += outcome.loss;
    loss_count += outcome.loss_count;
  }
  Validation validation{{{"loss", loss / loss_count}}};
  if (!std::isfinite(loss)) return validation;
  // SI-SDR picks the best model, so it also covers the items that are too short for STOI.
  validation.metrics.emplace_back("si_sdr", mean_of_scored(si_sdrs));
  validation.unprocessed_score = mean_of_scored(noisy_si_sdrs);
  for (const auto& metric : mean_of("", scores).metrics) {
    if (metric.first != "si_sdr") validation.metrics.push_back(metric);
  }
  for (Index item = 0; item < std::min(shown_items, std::ssize(examples)); ++item) {
    add_samples(validation, model.settings(), examples[item], std::move(outcomes[item]));
  }
  return validation;
}

Evaluation evaluate(const Model& model, const std::vector<Example>& examples, const std::string& split,
                    const EvaluationOptions& options) {
  const Index rate = model.settings().sample_rate;
  std::vector<Gain> gains;
  std::vector<GainScores> scores;
  for (const GainChoice& choice : options.gains) {
    gains.push_back(gain_for(model, choice));
    scores.push_back({gain_name(choice.rule.value_or(model.own_gain())), std::vector<ItemScores>(examples.size())});
  }
  std::vector<std::string> names(examples.size());
  std::vector<double> si_sdrs(examples.size()), noisy_si_sdrs(examples.size());
  for_each_outcome(model, gains, examples, false, [&](Index item, const Outcome& outcome) {
    const Example& example = examples[item];
    const std::span<const float> clean = example.ingredients.speech;
    const std::optional<SpeechScores> unprocessed = score_speech(clean, outcome.noisy, rate);
    si_sdrs[item] = si_sdr(clean, outcome.enhanced[0]);
    noisy_si_sdrs[item] = si_sdr(clean, outcome.noisy);
    NamedSignals signals{{"noisy", outcome.noisy}};
    for (std::size_t gain = 0; gain < gains.size(); ++gain) {
      scores[gain].items[item] = {score_speech(clean, outcome.enhanced[gain], rate), unprocessed, example.snr,
                                  example.noise_name};
      signals.emplace_back(scores[gain].gain, outcome.enhanced[gain]);
    }
    signals.emplace_back("clean", clean);
    names[item] = example.ingredients.id;
    if (!options.folder.empty()) write_item(options.folder, names[item], model.settings(), signals);
  });
  if (!options.folder.empty()) {
    write_tables(options.folder, names, scores);
    log_info(fmt::format("wrote the tables, spectrograms and audio to {}", options.folder.string()));
  }
  if (const double mean = mean_of_scored(si_sdrs); mean_of("", scores[0].items).items == 0 && !si_sdrs.empty()) {
    log_warning("no reference has the 0.4 s of speech that STOI needs, so there is SI-SDR alone");
    return {.overall = {split, std::ssize(si_sdrs), {{"si_sdr", mean}}, {{"si_sdr", mean_of_scored(noisy_si_sdrs)}}},
            .left_out = std::ssize(examples) - std::ssize(si_sdrs),
            .why_left_out = "whose reference is silent"};
  }
  Evaluation evaluation = tabulate(split, scores[0].items);
  if (scores.size() > 1) {
    std::vector<Scores>& rows = evaluation.breakdowns.insert(evaluation.breakdowns.begin(), {"gain", {}})->second;
    for (const auto& [gain, items] : scores) rows.push_back(mean_of(gain, items));
  }
  return evaluation;
}

}  // namespace sonant::deepxi
