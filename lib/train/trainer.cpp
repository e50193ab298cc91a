#include "train/trainer.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "core/log.h"
#include "core/quoting.h"
#include "core/threads.h"
#include "core/wording.h"
#include "data/prefetcher.h"
#include "data/shard.h"
#include "train/memory_checks.h"
#include "train/shares.h"
#include "train/stop_signals.h"

namespace sonant {

Trainer::Trainer(Recipe& recipe, const CorpusSummary& corpus, const RunFolder& run, const ModelFile* checkpoint,
                 Cluster& cluster, Stopwatch clock)
    : recipe_(recipe),
      settings_(recipe.train),
      run_(run),
      checkpoint_(checkpoint),
      cluster_(cluster),
      clock_(clock),
      lengths_(corpus.lengths),
      identity_(recipe, corpus, checkpoint),
      sampler_(identity_.get_item_order() | std::views::transform([&](Index item) { return lengths_[item]; }) |
                   std::ranges::to<std::vector>(),
               settings_.batch_size, settings_.seed),
      runner_(recipe, cluster),
      checkpointer_(run, recipe, identity_),
      best_model_(run, recipe, identity_) {
  if (checkpoint != nullptr) {
    runner_.optimizer().load(*checkpoint);
    progress_ = Progress::of(*checkpoint);
  }
  log_info(fmt::format("{} of {}, {} to an epoch", counted(settings_.max_steps, "step"),
                       counted(settings_.batch_size, "item"), with_commas(sampler_.steps_per_epoch())));
  expect_room_for_batch(recipe, runner_, map_to_corpus(sampler_.longest_items()), cluster);
  check_validation_memory(recipe, cluster);
}

ExitStatus Trainer::run(const fs::path& earlier_metrics) {
  if (cluster_.is_first()) {
    if (checkpoint_ != nullptr) checkpointer_.restore_permanent_steps(*checkpoint_);
    if (fs::exists(run_.checkpoint(progress_.steps_done))) saved_at_ = progress_.steps_done;
    records_.emplace(run_, earlier_metrics, progress_.steps_done, recipe_.measure().name);
  }
  restore_best_model();
  const Stopwatch stopwatch;

  if (checkpoint_ == nullptr && !settings_.init_from.empty()) validate();
  take_steps();
  const auto lacks_best_model = [&] { return cluster_.any(cluster_.is_first() && !best_model_.get()); };
  if (is_finished() && (progress_.validated_at != progress_.steps_done || lacks_best_model())) validate();
  save();
  checkpointer_.wait();
  if (records_) records_->draw_curves();
  // A signal may reach the others while the first process is still writing.
  cluster_.wait_for_all();

  if (!is_finished()) {
    log_info(fmt::format("stopped at step {}; continue with `sonant resume {}`", progress_.steps_done,
                         quote_path(run_.get_display_path())));
    return ExitStatus::resumable;
  }
  if (lacks_best_model())
    throw Error(fmt::format("no validation gave a finite {}, so there is no best model; lower train.learning_rate",
                            recipe_.measure().name));
  if (bad_steps_in_a_row_ == 0) checkpointer_.confirm();
  if (cluster_.is_first()) report_result(stopwatch.seconds());
  return ExitStatus::done;
}

void Trainer::restore_best_model() {
  cluster_.in_first_alone([&] { best_model_.restore(checkpoint_); });
  if (checkpoint_ == nullptr || identity_.has_comparable_scores(*checkpoint_)) return;
  // The checkpoint's scores are obsolete too. Resetting validated_at makes a finished run score its last step again.
  const std::optional<ScoredStep>& best = best_model_.get();
  const std::optional<double> score =
      best && best->step <= progress_.steps_done ? std::optional(best->score) : std::nullopt;
  progress_.best_score = cluster_.from_first(score);
  progress_.initial_score = cluster_.from_first(best && best->step == 0 ? score : std::nullopt);
  progress_.validated_at = std::min(progress_.validated_at, progress_.steps_done - 1);
}

void Trainer::report_result(double seconds) const {
  if (progress_.steps_done < settings_.max_steps) {
    log_info(fmt::format("stopped early: {} without a new best (train.patience)",
                         counted(progress_.validations_since_best, "validation")));
  }
  const Measure measure = recipe_.measure();
  log_info(fmt::format("finished at step {} after {}; the best model, with {} at step {}, is {}", progress_.steps_done,
                       duration_text(seconds), metrics_text({{measure.name, best_model_.get()->score}}),
                       best_model_.get()->step, run_.replace_pinned_paths(run_.model())));
  const ModelFile model(run_.model());
  for (const auto& comparison : {compare_with_unprocessed_input(model), compare_with_initial_model(model)}) {
    if (comparison) check_baseline(measure, *comparison);
  }
}

// The sampler numbers the items in the order that the run started with.
std::vector<Index> Trainer::map_to_corpus(std::span<const Index> sampled_items) const {
  return sampled_items | std::views::transform([&](Index item) { return identity_.get_item_order()[item]; }) |
         std::ranges::to<std::vector>();
}

bool Trainer::is_finished() const {
  return progress_.steps_done >= settings_.max_steps ||
         (settings_.patience > 0 && progress_.validations_since_best >= settings_.patience);
}

// It stops while the time left still covers the longest step so far, with its validation.
bool Trainer::must_stop(double last_step_seconds) {
  longest_step_seconds_ = std::max(longest_step_seconds_, last_step_seconds);
  const bool is_late = clock_.seconds() + longest_step_seconds_ > settings_.max_seconds();
  if (!cluster_.any(is_late || is_stop_requested())) return false;
  if (cluster_.any(is_late)) log_info(fmt::format("train.max_time, {}, is nearly up", settings_.max_time));
  return true;
}

Step Trainer::own_share_of(Index step) const {
  const std::vector<Index> items = map_to_corpus(sampler_.items(step));
  std::vector<Index> lengths(items.size());
  std::ranges::transform(items, lengths.begin(), [&](Index item) { return lengths_[item]; });
  const std::vector<Index> cuts = cut_into_shares(lengths, cluster_.size);
  Step made = make_step(recipe_, step, items, Share{cuts[cluster_.rank], cuts[cluster_.rank + 1], cluster_.size});
  Shard::expect_all_unchanged();
  return made;
}

void Trainer::take_steps() {
  if (is_finished()) return;
  // On the CPU the step needs the cores.
  const int loaders = recipe_.parameters.device().is_cuda() ? std::clamp(thread_count() - 1, 1, 8) : 1;
  Prefetcher<Step> steps([this](Index step) { return own_share_of(step); }, progress_.steps_done, settings_.max_steps,
                         loaders, loaders + 1);
  ProgressMeter meter(progress_.steps_done, settings_.max_steps);

  Step next = runner_.stage(steps.next());
  for (bool is_last = false; !is_last;) {
    const Stopwatch whole;
    const Step step = std::exchange(next, {});
    const Index done = ++progress_.steps_done;
    runner_.start(step);
    const Stopwatch fetching;
    if (done < settings_.max_steps) next = steps.next();
    const double waiting = fetching.seconds();
    next = runner_.stage(std::move(next));
    const StepResult result = runner_.finish();
    const double step_seconds = whole.seconds();
    meter.add(done, step, result, step_seconds, waiting);

    if (result.is_finite) {
      bad_steps_in_a_row_ = 0;
      checkpointer_.confirm();
    } else {
      note_bad_step(step);
    }
    if (done % settings_.log_every == 0 || done == settings_.max_steps) {
      const Metrics row = meter.take_row(done);
      if (records_) records_->add_training(done, row);
    }
    if (done % settings_.eval_every == 0) validate();
    is_last = is_finished() || must_stop(whole.seconds());
    // SIGTERM is also how a launcher ends a job in which a process has died, and then the step would never end.
    if (!cluster_.is_alone()) set_sigterm_timeout(is_last ? 0 : 15 + static_cast<unsigned>(2 * step_seconds));
    if (!is_last && checkpointer_.is_due(done)) save();
  }
}

void Trainer::note_bad_step(const Step& step) {
  std::vector<std::string> own;
  for (const Batch& part : step.parts) own.insert(own.end(), part.ids.begin(), part.ids.end());
  std::vector<std::string> ids = cluster_.gather(fmt::format("{}", fmt::join(own, ", ")));
  std::erase(ids, "");
  log_warning(
      fmt::format("step {}: the loss or its gradient is not finite, so the update was skipped; its items were {}",
                  progress_.steps_done, fmt::join(ids, ", ")));
  if (++bad_steps_in_a_row_ < settings_.max_bad_steps) return;
  throw Error(
      fmt::format("{} in a row were not finite, and no checkpoint was replaced; lower train.learning_rate, or look at "
                  "the items above. If the newest checkpoint is spoilt already, resume an older one with --out",
                  counted(bad_steps_in_a_row_, "step")));
}

void Trainer::validate() {
  set_sigterm_timeout(0);
  if (const std::optional<Index> other = runner_.mend_drift()) {
    log_warning(fmt::format("{} rounds differently from the first, so its weights had drifted; it now has the first's",
                            cluster_.name_of(*other)));
  }
  show_status("validating");
  Validation validation;
  cluster_.in_first_alone([&] { validation = run_validation(recipe_); });
  const Measure measure = recipe_.measure();
  const Index step = progress_.steps_done;
  const std::optional<double> score = cluster_.from_first(find_metric(validation.metrics, measure.name));
  // The best score so far is from the same stage of training as the previous validation.
  const std::optional<ScoredStep> previous_best = progress_.best_score.transform(
      [&](double best_score) { return ScoredStep{std::max<Index>(progress_.validated_at, 0), best_score}; });
  const bool is_candidate = step > 0 || !is_initial_model_excluded_;
  const bool is_best = is_candidate && score && is_better_model(measure, {step, *score}, previous_best);
  if (is_best) progress_.best_score = score;
  if (step == 0) progress_.initial_score = score;
  progress_.validations_since_best = is_best || step == 0 ? 0 : progress_.validations_since_best + 1;
  progress_.validated_at = step;
  saved_at_ = -1;

  if (is_candidate && cluster_.is_first()) best_model_.update(step, validation, progress_.initial_score);
  show_status("");
  log_info(fmt::format("validation at step {}: {}{}", progress_.steps_done,
                       score ? metrics_text(validation.metrics) : "no " + measure.name + " could be measured",
                       is_best ? "  (best so far)" : ""));
  if (records_) records_->add_validation(progress_.steps_done, validation);
}

// Weights that give bad steps are not saved, or they would push the good checkpoints out.
void Trainer::save() {
  if (!cluster_.is_first() || bad_steps_in_a_row_ > 0 || saved_at_ == progress_.steps_done) return;
  checkpointer_.save(progress_, runner_.optimizer());
  saved_at_ = progress_.steps_done;
}

}  // namespace sonant
