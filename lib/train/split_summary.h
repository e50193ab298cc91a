#pragma once

#include <fmt/core.h>

#include "data/histogram.h"
#include "data/loaded_splits.h"
#include "train/recipe.h"

// For the `read_corpus` of a recipe that reads utterances. `samples_of(item)` is its length at `sample_rate`.
namespace sonant {

// A line for each split, to which a recipe adds its own, and the identity. `hash_of(item)` covers all that a model
// learns from it.
template <class Item, class SamplesOf, class HashOf>
CorpusSummary summarize_splits(const LoadedSplits<Item>& splits, Index sample_rate, SamplesOf samples_of,
                               HashOf hash_of) {
  const auto amount_of = [&](const std::vector<Item>& items) {
    Index samples = 0;
    for (const Item& item : items) samples += std::invoke(samples_of, item);
    return amount_text(std::ssize(items), static_cast<double>(samples) / static_cast<double>(sample_rate));
  };
  CorpusSummary summary{fmt::format("train     {}\nvalid     {}{}\ntest      {}", amount_of(splits.train),
                                    amount_of(splits.valid), splits.is_valid_held_out ? ", held out of training" : "",
                                    amount_of(splits.test))};
  for (const Item& item : splits.train) {
    summary.identity["training " + item.utterance.id] = std::invoke(hash_of, item);
    summary.item_keys.push_back(hash_bytes(item.utterance.id));
    summary.training_hashes.push_back(item.content);
  }
  for (const Item& item : splits.valid)
    summary.identity["validation " + item.utterance.id] = std::invoke(hash_of, item);
  return summary;
}

template <class Item, class SamplesOf>
std::string length_histogram(const std::vector<Item>& items, Index sample_rate, SamplesOf samples_of) {
  std::vector<double> seconds;
  for (const Item& item : items)
    seconds.push_back(static_cast<double>(std::invoke(samples_of, item)) / static_cast<double>(sample_rate));
  return histogram_text(seconds, "s");
}

}  // namespace sonant
