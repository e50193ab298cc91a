#include "tagger/model.h"

#include <algorithm>
#include <atomic>
#include <ranges>

#include "core/threads.h"
#include "data/length_groups.h"
#include "ops/embedding.h"
#include "ops/fixed_weights.h"

namespace sonant::tagger {
namespace {

// Several tags may be written as one label.
float confidence_of(const TagSet& tags, Id chosen, const float* marginals) {
  float sum = 0;
  for (Id tag = 0; tag < tags.count(); ++tag) sum += tags.label_of(tag) == tags.label_of(chosen) ? marginals[tag] : 0;
  return std::min(sum, 1.0F);
}

std::vector<Prediction> predict_items(const Model& model, std::span<const Item> items, bool wants_confidences) {
  const Network& network = *model.network;
  const Index longest = items[0].tokens(), slots = model.features.slots(), tag_count = model.tags.count();
  std::vector<Tensor> tensors = collate(items, longest, slots, tag_count);
  for (Tensor& tensor : tensors) tensor = tensor.to(network.device());
  const Tokens tokens(tensors);
  const Sequence emissions = network.emissions(tokens);
  const std::vector<Id> best = crf_decode(emissions, network.crf(), tokens.tags).tags.values<Id>();
  const std::vector<float> marginals =
      wants_confidences ? crf_marginals(emissions, network.crf(), tokens.tags).values() : std::vector<float>();

  std::vector<Prediction> predictions(items.size());
  for (Index row = 0; row < std::ssize(items); ++row) {
    for (Index token = 0, at = row * longest; token < items[row].tokens(); ++token, ++at) {
      predictions[row].tags.push_back(best[at]);
      predictions[row].is_unseen.push_back(items[row].features[token * slots] == no_symbol);
      if (wants_confidences)
        predictions[row].confidences.push_back(confidence_of(model.tags, best[at], &marginals[at * tag_count]));
    }
  }
  return predictions;
}

// Returns the elements of the tokens [begin, end), of which each has `width` elements.
template <class Element>
std::vector<Element> slice_tokens(const std::vector<Element>& values, Index begin, Index end, Index width = 1) {
  return {values.begin() + begin * width, values.begin() + end * width};
}

// Each window is constrained to the last tag that the previous one chose, so that spans stay well-formed.
Prediction predict_in_windows(const Model& model, const Item& item, bool wants_confidences) {
  Prediction result;
  for (Index begin = 0; begin < item.tokens(); begin = std::ssize(result.tags)) {
    const Index first = std::max<Index>(begin - context_token_count, 0);
    const Index last = std::min(first + max_window_token_count, item.tokens());
    Item window{slice_tokens(item.features, first, last, model.features.slots()),
                slice_tokens(item.vectors, first, last), slice_tokens(item.tags, first, last)};
    if (begin > 0) window.tags[begin - first - 1] = result.tags.back();
    const Prediction found = predict_items(model, {&window, 1}, wants_confidences)[0];
    const Index end = last == item.tokens() ? last : last - context_token_count;
    result.tags.append_range(slice_tokens(found.tags, begin - first, end - first));
    result.is_unseen.append_range(slice_tokens(found.is_unseen, begin - first, end - first));
    if (wants_confidences) result.confidences.append_range(slice_tokens(found.confidences, begin - first, end - first));
  }
  return result;
}

}  // namespace

Item Model::encode_with_labels(const TaggedSentence& sentence) const {
  Item item = features.encode(sentence);
  std::ranges::transform(tags.tags_of(sentence.labels), item.tags.begin(),
                         [&](const std::string& tag) { return tags.find(tag).value_or(any_tag); });
  return item;
}

std::vector<Prediction> Model::predict(std::span<const TaggedSentence> sentences, PredictionOptions options) const {
  const Device device = network->device();
  std::vector<Index> lengths;
  std::vector<std::vector<Index>> groups;
  for (const auto& [index, sentence] : std::views::enumerate(sentences)) {
    const bool needs_windows = std::ssize(sentence.words) > max_window_token_count;
    if (needs_windows) groups.push_back({index});
    lengths.push_back(needs_windows ? 0 : std::ssize(sentence.words));
  }
  // A group should fit in a CPU core's cache, and on a GPU it should need few launches.
  groups.append_range(group_by_length(lengths, {.padded_length = device.is_cpu() ? 1024 : 32'768}));
  std::vector<Prediction> predictions(sentences.size());
  std::atomic<std::size_t> next = 0;
  parallel_items(device, thread_count(), [&](Index /*worker*/) {
    const FixedWeights fixed;
    for (std::size_t group = next++; group < groups.size(); group = next++) {
      std::vector<Item> items;
      for (const Index index : groups[group]) {
        items.push_back(options.keeps_labels ? encode_with_labels(sentences[index])
                                             : features.encode(sentences[index]));
        if (index == 0 && options.fixed_tag) items.back().tags[options.fixed_tag->token] = options.fixed_tag->tag;
      }
      if (items[0].tokens() > max_window_token_count) {
        predictions[groups[group][0]] = predict_in_windows(*this, items[0], options.wants_confidences);
        continue;
      }
      std::vector<Prediction> found = predict_items(*this, items, options.wants_confidences);
      for (std::size_t row = 0; row < found.size(); ++row) predictions[groups[group][row]] = std::move(found[row]);
    }
  });
  return predictions;
}

std::vector<std::string> Model::labels_of(const Prediction& prediction) const {
  std::vector<std::string> labels;
  for (const Id tag : prediction.tags) labels.push_back(tags.label_of(tag));
  return labels;
}

}  // namespace sonant::tagger
