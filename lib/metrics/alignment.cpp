#include "metrics/alignment.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/error.h"

namespace sonant {

Alignment::Alignment(std::span<const float> weights, Index steps, Index tokens, Index frames_per_step)
    : tokens_(tokens), frames_per_step_(frames_per_step) {
  if (std::min({steps, tokens, frames_per_step}) < 1 || steps * tokens > std::ssize(weights)) {
    throw Error(fmt::format("{} attention weights cannot align {} steps of {} frames with {} tokens", weights.size(),
                            steps, frames_per_step, tokens));
  }
  for (Index step = 0; step < steps; ++step) {
    const float* row = weights.data() + step * tokens;
    path_.push_back(std::max_element(row, row + tokens) - row);
    focus_ += row[path_.back()];
  }
  focus_ /= static_cast<double>(steps);
}

std::vector<Index> Alignment::durations(Index frames) const {
  std::vector<Index> counts(tokens_);
  for (Index frame = 0; frame < frames; ++frame) {
    ++counts[path_[std::min(frame / frames_per_step_, std::ssize(path_) - 1)]];
  }
  return counts;
}

Index Alignment::skipped_tokens() const {
  const Index longest_natural_gap = std::max<Index>(3, frames_per_step_);
  std::vector<Index> visited = path_;
  visited.insert(visited.end(), {-1, tokens_});
  std::sort(visited.begin(), visited.end());
  Index skipped = 0;
  for (std::size_t i = 1; i < visited.size(); ++i) {
    const Index gap = visited[i] - visited[i - 1] - 1;
    if (gap > longest_natural_gap) skipped += gap;
  }
  return skipped;
}

Index Alignment::repeated_tokens() const {
  std::vector<bool> is_repeated(tokens_);
  for (std::size_t step = 1; step < path_.size(); ++step) {
    const Index from = path_[step - 1], to = path_[step];
    if (from - to > 1) std::fill(is_repeated.begin() + to, is_repeated.begin() + from, true);
  }
  return std::count(is_repeated.begin(), is_repeated.end(), true);
}

}  // namespace sonant
