#pragma once

#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "audio/audio_file.h"
#include "core/random.h"
#include "core/tables.h"
#include "data/audio_cache.h"
#include "data/findings.h"
#include "io/safetensors.h"
#include "io/schema.h"
#include "nn/parameters.h"
#include "ops/dropout.h"
#include "train/corpus_identity.h"
#include "train/evaluation.h"
#include "train/settings.h"

// All that the trainer and the commands know of a model family.
namespace sonant {

struct CorpusSummary {
  std::string description;     // for the user, a line per split
  std::vector<Index> lengths;  // of the training items, for batching; an item is known by its place here
  CorpusIdentity identity;
  // A hash of the id for each element of `lengths`, so that a run can be resumed after the corpus's rows are reordered.
  // Empty if the order of the items follows from `identity`.
  std::vector<Hash> item_keys;
  // The ScoredItem::content of every training item.
  std::vector<Hash> training_hashes;
  // Set if an item can be recovered from its hash by guessing, as a sentence can. The model file then omits the hashes.
  bool are_hashes_private = false;
};

// An item of the split that `evaluate` scores.
struct ScoredItem {
  std::string id;
  Hash content = 0;  // The hash of its recording or sentence.
  // Its hash in CorpusSummary::identity, if that differs from `content`. Checkpoints of 0.1.0 store only that hash.
  std::optional<Hash> identity_hash;
};
using ScoredItemFilter = std::function<bool(const ScoredItem&)>;

struct BatchRequest {
  std::span<const Index> items;
  Index first_place = 0;      // of items[0] in the whole step
  Random random;              // of the step; forked by place, it gives an item the same draws however the step is split
  bool uses_buckets = false;  // pad with bucket_length, because steps are replayed
  bool is_trial = false;      // of memory: pad as far as any step will
};

struct Batch {
  std::vector<Tensor> tensors;  // on the CPU
  std::vector<double> counts;   // what each loss term is a sum over, for the terms of all phases in order
  Index real_frames = 0, padded_frames = 0;
  std::vector<std::string> ids;  // to name when the step is not finite
};

// A batch on the device. Its shapes may decide what is launched; its values may not.
struct StepInput {
  std::vector<Tensor> tensors;
  Draws draws;
};

struct LossTerm {
  std::string name;
  double weight = 1;
};

// One update within a step. Most recipes have one; a GAN has two. Phases with one prefix share their optimiser.
struct Phase {
  std::string prefix;  // of the names of the weights that it trains, which are declared together
  std::vector<LossTerm> terms;
  std::function<std::vector<Tensor>(const StepInput&)> sums;  // a [1] for each term
  Index first_step = 0, end_step = std::numeric_limits<Index>::max();

  bool runs_after(Index steps_done) const { return steps_done >= first_step && steps_done < end_step; }
};

struct Validation {
  Metrics metrics;
  std::vector<std::pair<std::string, MonoAudio>> sounds;
  std::vector<std::pair<std::string, std::string>> pictures;  // PNG
  std::optional<double> unprocessed_score;  // The Measure of the unprocessed input, for a model that enhances audio.
};

// The validation figure that decides which model is best.
struct Measure {
  std::string name;
  bool higher_is_better = false;
  // The step at which the training objective changes. A model from this step on replaces any earlier best model.
  Index final_stage_step = 0;

  bool improves(double score, std::optional<double> best) const {
    return !best || (higher_is_better ? score > *best : score < *best);
  }
};

enum class Split { valid, test };

inline std::string name_of(Split split) { return split == Split::valid ? "valid" : "test"; }
inline Split split_named(const std::string& name) { return name == name_of(Split::valid) ? Split::valid : Split::test; }

// A model size and an invented corpus, for `bench` and `doctor`.
struct Workload {
  std::string name;
  std::string settings;  // YAML
  Index frames = 0;      // of every item
  Index tokens = 0;
};

// A recipe's settings, corpus and model. The calls come in this order, though a command skips those that it does not
// need.
class Recipe {
 public:
  virtual ~Recipe() = default;

  // Adds its own keys to `schema`.
  virtual void declare() = 0;
  // KEY=VALUE for each key that 0.1.0 did not store, with the value that reproduces its behaviour. Stored settings that
  // lack the key get this value, and `--resume` and `--init-from` keep the stored value unless the config sets the key.
  virtual std::vector<std::string> list_legacy_settings() const { return {}; }
  // The keys of files that are read once and then stored in the model, such as a lexicon. `resume` cannot change them.
  virtual std::vector<std::string> list_embedded_file_keys() const { return {}; }

  // What a model file carries besides settings and tensors, such as symbols. They `may_grow` in fine-tuning alone.
  virtual void restore_tables(const Tables& /*tables*/, bool /*may_grow*/) {}
  virtual Tables tables() const { return {}; }

  // Checks every split, reports every fault, and leaves the faulty items out.
  virtual CorpusSummary read_corpus(CacheUse use, Findings& findings) = 0;
  // In its place: reads only what `evaluate` needs, by default the test split if there is one.
  virtual void read_split(std::optional<Split> split, Findings& findings) = 0;
  // After `read_split`: the number of the split's items that it left out, for errors or for the length limits.
  virtual Index count_unusable_items() const { return 0; }
  // After `read_split`: calls `should_keep` once for each item of the split, and removes the items that it rejects.
  virtual void filter_scored_items(const ScoredItemFilter& /*should_keep*/) {}
  virtual CorpusSummary invent_corpus(const Workload& workload) = 0;

  // Declares the model's tensors in `parameters`.
  virtual void build_model() = 0;
  // Once `parameters` has its device: puts the model's constants there, such as windows and tables.
  virtual void on_device() = 0;
  // Sets the buffers that a new model takes from its corpus.
  virtual void fit_to_corpus() = 0;

  // In place of those three: builds the model on the CPU from another toolkit's tensors, and returns the unused ones.
  virtual std::set<std::string> import_weights(const StoredTensors& /*tensors*/) {
    throw UsageError(
        "the " + name +
        " recipe cannot import weights; give the config of a recipe that can, such as one for a published model");
  }

  virtual std::vector<Phase> phases() const = 0;
  // Called on several threads at once.
  virtual Batch make_batch(const BatchRequest& request) const = 0;

  virtual Measure measure() const = 0;
  virtual Validation validate() const = 0;
  // Runs the part of `validate` that needs the most memory, such as its batch of longest items, before step 1.
  virtual void try_validation() const {}
  virtual Evaluation evaluate() const = 0;

  std::string name;
  DataSettings data;
  TrainSettings train;
  Schema schema;
  Parameters parameters;
};

// For a command that serves one family.
template <class Family>
const Family& recipe_as(const Recipe& recipe, const char* name) {
  if (recipe.name == name) return static_cast<const Family&>(recipe);
  throw UsageError(std::string("this needs a ") + name + " model, but was given a " + recipe.name + " model");
}

struct RecipeFamily {
  std::string name;
  std::function<std::unique_ptr<Recipe>()> make;
  std::vector<Workload> workloads;
  std::vector<Workload> self_tests;  // small, but they reach every kernel of training
};

// The build defines this, from its list of recipes.
const std::vector<RecipeFamily>& recipe_families();

}  // namespace sonant
