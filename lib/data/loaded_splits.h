#pragma once

#include <algorithm>
#include <array>
#include <iterator>
#include <optional>

#include "data/audio_checks.h"
#include "data/split_leaks.h"
#include "data/transcribed_corpus.h"

namespace sonant {

// What a recipe made of a corpus's utterances. An item has its `utterance`, and the hash of its `content`. A split that
// is not there or not wanted is empty.
template <class Item>
struct LoadedSplits {
  std::vector<Item> train, valid, test;
  bool is_valid_held_out = false;
  std::array<std::string, 3> files;  // where each split is listed, if it had utterances
  Index listed_count = 0;            // rows of the requested splits

  // The number of listed rows that gave no item, for any reason.
  Index get_left_out_count() const { return listed_count - std::ssize(train) - std::ssize(valid) - std::ssize(test); }

  // load(utterances) gives each one's item, or nothing after a finding. It is called once, so that a recording with
  // segments in several splits is decoded once.
  template <class Load>
  static LoadedSplits from(TranscribedCorpus listed, const Load& load) {
    LoadedSplits splits{.is_valid_held_out = listed.is_valid_held_out, .listed_count = listed.listed_count};
    const std::array sources{&listed.train, &listed.valid, &listed.test};
    const std::array kept{&splits.train, &splits.valid, &splits.test};
    std::vector<Utterance> utterances;
    std::vector<std::vector<Item>*> destinations;
    for (std::size_t split = 0; split < sources.size(); ++split) {
      if (!sources[split]->empty()) splits.files[split] = sources[split]->front().file;
      std::ranges::move(*sources[split], std::back_inserter(utterances));
      destinations.resize(utterances.size(), kept[split]);
    }
    for (std::size_t place = 0; std::optional<Item>& item : load(std::move(utterances))) {
      if (item) destinations[place]->push_back(std::move(*item));
      ++place;
    }
    return splits;
  }

  // Reports recordings that are in two splits, and a split that has lost all its items.
  void check(const fs::path& root, Findings& findings) const {
    const std::array kept{&train, &valid, &test};
    std::array<std::vector<HashedUtterance>, 3> hashed;
    for (std::size_t split = 0; split < kept.size(); ++split) {
      for (const Item& item : *kept[split]) hashed[split].push_back({&item.utterance, item.content});
    }
    warn_of_leaks(hashed, root, findings);
    for (std::size_t split = 0; split < kept.size() && !findings.has_fatal(); ++split) {
      if (!files[split].empty() && kept[split]->empty())
        findings.fatal(empty_split(files[split], split == 1 && is_valid_held_out));
    }
  }
};

}  // namespace sonant
