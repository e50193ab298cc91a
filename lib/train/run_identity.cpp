#include "train/run_identity.h"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

#include "train/embedded_files.h"
#include "train/run_folder.h"
#include "train/stored_paths.h"

namespace sonant {
namespace {

constexpr const char* corpus_tensor = "training.corpus";
constexpr const char* item_order_tensor = "training.item_order";
constexpr const char* training_hashes_tensor = "training.item_hashes";
constexpr const char* validation_hash_key = "validation_hash";

std::vector<Index> make_indices(std::size_t count) {
  return std::views::iota(Index{0}, static_cast<Index>(count)) | std::ranges::to<std::vector>();
}

// Returns the index in `keys` of each of `original_keys`, where equal keys keep their relative order.
// Returns nothing if they are not permutations of each other.
std::optional<std::vector<Index>> match_keys(const std::vector<Hash>& original_keys, const std::vector<Hash>& keys) {
  if (keys.empty() || keys.size() != original_keys.size()) return std::nullopt;
  const auto sort_indices = [](const std::vector<Hash>& values) {
    std::vector<Index> indices = make_indices(values.size());
    std::ranges::stable_sort(indices, {}, [&](Index index) { return values[index]; });
    return indices;
  };
  std::vector<Index> order(keys.size());
  for (const auto [original_index, index] : std::views::zip(sort_indices(original_keys), sort_indices(keys))) {
    if (original_keys[original_index] != keys[index]) return std::nullopt;
    order[original_index] = index;
  }
  return order;
}

// Covers everything besides the weights that a validation score can depend on. Paths are left out, because `corpus`
// identifies the contents of the files.
std::string compute_validation_hash(const Recipe& recipe, std::string_view corpus) {
  Hash hash = hash_bytes(recipe.measure().name, hash_bytes(corpus));
  for (const Key& key : recipe.schema.keys()) {
    if (!key.name().starts_with("train.") && !is_path_key(key)) hash = hash_bytes(key.value(), hash);
  }
  return fmt::format("{:016x}", hash);
}

}  // namespace

RunIdentity::RunIdentity(const Recipe& recipe, const CorpusSummary& corpus, const ModelFile* checkpoint)
    : item_order_(make_indices(corpus.lengths.size())),
      metadata_(compute_embedded_file_hashes(recipe, checkpoint)),
      corpus_bytes_(std::make_shared<const std::string>(encode_identity(corpus.identity))),
      are_hashes_private_(corpus.are_hashes_private) {
  metadata_[validation_hash_key] = compute_validation_hash(recipe, *corpus_bytes_);

  std::vector<Hash> item_keys = corpus.item_keys;
  if (checkpoint != nullptr) {
    std::vector<Hash> original_keys = checkpoint->read_array<Hash>(item_order_tensor);
    if (std::optional<std::vector<Index>> order = match_keys(original_keys, item_keys)) {
      item_order_ = std::move(*order);
      item_keys = std::move(original_keys);
    }
  }
  item_key_bytes_ = encode_array(item_keys);

  std::vector<Hash> hashes = corpus.training_hashes;
  if (checkpoint != nullptr) hashes.append_range(checkpoint->read_array<Hash>(training_hashes_tensor));
  std::ranges::sort(hashes);
  hashes.erase(std::ranges::unique(hashes).begin(), hashes.end());
  training_hash_bytes_ = encode_array(hashes);
}

bool RunIdentity::has_comparable_scores(const ModelFile& file) const {
  return file.find_text(validation_hash_key) == metadata_.at(validation_hash_key);
}

void RunIdentity::add_shared_entries(Snapshot& snapshot, bool includes_hashes) const {
  for (const auto& [key, value] : metadata_) snapshot.set_text(key, value);
  if (includes_hashes) snapshot.add_bytes(training_hashes_tensor, training_hash_bytes_);
}

void RunIdentity::add_to_model(Snapshot& model) const { add_shared_entries(model, !are_hashes_private_); }

void RunIdentity::add_to_checkpoint(Snapshot& checkpoint) const {
  add_shared_entries(checkpoint, true);
  checkpoint.add_bytes(corpus_tensor, corpus_bytes_);
  checkpoint.add_bytes(item_order_tensor, item_key_bytes_);
}

bool is_checkpoint(const ModelFile& file) { return file.has(corpus_tensor); }

CorpusIdentity read_corpus_identity(const ModelFile& checkpoint) {
  return decode_identity(checkpoint.bytes(corpus_tensor));
}

std::optional<std::set<Hash>> read_training_hashes(const ModelFile& model) {
  if (model.has(training_hashes_tensor))
    return model.read_array<Hash>(training_hashes_tensor) | std::ranges::to<std::set>();
  if (!is_checkpoint(model)) {
    const std::optional<ModelFile> checkpoint = find_run_checkpoint(model);
    return checkpoint ? read_training_hashes(*checkpoint) : std::nullopt;
  }
  // A checkpoint of 0.1.0 has only the corpus's identity, in which these prefixes mark the training items.
  std::set<Hash> hashes;
  for (const auto& [id, hash] : read_corpus_identity(model)) {
    if (id.starts_with("training ") || id.starts_with("speech ")) hashes.insert(hash);
  }
  return hashes.empty() ? std::nullopt : std::optional(hashes);
}

}  // namespace sonant
