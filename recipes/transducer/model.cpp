#include "transducer/model.h"

#include <algorithm>
#include <numeric>

#include "core/threads.h"
#include "data/length_groups.h"
#include "data/sampler.h"
#include "ops/ctc.h"
#include "ops/fixed_weights.h"
#include "ops/labels.h"

namespace sonant::transducer {
namespace {

// A band above a recording's bandwidth may be constant.
constexpr float lowest_deviation = 0.1F;

Index longest_of(const auto& rows) {
  Index longest = 0;
  for (const auto& row : rows) longest = std::max(longest, std::ssize(row));
  return longest;
}

}  // namespace

Model::Model(Parameters& parameters, const Settings& settings, Index symbols)
    : settings_(settings),
      network_(Scope(parameters), settings.network, settings.mel.n_mels, symbols),
      augmenter_(settings),
      mean_(Scope(parameters).buffer("mean", {settings.mel.n_mels}, 0)),
      deviation_(Scope(parameters).buffer("deviation", {settings.mel.n_mels}, 1)) {}

void Model::set_statistics(ColumnStatistics statistics) {
  statistics.raise_deviation_to(lowest_deviation);
  mean_.upload<float>(statistics.mean);
  deviation_.upload<float>(statistics.deviation);
  statistics_ = std::move(statistics);
}

void Model::read_statistics() { statistics_ = {mean_.values(), deviation_.values()}; }

Sequence Model::standardized(std::span<const Features> utterances, Index padded_frames) const {
  const Index bands = settings_.mel.n_mels;
  const Tensor values = Tensor::zeros({std::ssize(utterances), padded_frames, bands}, cpu);
  std::vector<Index> lengths;
  for (const Features features : utterances) {
    statistics_.standardize(features, values.data() + std::ssize(lengths) * padded_frames * bands);
    lengths.push_back(frames_of(features));
  }
  return {values, make_lengths(lengths, padded_frames, cpu)};
}

// The features, the labels, and the labels after a blank, each with its lengths.
std::vector<Tensor> Model::collate(std::span<const Features> utterances, const std::vector<std::vector<Id>>& texts,
                                   Padding padding) const {
  const Sequence features = standardized(utterances, padding.frames);
  const Sequence labels = make_labels(texts, padding.labels, network_.symbols(), blank, cpu);
  std::vector<Id> history(texts.size() * (padding.labels + 1), blank);
  std::vector<Index> places;
  for (const std::vector<Id>& text : texts) {
    std::ranges::copy(text, history.begin() + std::ssize(places) * (padding.labels + 1) + 1);
    places.push_back(std::ssize(text) + 1);
  }
  return {features.values,
          features.lengths,
          labels.values,
          labels.lengths,
          Tensor::from(history, {std::ssize(texts), padding.labels + 1}, cpu),
          Tensor::from(places, cpu)};
}

Batch Model::training_batch(std::span<const Item> items, const BatchRequest& request, Padding longest) const {
  const auto random_of = [&](Index row) { return request.random.fork("augment").fork(request.first_place + row); };
  Batch batch;
  std::vector<std::vector<float>> perturbed;
  std::vector<std::vector<Id>> texts;
  double symbols = 0;
  for (const Index place : request.items) {
    const Item& item = items[place];
    perturbed.push_back(augmenter_.perturbed(item.features, random_of(std::ssize(texts)).fork("speed")));
    symbols += static_cast<double>(texts.emplace_back(item.utterance.tokens).size());
    batch.real_frames += frames_of(perturbed.back());
    batch.ids.push_back(item.utterance.id);
  }
  const Index bands = settings_.mel.n_mels;
  Padding padding{longest_of(perturbed) / bands, longest_of(texts)};
  if (request.is_trial) {
    padding = {augmenter_.most_frames_from(longest.frames), longest.labels};
  } else if (request.uses_buckets) {
    // Every pair of sizes is another graph, so the labels' are few.
    padding = {bucket_length(padding.frames, augmenter_.most_frames_from(longest.frames)),
               std::min(round_up(padding.labels + 1, std::max<Index>(longest.labels / 8, 8)) - 1, longest.labels)};
  }
  batch.tensors = collate(std::vector<Features>(perturbed.begin(), perturbed.end()), texts, padding);
  for (Index row = 0; row < std::ssize(texts); ++row) {
    augmenter_.mask({batch.tensors[0].data() + row * padding.frames * bands, perturbed[row].size()},
                    random_of(row).fork("masks"));
  }
  batch.counts.assign(loss_terms().size(), symbols);
  batch.padded_frames = std::ssize(texts) * padding.frames;
  return batch;
}

std::vector<LossTerm> Model::loss_terms() const {
  std::vector<LossTerm> terms{{"transducer"}};
  if (settings_.ctc_weight > 0) terms.push_back({"ctc", settings_.ctc_weight});
  return terms;
}

std::vector<Tensor> Model::loss_sums(const std::vector<Tensor>& batch, const Draws* draws) const {
  const Sequence encoded = network_.encoder({batch[0], batch[1]}, draws), labels{batch[2], batch[3]};
  const Tensor predicted = network_.predictor({batch[4], batch[5]}, draws);
  std::vector<Tensor> sums{joint_loss(encoded.with(network_.projection(encoded.values)), predicted, labels,
                                      {network_.joint.weight, network_.joint.bias}, blank)};
  if (draws != nullptr && settings_.ctc_weight > 0)
    sums.push_back(ctc_loss(encoded.with(network_.ctc(encoded.values)), labels, blank));
  return sums;
}

// A batch has the places of its utterances, longest first. The CPU gives each thread batches of its own.
void Model::for_each_batch(std::span<const Features> utterances,
                           const std::function<void(std::span<const Index>, std::span<const Features>)>& visit) const {
  const Index most_frames = device().is_cpu() ? 6000 : 50'000;
  const Index most_items = std::max<Index>((device().is_cpu() ? 256 : 4096) / settings_.search.beam, 1);
  std::vector<Index> lengths;
  for (const Features features : utterances) lengths.push_back(frames_of(features));
  const std::vector<std::vector<Index>> batches = group_by_length(lengths, {most_items, most_frames});
  parallel_items(device(), std::ssize(batches), [&](Index batch) {
    const FixedWeights fixed;
    std::vector<Features> chosen;
    for (const Index place : batches[batch]) chosen.push_back(utterances[place]);
    visit(batches[batch], chosen);
  });
}

double Model::mean_loss(std::span<const Item> items) const {
  std::vector<Features> utterances;
  double symbols = 0;
  for (const Item& item : items) {
    utterances.push_back(item.features);
    symbols += static_cast<double>(item.utterance.tokens.size());
  }
  std::vector<double> sums(items.size());  // each batch's, at its first place
  for_each_batch(utterances, [&](std::span<const Index> places, std::span<const Features> chosen) {
    std::vector<std::vector<Id>> texts;
    for (const Index place : places) texts.push_back(items[place].utterance.tokens);
    std::vector<Tensor> batch = collate(chosen, texts, {frames_of(chosen[0]), longest_of(texts)});
    for (Tensor& tensor : batch) tensor = tensor.to(device());
    sums[places[0]] = loss_sums(batch, nullptr)[0].values()[0];
  });
  return std::accumulate(sums.begin(), sums.end(), 0.0) / std::max(symbols, 1.0);
}

std::vector<Transcript> Model::recognize(std::span<const Features> utterances) const {
  std::vector<Transcript> transcripts(utterances.size());
  for_each_batch(utterances, [&](std::span<const Index> places, std::span<const Features> chosen) {
    const Sequence features = standardized(chosen, frames_of(chosen[0]));
    const Sequence encoded = network_.encoder({features.values.to(device()), features.lengths.to(device())}, nullptr);
    std::vector<Index> most_symbols;
    for (const Features one : chosen) most_symbols.push_back(settings_.most_symbols_in(frames_of(one)));
    auto found = search(network_, encoded.with(network_.projection(encoded.values)), most_symbols, settings_.search);
    for (std::size_t row = 0; row < places.size(); ++row) transcripts[places[row]] = std::move(found[row][0]);
  });
  return transcripts;
}

}  // namespace sonant::transducer
