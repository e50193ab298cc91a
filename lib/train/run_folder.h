#pragma once

#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "train/model_file.h"

namespace sonant {

// Where a run keeps its files.
class RunFolder {
 public:
  explicit RunFolder(fs::path root) : root_(std::move(root)) {}

  const fs::path& root() const { return root_; }
  fs::path config() const { return root_ / "config.yaml"; }
  fs::path log() const { return root_ / "train.log"; }
  fs::path metrics() const { return root_ / "metrics.jsonl"; }
  fs::path model() const { return root_ / "model.safetensors"; }
  fs::path tensorboard() const { return root_ / "tensorboard"; }
  fs::path plots() const { return root_ / "plots"; }
  fs::path samples() const { return root_ / "samples"; }
  fs::path samples(Index step) const;
  fs::path checkpoints() const { return root_ / "checkpoints"; }
  fs::path checkpoint(Index step) const;

  bool holds_run() const;

  // Reads config.yaml, and adds the legacy value of each key that it lacks.
  Config read_settings() const;

  // A UsageError unless a new run can start here without overwriting anything.
  void expect_free() const;

  // Makes the folders, and keeps other processes out for as long as the result lives.
  FileLock lock() const;

  // Returns a RunFolder whose paths go through a descriptor of this directory. They stay inside it even if it is
  // renamed and another run takes its name.
  RunFolder pin() const;

  // The path of the directory for messages. For a pinned one, that is its current name.
  fs::path get_display_path() const;

  // Returns `message` with this directory's pinned paths replaced by paths below get_display_path().
  std::string replace_pinned_paths(std::string message) const;

  // Returns an unused path to which an obsolete best model can be renamed.
  fs::path find_model_backup_path() const;

  // Sets `data.cache` to this run's, if this is a run and that folder exists.
  void lend_cache(Config& settings) const;

  // Oldest first.
  std::vector<Index> checkpoint_steps() const;

  // The newest that is whole; it says so when it passes one over. Nothing if there is none; a DataError if all are
  // damaged.
  std::optional<ModelFile> newest_checkpoint() const;

  // Nothing if there is none yet, or, with a warning, if it is damaged.
  std::optional<ModelFile> best_model() const;

  // Removes the checkpoints before `newest`, except the last `keep_last` and those in `permanent_steps`.
  void prune_checkpoints(Index newest, Index keep_last, const std::set<Index>& permanent_steps) const;

  // Removes what a stopped process left unfinished, and its samples from after `step`.
  void tidy(Index step) const;

 private:
  fs::path root_;
  fs::path unpinned_root_;                           // Empty unless pinned.
  std::shared_ptr<const FileDescriptor> directory_;  // Null unless pinned.
};

// Returns the run directory whose best model `model` is, or nothing for a file that was copied elsewhere.
std::optional<RunFolder> find_run_of_best_model(const ModelFile& model);

// Returns a checkpoint of that run: the one of the same step if it exists, otherwise the newest.
std::optional<ModelFile> find_run_checkpoint(const ModelFile& model);

// The file that a MODEL argument means: itself, or the best model of a run folder.
fs::path model_path(const fs::path& argument);

}  // namespace sonant
