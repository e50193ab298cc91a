#include "deepxi/score_table.h"

#include <fmt/core.h>

#include <map>

#include "core/error.h"

namespace sonant::deepxi {
namespace {

constexpr const char* why_left_out = "whose reference is silent or has under 0.4 s of speech";

Metrics metrics_of(const MeanScores& scores) {
  const std::optional<SpeechScores> mean = scores.mean();
  if (!mean) return {};
  return {{"stoi", mean->stoi}, {"estoi", mean->estoi}, {"si_sdr", mean->si_sdr}, {"seg_snr", mean->seg_snr}};
}

}  // namespace

Scores mean_of(const std::string& name, const std::vector<ItemScores>& items) {
  MeanScores processed, unprocessed;
  for (const ItemScores& item : items) {
    processed.add(item.processed);
    unprocessed.add(item.unprocessed);
  }
  return {name, processed.scored(), metrics_of(processed), metrics_of(unprocessed)};
}

Evaluation tabulate(const std::string& name, const std::vector<ItemScores>& items) {
  Evaluation evaluation{mean_of(name, items), {{"noise", {}}, {"snr", {}}}};
  if (evaluation.overall.items == 0)
    throw DataError(fmt::format("nothing can be scored: there are only items {}", why_left_out));
  evaluation.left_out = std::ssize(items) - evaluation.overall.items;
  evaluation.why_left_out = why_left_out;

  std::map<std::string, std::vector<ItemScores>> by_noise;
  std::map<double, std::vector<ItemScores>> by_snr;
  for (const ItemScores& item : items) {
    if (item.processed && !item.noise_name.empty()) by_noise[item.noise_name].push_back(item);
    if (item.processed && item.snr) by_snr[*item.snr].push_back(item);
  }
  for (const auto& [noise, group] : by_noise) evaluation.breakdowns[0].second.push_back(mean_of(noise, group));
  for (const auto& [snr, group] : by_snr)
    evaluation.breakdowns[1].second.push_back(mean_of(fmt::format("{} dB", snr), group));
  return evaluation;
}

}  // namespace sonant::deepxi
