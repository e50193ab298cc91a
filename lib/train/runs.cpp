#include "train/runs.h"

#include <fmt/core.h>

#include "core/log.h"
#include "core/quoting.h"
#include "core/wording.h"
#include "train/agreement.h"
#include "train/embedded_files.h"
#include "train/job.h"
#include "train/memory_checks.h"
#include "train/setup.h"
#include "train/stop_signals.h"
#include "train/trainer.h"

namespace sonant {
namespace {

// A run directory that this process alone writes to.
struct LockedRun {
  explicit LockedRun(const RunFolder& run) : lock(run.lock()), pinned(run.pin()) {}

  FileLock lock;
  RunFolder pinned;
};

// How a run begins, or begins again.
struct Beginning {
  Config config;
  RunFolder run;
  std::optional<LockedRun> lock;  // already held, by the first process, if the run exists
  std::optional<ModelFile> checkpoint;
  std::optional<RunFolder> parent;             // the run that a branch takes its history from
  std::optional<ModelFile> parent_best_model;  // Opened with the checkpoint, because a live parent replaces both.
};

std::string fix_for_changed_corpus(const ModelFile& checkpoint) {
  return fmt::format("put it back as it was, or start a new run on it with `sonant train --init-from {}`",
                     quote_path(checkpoint.path()));
}

// A corpus that has changed may show faults first, such as symbols that the model lacks.
void settle_against(const ModelFile& checkpoint, const CorpusSummary& corpus, const Findings& findings,
                    OnError on_error) {
  try {
    settle(findings, on_error);
  } catch (const DataError& faults) {
    throw DataError(fmt::format("{}\n  if the corpus has changed during the run, {}", faults.what(),
                                fix_for_changed_corpus(checkpoint)));
  }
  const std::string changes = difference(read_corpus_identity(checkpoint), corpus.identity);
  if (changes.empty()) return;
  throw UsageError(fmt::format("the corpus is not the one that {} was trained on: {}\n  fix       {}",
                               checkpoint.path().string(), changes, fix_for_changed_corpus(checkpoint)));
}

void announce_resumption(const ModelFile& checkpoint, const Recipe& recipe) {
  const Index step = checkpoint.step();
  if (recipe.train.max_steps < step) {
    throw UsageError(fmt::format("train.max_steps is {}, but {} has done {}; raise it", recipe.train.max_steps,
                                 checkpoint.path().string(), counted(step, "step")));
  }
  log_info(fmt::format("resuming from step {} ({})", step, checkpoint.path().string()));
  const std::unique_ptr<Recipe> before = make_recipe(checkpoint.settings());
  for (std::size_t place = 0; place < recipe.schema.keys().size(); ++place) {
    const Key &key = recipe.schema.keys()[place], &old = before->schema.keys()[place];
    if (key.value() != old.value() && key.name() != "data.cache")
      log_info(fmt::format("  {} was {}, and is now {}", key.name(), old.value(), key.value()));
  }
  warn_of_edited_embedded_files(recipe, checkpoint);
  if (step == recipe.train.max_steps) return log_info("the run is complete; give a larger train.max_steps to train on");
  const double old_rate = before->train.learning_rate_at(std::min(step, before->train.max_steps - 1));
  const double new_rate = recipe.train.learning_rate_at(step);
  if (old_rate != new_rate || recipe.train.max_steps != before->train.max_steps) {
    log_info(fmt::format("  the learning rate was {:.3g}, and is now {:.3g}", old_rate, new_rate));
  }
}

// A run can have a best model before its first checkpoint. The settings must still fit it.
void announce_restart(const RunFolder& run, const Config& config) {
  if (const std::optional<ModelFile> best = run.best_model()) make_recipe(config, &*best);
  log_info("the run has no checkpoint yet, so it starts again from step 0");
}

// The first process reports the faults and fills the cache, so that the others have little left to do.
CorpusSummary read_corpus(Recipe& recipe, const ModelFile* checkpoint, Cluster& cluster) {
  CorpusSummary corpus;
  const auto read = [&] {
    Findings findings;
    corpus = recipe.read_corpus(CacheUse::fill, findings);
    if (!cluster.is_first()) expect_no_new_faults(findings, recipe.data.on_error);
    if (checkpoint == nullptr) {
      settle(findings, recipe.data.on_error);
    } else {
      settle_against(*checkpoint, corpus, findings, recipe.data.on_error);
    }
    log_info(corpus.description);
  };
  cluster.in_first_alone(read);
  if (!cluster.is_first()) read();
  expect_corpus_of_first(cluster, corpus);
  return corpus;
}

void prepare_folder(Beginning& beginning, const Recipe& recipe) {
  const bool is_new = !beginning.lock;
  if (is_new) {
    beginning.lock.emplace(beginning.run);
    beginning.run.expect_free();
  }
  const RunFolder& run = beginning.run = beginning.lock->pinned;
  const std::optional<ModelFile>& checkpoint = beginning.checkpoint;
  const Index step = checkpoint ? checkpoint->step() : 0;
  run.tidy(step);
  if (checkpoint && is_new) checkpoint->copy_to(run.checkpoint(step));
  write_file(run.config(), recipe.schema.to_yaml());
  if (const std::optional<ModelFile>& best = beginning.parent_best_model; best && best->step() <= step)
    best->copy_to(run.model());
  open_log_file(run.log());
}

// Whether `recipe` trains in its final stage from step 1, and `model` never reached that stage, as when a vocoder
// without discriminators is fine-tuned with them.
bool is_from_earlier_stage(const ModelFile& model, const Recipe& recipe) {
  if (recipe.measure().final_stage_step != 0) return false;
  const std::unique_ptr<Recipe> original = make_recipe(model.settings());
  original->restore_tables(model.tables(), false);  // The measure may depend on them.
  return model.step() < original->measure().final_stage_step;
}

// A rank that is stopped just before this exits without reaching the barrier, and the launcher then sends SIGTERM.
void defer_stop_signals_on_all_ranks(Cluster& cluster) {
  constexpr unsigned barrier_timeout_seconds = 15;
  set_sigterm_timeout(barrier_timeout_seconds);
  defer_stop_signals();
  cluster.wait_for_all();
  set_sigterm_timeout(0);
}

ExitStatus begin(Beginning beginning, const std::string& device_request, Cluster& cluster) {
  const Stopwatch clock;
  const RunFolder& run = beginning.run;
  if (beginning.parent && cluster.is_first()) {
    if (std::optional<ModelFile> best = beginning.parent->best_model())
      beginning.parent_best_model.emplace(std::move(*best));
  }
  const ModelFile* checkpoint = beginning.checkpoint ? &*beginning.checkpoint : nullptr;
  const std::optional<ModelFile> start = checkpoint == nullptr ? starting_model(beginning.config) : std::nullopt;
  const ModelFile* stored = start ? &*start : checkpoint;
  const Reuse reuse = start ? Reuse::fine_tuning : Reuse::as_it_is;
  const std::unique_ptr<Recipe> recipe = make_recipe(beginning.config, stored, reuse);
  if (checkpoint != nullptr) announce_resumption(*checkpoint, *recipe);
  if (checkpoint == nullptr && beginning.lock) announce_restart(run, beginning.config);
  expect_start_of_first(cluster, *recipe, checkpoint);
  const Device device = announce_devices(cluster, device_request, recipe->train.precision);
  CorpusSummary corpus = read_corpus(*recipe, checkpoint, cluster);
  if (start) corpus.training_hashes.append_range(read_training_hashes(*start).value_or(std::set<Hash>()));

  build_for_training(*recipe);
  expect_room_for_model(recipe->parameters, device, cluster);
  place_model(*recipe, device, stored, reuse);
  if (start) log_info(fmt::format("starting from the weights and statistics of {}", start->path().string()));
  Trainer trainer(*recipe, corpus, run, checkpoint, cluster, clock);
  if (start && is_from_earlier_stage(*start, *recipe)) trainer.exclude_initial_model();

  defer_stop_signals_on_all_ranks(cluster);
  // Only now is anything written, so a start that is rejected or stopped can be repeated with the same command.
  bool is_resumable = false;
  try {
    if (cluster.is_first()) prepare_folder(beginning, *recipe);
    is_resumable = true;
    return trainer.run(beginning.parent.value_or(run).metrics());
  } catch (const std::exception& exception) {
    const Error failure = as_error(exception);
    std::string message = run.replace_pinned_paths(failure.what());
    if (is_resumable) {
      message +=
          fmt::format("\n  once that is mended, continue with `sonant resume {}`", quote_path(run.get_display_path()));
    }
    throw Error(message, failure.status());
  }
}

// Every rank opens the checkpoint that rank 0 found, because a live run may write a newer one in between.
std::optional<ModelFile> open_newest_checkpoint(const RunFolder& run, Cluster& cluster) {
  std::optional<ModelFile> checkpoint = cluster.is_first() ? run.newest_checkpoint() : std::nullopt;
  const std::optional<double> step =
      cluster.from_first(checkpoint ? std::optional(static_cast<double>(checkpoint->step())) : std::nullopt);
  if (step && !cluster.is_first()) checkpoint.emplace(run.checkpoint(static_cast<Index>(*step)));
  return checkpoint;
}

Beginning continuation_of(const RunFolder& run, Config config, const Cluster& cluster) {
  std::optional<LockedRun> lock;
  if (cluster.is_first()) lock.emplace(run);
  return {std::move(config), run, std::move(lock), run.newest_checkpoint()};
}

Beginning from_run(const RunFolder& run, const fs::path& out, Cluster& cluster) {
  if (!run.holds_run()) {
    throw UsageError(fmt::format("{} holds no run; give the folder that `sonant train --out` made, or a checkpoint",
                                 run.root().string()));
  }
  if (out.empty()) return continuation_of(run, run.read_settings(), cluster);
  std::optional<ModelFile> checkpoint = open_newest_checkpoint(run, cluster);
  const std::optional<RunFolder> parent = checkpoint ? std::optional(run) : std::nullopt;
  return {run.read_settings(), RunFolder(out), std::nullopt, std::move(checkpoint), parent};
}

Beginning from_checkpoint(const fs::path& path, const RunFolder& home, const fs::path& out, const Cluster& cluster) {
  ModelFile checkpoint(path);
  if (!is_checkpoint(checkpoint)) {
    throw UsageError(
        fmt::format("{} is a model, without an optimiser; resume its run folder, or use `sonant train --init-from`",
                    path.string()));
  }
  Config config = checkpoint.settings();
  // A checkpoint that was copied elsewhere has nothing to do with the files that lie around it.
  const bool is_at_home = home.holds_run() && fs::equivalent(fs::canonical(path).parent_path(), home.checkpoints());
  if (is_at_home) home.lend_cache(config);
  if (!out.empty())
    return {config, RunFolder(out), std::nullopt, std::move(checkpoint),
            is_at_home ? std::optional(home) : std::nullopt};
  if (is_at_home) {
    Beginning beginning = continuation_of(home, home.read_settings(), cluster);
    if (beginning.checkpoint && fs::equivalent(beginning.checkpoint->path(), path)) return beginning;
  }
  throw UsageError(fmt::format(
      "{} is not the newest checkpoint of a run, so going on from it needs a new folder; add --out", path.string()));
}

}  // namespace

ExitStatus train(const TrainRequest& request, Cluster& cluster) {
  hold_messages_for_log_file();
  Config config = request.config;
  config.apply_overrides(request.overrides);
  if (!request.init_from.empty())
    config.set({"train.init_from", {request.init_from}, false, "--init-from", fs::current_path()});
  const RunFolder run(request.out);
  if (request.resume && run.holds_run()) return begin(continuation_of(run, config, cluster), request.device, cluster);
  run.expect_free();
  return begin({config, run}, request.device, cluster);
}

ExitStatus resume(const ResumeRequest& request, Cluster& cluster) {
  hold_messages_for_log_file();
  const bool is_file = fs::is_regular_file(request.source);
  const RunFolder home(is_file ? fs::canonical(request.source).parent_path().parent_path() : request.source);
  const bool branches = !request.out.empty() &&
                        !(home.holds_run() && fs::exists(request.out) && fs::equivalent(request.out, home.root()));
  const fs::path out = branches ? request.out : "";
  if (branches) RunFolder(out).expect_free();
  Beginning beginning = is_file ? from_checkpoint(request.source, home, out, cluster) : from_run(home, out, cluster);
  beginning.config.apply_overrides(request.overrides);
  return begin(std::move(beginning), request.device, cluster);
}

}  // namespace sonant
