#include "tacotron2/voice.h"

#include <algorithm>

#include "core/launch.h"
#include "core/memory_pool.h"
#include "data/length_groups.h"
#include "ops/elementwise.h"
#include "ops/fixed_weights.h"
#include "ops/losses.h"
#include "tacotron2/decoding_kernels.h"
#include "tacotron2/guided_attention.h"

namespace sonant::tacotron2 {
namespace {

// Enough to keep the device's arithmetic busy, rather than its memory.
GroupLimits inference_batch(Device device) { return {.items = device.is_cuda() ? 64 : 16}; }

}  // namespace

Voice::Voice(Parameters& parameters, const Settings& settings, const Dimensions& dimensions)
    : settings_(settings),
      network_(Scope(parameters), settings.network, dimensions),
      mean_(Scope(parameters).buffer("mel.mean", {dimensions.bands}, 0)),
      deviation_(Scope(parameters).buffer("mel.deviation", {dimensions.bands}, 1)) {}

void Voice::read_statistics() { statistics_ = {mean_.values(), deviation_.values()}; }

void Voice::set_statistics(const ColumnStatistics& statistics) {
  mean_.upload<float>(statistics.mean);
  deviation_.upload<float>(statistics.deviation);
  statistics_ = statistics;
}

Batch Voice::collate(std::span<const Item* const> items, Padding padding) const {
  return tacotron2::collate(items, padding, settings_.network.reduction, statistics_);
}

std::vector<LossTerm> Voice::loss_terms() const {
  return {{"decoder_loss"}, {"postnet_loss"}, {"stop_loss"}, {"guided_loss", settings_.loss.guided_weight}};
}

Prediction Voice::predict(const TeacherTensors& batch, const Mode& mode) const {
  return network_.teacher_forced(batch.text, mask_padding(batch.previous), batch.mel.lengths, mode);
}

std::vector<Tensor> Voice::loss_sums(const TeacherTensors& batch, const Prediction& prediction) const {
  const LossSettings& loss = settings_.loss;
  const auto mel_error = loss.mel == MelLoss::l1 ? absolute_error : squared_error;
  return {mel_error(prediction.before_postnet, batch.mel.values), mel_error(prediction.mel, batch.mel.values),
          binary_cross_entropy(prediction.decoded.stop_logits, batch.stop, static_cast<float>(loss.stop_weight)),
          guided_attention_loss(batch.previous.with(prediction.decoded.alignment), batch.text.symbols.lengths,
                                static_cast<float>(loss.guided_width))};
}

double Voice::follow(std::span<const Item> items, const std::function<void(Index, Speech)>& use) const {
  const Index reduction = settings_.network.reduction, bands = settings_.mel.n_mels;
  const Mode mode{false, Draws::shared(Random(0), device())};
  const std::vector<LossTerm> terms = loss_terms();
  std::vector<double> sums(terms.size()), counts(terms.size());
  std::vector<Index> lengths;
  for (const Item& item : items) lengths.push_back(item.frames);

  for (const std::vector<Index>& group : group_by_length(lengths, inference_batch(device()))) {
    std::vector<const Item*> members;
    for (const Index place : group) members.push_back(&items[place]);
    const Padding padding = Padding::of(members, reduction);
    Batch batch = collate(members, padding);
    for (Tensor& tensor : batch.tensors) tensor = tensor.to(device());
    const TeacherTensors tensors(batch.tensors);
    const Prediction prediction = predict(tensors, mode);
    const std::vector<Tensor> batch_sums = loss_sums(tensors, prediction);
    for (std::size_t term = 0; term < terms.size(); ++term) {
      sums[term] += batch_sums[term].values()[0];
      counts[term] += batch.counts[term];
    }
    const Tensor mel = prediction.mel.values.to(cpu), alignment = prediction.decoded.alignment.to(cpu);
    for (Index row = 0; row < std::ssize(group); ++row) {
      const Index frames = members[row]->frames, steps = divide_up(frames, reduction),
                  tokens = std::ssize(members[row]->utterance.tokens);
      Speech speech{mel.slice(row, row + 1).part(0, {frames, bands}).values(),
                    take_channels(alignment.slice(row, row + 1), 0, tokens).part(0, {steps, tokens}).values(), frames,
                    steps, tokens};
      statistics_.restore(speech.mel);
      use(group[row], std::move(speech));
    }
  }
  double loss = 0;
  for (std::size_t term = 0; term < terms.size(); ++term) loss += terms[term].weight * sums[term] / counts[term];
  return loss;
}

Index Voice::frame_limit(Index tokens) const {
  return divide_up((4 + tokens) * settings_.mel.sample_rate, 4 * settings_.mel.hop);
}

void Voice::speak(std::span<const Sentence> sentences, Index seed,
                  const std::function<void(Index, Speech)>& use) const {
  const FixedWeights fixed;
  const Mode mode{false, Draws::shared(Random(seed), device())};
  std::vector<Index> lengths;
  for (const Sentence& sentence : sentences) lengths.push_back(std::ssize(sentence.tokens));
  for (const std::vector<Index>& group : group_by_length(lengths, inference_batch(device()))) {
    std::vector<Sentence> members;
    for (const Index place : group) members.push_back(sentences[place]);
    std::vector<Speech> speeches = decode(members, mode);
    for (std::size_t row = 0; row < group.size(); ++row) {
      refine(speeches[row], mode);
      use(group[row], std::move(speeches[row]));
    }
  }
}

// The longest sentence comes first. The mels are the decoder's, still standardised.
std::vector<Speech> Voice::decode(std::span<const Sentence> sentences, const Mode& mode) const {
  const Index size = std::ssize(sentences), tokens = std::ssize(sentences[0].tokens);
  const Index reduction = settings_.network.reduction, bands = settings_.mel.n_mels;
  const Text text = collate_text(sentences, tokens);
  const Decoder::Prepared prepared = network_.decoder.prepare(network_.encoder(
      {{text.symbols.values.to(device()), text.symbols.lengths.to(device())}, text.speakers.to(device())}, mode));

  // Each step leaves its frames, its stop logit and its weights here. Reading them makes a card wait, so it does so
  // rarely.
  const Index frame_values = reduction * bands, steps_per_read = device().is_cpu() ? 1 : 16;
  const Tensor trace = Tensor::empty({steps_per_read, size, frame_values + 1 + tokens}, device());
  std::vector<Speech> speeches;
  for (const Sentence& sentence : sentences)
    speeches.push_back({.tokens = std::ssize(sentence.tokens), .stopped = false});
  const auto is_done = [&](const Speech& speech) {
    return speech.stopped || speech.frames >= frame_limit(speech.tokens);
  };

  const Sequence previous = whole_sequence(Tensor::zeros({size, 1, bands}, device()));
  DecoderState state{.steps_done = Tensor::zeros({1}, device(), ElementType::index)};
  Backend::Work take_steps = [&] {
    for (Index step = 0; step < steps_per_read; ++step) {
      const Decoded decoded =
          network_.decoder(previous, prepared, mode, {settings_.window / 2, settings_.window}, &state);
      launch(device(), size, trace.columns(),
             EndStep{decoded.frames.values.data(), decoded.stop_logits.values.data(), decoded.alignment.data(),
                     frame_values, bands, tokens, trace.slice(step, step + 1).data(), previous.values.data(),
                     state.steps_done.data<Index>()});
    }
  };
  for (Index reads = 0; !std::ranges::all_of(speeches, is_done); ++reads) {
    // The first steps make the state and prepare the weights. The others are all alike, so a card replays them.
    if (reads == 1 && !device().is_cpu()) {
      const ScratchScope scratch;
      take_steps = backend(device()).capture(take_steps).replay;
    }
    take_steps();
    const std::vector<float> values = trace.values();
    for (Index row = 0; row < trace.rows(); ++row) {
      Speech& speech = speeches[row % size];
      if (is_done(speech)) continue;
      const float *frames = values.data() + row * trace.columns(), *stop_logit = frames + frame_values;
      speech.mel.insert(speech.mel.end(), frames, stop_logit);
      speech.weights.insert(speech.weights.end(), stop_logit + 1, stop_logit + 1 + speech.tokens);
      speech.stopped = *stop_logit > 0;
      speech.frames = ++speech.steps * reduction;
    }
  }
  return speeches;
}

void Voice::refine(Speech& speech, const Mode& mode) const {
  const Tensor decoded = Tensor::from(speech.mel, {1, speech.frames, settings_.mel.n_mels}, device());
  speech.mel = network_.postnet(whole_sequence(decoded), mode).values.values();
  statistics_.restore(speech.mel);
}

}  // namespace sonant::tacotron2
