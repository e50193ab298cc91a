#include "train/checkpointer.h"

#include <ranges>

#include "io/scalars.h"

namespace sonant {
namespace {

using namespace std::chrono_literals;

// Below the promised 15 minutes, since the step in progress has to end first.
constexpr auto longest_unsaved = 14min;
constexpr const char* permanent_steps_tensor = "training.permanent_steps";

}  // namespace

Progress Progress::of(const ModelFile& checkpoint) {
  return {checkpoint.step(), static_cast<Index>(checkpoint.number("validated_at").value_or(-1)),
          checkpoint.number("best_score"), static_cast<Index>(checkpoint.number("validations_since_best").value_or(0)),
          checkpoint.number("initial_score")};
}

Checkpointer::Checkpointer(const RunFolder& run, const Recipe& recipe, const RunIdentity& identity)
    : run_(run), recipe_(recipe), identity_(identity) {}

void Checkpointer::restore_permanent_steps(const ModelFile& checkpoint) {
  permanent_steps_.insert_range(checkpoint.read_array<Index>(permanent_steps_tensor));
  // A checkpoint of 0.1.0 has only the interval.
  const Config settings = checkpoint.settings();
  if (const ConfigEntry* interval = settings.find("train.keep_every"); interval != nullptr && !interval->items.empty())
    add_permanent_steps(parse_integer(interval->items[0]).value_or(0));
}

void Checkpointer::add_permanent_steps(Index interval) {
  if (interval <= 0) return;
  for (const Index step : run_.checkpoint_steps()) {
    if (step % interval == 0) permanent_steps_.insert(step);
  }
}

bool Checkpointer::is_due(Index steps_done) const {
  const TrainSettings& train = recipe_.train;
  return steps_done % train.save_every == 0 || (train.keep_every > 0 && steps_done % train.keep_every == 0) ||
         std::chrono::steady_clock::now() - saved_at_ > longest_unsaved;
}

void Checkpointer::save(const Progress& progress, const Optimizer& optimizer) {
  wait();
  if (unconfirmed_step_ < progress.steps_done) confirm();
  const Index keep_every = recipe_.train.keep_every;
  add_permanent_steps(keep_every);
  if (keep_every > 0 && progress.steps_done % keep_every == 0) permanent_steps_.insert(progress.steps_done);
  Snapshot snapshot(recipe_, progress.steps_done, SnapshotKind::checkpoint);
  optimizer.save(snapshot);
  identity_.add_to_checkpoint(snapshot);
  snapshot.add_bytes(permanent_steps_tensor, encode_array(permanent_steps_ | std::ranges::to<std::vector>()));
  snapshot.set_number("initial_score", progress.initial_score);
  snapshot.set_number("validated_at", static_cast<double>(progress.validated_at));
  snapshot.set_number("best_score", progress.best_score);
  snapshot.set_number("validations_since_best", static_cast<double>(progress.validations_since_best));
  write_ = std::async(std::launch::async,
                      [snapshot = std::move(snapshot), path = run_.checkpoint(progress.steps_done)]() mutable {
                        Snapshot(std::move(snapshot)).write(path);  // and frees it here, not when the future goes
                      });
  unconfirmed_step_ = progress.steps_done;
  saved_at_ = std::chrono::steady_clock::now();
}

void Checkpointer::confirm() {
  if (!unconfirmed_step_ || (write_.valid() && write_.wait_for(0s) != std::future_status::ready)) return;
  wait();
  run_.prune_checkpoints(*unconfirmed_step_, recipe_.train.keep_last, permanent_steps_);
  unconfirmed_step_.reset();
}

void Checkpointer::wait() {
  if (write_.valid()) write_.get();
}

}  // namespace sonant
