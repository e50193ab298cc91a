#pragma once

#include <optional>
#include <set>
#include <vector>

#include "train/model_file.h"

namespace sonant {

// What a run's checkpoints and best model record about the data that it trains and validates on.
class RunIdentity {
 public:
  // `checkpoint` is the one that the run resumes from, if any.
  RunIdentity(const Recipe& recipe, const CorpusSummary& corpus, const ModelFile* checkpoint);

  // The indices of the training items, in the order in which the corpus listed them when the run started.
  const std::vector<Index>& get_item_order() const { return item_order_; }

  // Whether the scores in `file` were computed with this run's measure, validation items and settings.
  bool has_comparable_scores(const ModelFile& file) const;

  void add_to_model(Snapshot& model) const;
  void add_to_checkpoint(Snapshot& checkpoint) const;

 private:
  void add_shared_entries(Snapshot& snapshot, bool includes_hashes) const;

  std::vector<Index> item_order_;
  Metadata metadata_;
  std::shared_ptr<const std::string> corpus_bytes_, item_key_bytes_, training_hash_bytes_;
  bool are_hashes_private_;
};

bool is_checkpoint(const ModelFile& file);
CorpusIdentity read_corpus_identity(const ModelFile& checkpoint);

// Returns the hashes of the items that `model` was trained on, in its own run or before it. They come from the file
// or from the newest checkpoint of its run directory. Returns nothing if neither has them.
std::optional<std::set<Hash>> read_training_hashes(const ModelFile& model);

}  // namespace sonant
