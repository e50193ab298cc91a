#include "train/settings.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>

#include "core/error.h"
#include "data/audio_cache.h"
#include "io/scalars.h"

namespace sonant {
namespace {

// 600, 90s, 1.5h or 3h50m. Clock times are left out, since Slurm and YAML read 4:00 in different ways.
std::optional<double> parse_seconds(std::string_view text) {
  const std::map<char, double> units{{'s', 1}, {'m', 60}, {'h', 3600}, {'d', 86'400}};
  if (const std::optional<double> plain = parse_number(text)) return plain;
  double seconds = 0;
  while (!text.empty()) {
    const std::size_t unit = text.find_first_not_of("0123456789.");
    if (unit == std::string_view::npos || !units.contains(text[unit])) return std::nullopt;
    const std::optional<double> number = parse_number(text.substr(0, unit));
    if (!number) return std::nullopt;
    seconds += *number * units.at(text[unit]);
    text.remove_prefix(unit + 1);
  }
  return seconds;
}

}  // namespace

void DataSettings::declare(Schema& schema) {
  schema.add("data.root", root, "The corpus's folder.");
  schema.add("data.cache", cache,
             "Where decoded audio and features are kept. Empty means `sonant` in the user's cache folder.");
  schema.add("data.on_error", on_error, {{"stop", OnError::stop}, {"skip", OnError::skip}},
             "`skip` leaves faulty items out, and lists them.");
  schema.add("data.valid_share", valid_share, "The share of training items held out when there is no validation split.")
      .above(0)
      .at_most(0.5);
  schema.add("data.split_seed", split_seed, "Seed that selects the held-out items and the validation mixtures.")
      .at_least(0)
      .inherited();
  schema
      .add("data.legacy_audio", legacy_audio,
           "Reads recordings as version 0.1.0 did, whose runs and models set it: directories are searched only for "
           "WAV, FLAC, Ogg and MP3, channels of opposite polarity cancel, and trimming counts a DC offset as audio.")
      .inherited();
}

fs::path DataSettings::cache_folder() const { return cache.empty() ? default_cache_folder() : cache; }

void DataSettings::expect_root() const {
  if (root.empty() || fs::is_directory(root)) return;
  throw UsageError(fmt::format("data.root is {}, which {}; give the corpus's folder with data.root=FOLDER",
                               root.string(), fs::exists(root) ? "is not a folder" : "does not exist"));
}

const fs::path& DataSettings::required_root() const {
  if (root.empty()) throw UsageError("data.root is not set; give the corpus's folder with data.root=FOLDER");
  expect_root();
  return root;
}

void TrainSettings::declare(Schema& schema) {
  schema.add("train.max_steps", max_steps, "Optimiser steps in the whole run.").at_least(1).at_most(99'999'999);
  schema.add("train.max_time", max_time,
             "Save and stop, ready to resume, within this time of the command's start, such as `45m` or `3h50m`.");
  schema.add("train.batch_size", batch_size, "Items in one optimiser step, over all processes.")
      .at_least(1)
      .at_most(65'536);
  schema
      .add("train.accumulate", accumulate,
           "Parts that each process splits its batch into, to save memory. Their gradients are added up.")
      .at_least(1);
  schema
      .add("train.seed", seed, "Seed of the initial weights, the order of the data and every random draw in training.")
      .at_least(0);
  schema.add("train.precision", precision, {{"bf16", Precision::bf16}, {"fp32", Precision::fp32}},
             "Of matrix products on a GPU. The CPU always uses fp32.");
  schema.add("train.init_from", init_from, "A model whose weights the run starts from; `--init-from` sets it.");
  schema.add("train.freeze", freeze, "Weights that do not learn, by name or its leading parts, with `*` and `?`.");

  schema.add("train.optimizer", optimizer, {{"adam", OptimizerKind::adam}, {"adamw", OptimizerKind::adamw}},
             "`adam` adds weight decay to the gradient; `adamw` applies it to the weights.");
  schema.add("train.beta1", beta1, "Decay of Adam's mean gradient.").at_least(0).below(1);
  schema.add("train.beta2", beta2, "Decay of Adam's mean squared gradient.").at_least(0).at_most(0.999999);
  schema.add("train.epsilon", epsilon, "Added to the root of Adam's mean squared gradient.").at_least(1e-30);
  schema.add("train.weight_decay", weight_decay, "Applies to matrices and filters, not to biases and scales.")
      .at_least(0);
  schema.add("train.clip_norm", clip_norm, "The largest norm of the whole gradient; 0 for no limit.").at_least(0);
  schema
      .add("train.clip_value", clip_value, "The largest size of one gradient value, after `clip_norm`; 0 for no limit.")
      .at_least(0);

  schema.add("train.learning_rate", learning_rate, "The rate at the end of the warm-up.").above(0);
  schema.add("train.warmup_steps", warmup_steps, "Steps over which the rate climbs from zero.").at_least(0);
  schema.add("train.schedule", schedule,
             {{"constant", Schedule::constant},
              {"linear", Schedule::linear},
              {"cosine", Schedule::cosine},
              {"exponential", Schedule::exponential},
              {"inverse_sqrt", Schedule::inverse_sqrt}},
             "How the rate falls after the warm-up.");
  schema
      .add("train.final_rate_share", final_rate_share,
           "The share of `learning_rate` that `linear`, `cosine` and `exponential` reach at `max_steps`.")
      .at_least(0)
      .at_most(1);

  schema.add("train.log_every", log_every, "Steps between rows of the log.").at_least(1);
  schema.add("train.eval_every", eval_every, "Steps between validations. The last step is always validated.")
      .at_least(1);
  schema.add("train.save_every", save_every, "Steps between checkpoints. One is also saved every 15 minutes.")
      .at_least(1);
  schema.add("train.keep_last", keep_last, "How many of the newest checkpoints are kept.").at_least(1);
  schema
      .add("train.keep_every", keep_every, "Checkpoints at multiples of this are saved and kept for good; 0 for none.")
      .at_least(0);
  schema.add("train.patience", patience, "Stop after this many validations in a row without a new best; 0 never stops.")
      .at_least(0);
  schema
      .add("train.max_bad_steps", max_bad_steps,
           "Stop after this many steps in a row whose loss or gradient is not finite.")
      .at_least(1);

  schema.add_rule({"train.max_time"}, [this] {
    return max_seconds() > 0 ? ""
                             : fmt::format(
                                   "train.max_time is '{}', but must be a time such as 90s, 45m, 3h50m or 2d, "
                                   "or empty for no limit",
                                   excerpt(max_time));
  });
  schema.add_rule({"train.accumulate", "train.batch_size"}, [this] {
    return accumulate <= batch_size
               ? ""
               : fmt::format("train.accumulate is {}, but a batch of {} cannot have that many parts; lower it",
                             accumulate, batch_size);
  });
  schema.add_rule({"train.schedule", "train.final_rate_share"}, [this]() -> std::string {
    if (schedule != Schedule::exponential || final_rate_share > 0) return "";
    return "an exponential train.schedule cannot reach zero; set train.final_rate_share, for example to 0.01";
  });
}

double TrainSettings::max_seconds() const { return max_time.empty() ? INFINITY : parse_seconds(max_time).value_or(0); }

double TrainSettings::learning_rate_at(Index steps_done) const {
  const auto step = static_cast<double>(steps_done + 1), warmup = static_cast<double>(warmup_steps);
  if (step <= warmup) return learning_rate * step / warmup;
  const double progress = (step - 1 - warmup) / (static_cast<double>(max_steps) - warmup);
  const auto falling = [&](double left) { return learning_rate * (final_rate_share + (1 - final_rate_share) * left); };
  switch (schedule) {
    case Schedule::linear:
      return falling(1 - progress);
    case Schedule::cosine:
      return falling((1 + std::cos(std::numbers::pi * progress)) / 2);
    case Schedule::exponential:
      return learning_rate * std::pow(final_rate_share, progress);
    case Schedule::inverse_sqrt:
      return learning_rate * std::sqrt(std::max(warmup, 1.0) / step);
    case Schedule::constant:
      break;
  }
  return learning_rate;
}

}  // namespace sonant
