#include "train/progress_meter.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/log.h"
#include "core/wording.h"

namespace sonant {

ProgressMeter::~ProgressMeter() { show_status(""); }

void ProgressMeter::add(Index steps_done, const Step& step, const StepResult& result, double seconds, double waiting) {
  window_.steps += 1;
  window_.seconds += seconds;
  window_.waiting += waiting;
  window_.learning_rate = step.learning_rate;
  window_.real_frames += step.real_frames;
  window_.padded_frames += step.padded_frames;
  if (result.is_finite) {
    window_.finite_steps += 1;
    window_.gradient_norm += result.gradient_norm;
    for (const auto& [name, value] : result.losses) {
      auto term = std::ranges::find(window_.losses, name, &Term::name);
      if (term == window_.losses.end()) term = window_.losses.insert(term, {name});
      term->sum += value;
      term->steps += 1;
    }
  }
  if (!stderr_is_terminal() || since_drawn_.seconds() < 0.1) return;
  constexpr Index width = 12;
  show_status(fmt::format("[{:<{}}] {}", std::string(steps_done * width / max_steps_, '#'), width, line(steps_done)));
  since_drawn_ = {};
}

std::string ProgressMeter::line(Index steps_done) const {
  // The time left counts validations and saves too.
  const double left = since_start_.seconds() * static_cast<double>(max_steps_ - steps_done) /
                      static_cast<double>(steps_done - first_step_);
  const std::string loss =
      window_.losses.empty() ? "no finite loss" : fmt::format("loss {:#.4g}", window_.losses[0].mean());
  return fmt::format("step {}/{}  {}  {:.1f} steps/s  {} left  waiting {:.0f}%  padding {:.0f}%", steps_done,
                     max_steps_, loss, window_.steps / window_.seconds, duration_text(std::ceil(left)),
                     100 * window_.waiting / window_.seconds, 100 * (1 - window_.real_frames / window_.padded_frames));
}

Metrics ProgressMeter::take_row(Index steps_done) {
  if (window_.steps == 0) return {};
  (stderr_is_terminal() ? log_to_file_only : log_info)(line(steps_done));
  const Window window = std::exchange(window_, {});
  Metrics row;
  for (const Term& term : window.losses) row.emplace_back(term.name, term.mean());
  row.insert(row.end(), {{"gradient_norm", window.gradient_norm / window.finite_steps},
                         {"learning_rate", window.learning_rate},
                         {"skipped_steps", window.steps - window.finite_steps},
                         {"steps_per_s", window.steps / window.seconds},
                         {"frames_per_s", window.real_frames / window.seconds},
                         {"waiting_share", window.waiting / window.seconds},
                         {"padding_share", 1 - window.real_frames / window.padded_frames}});
  return row;
}

}  // namespace sonant
