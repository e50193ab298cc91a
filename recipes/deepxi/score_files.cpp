#include "deepxi/score_files.h"

#include <fmt/core.h>
#include <malloc.h>

#include <cstdlib>
#include <map>
#include <ranges>
#include <vector>

#include "core/error.h"
#include "core/examples.h"
#include "core/log.h"
#include "core/threads.h"
#include "core/wording.h"
#include "deepxi/score_pairing.h"
#include "deepxi/score_table.h"
#include "metrics/file_scores.h"

namespace sonant::deepxi {
namespace {

void report_alignment(const std::vector<FilePair>& pairs, const std::vector<FileScores>& results) {
  std::vector<std::string> delayed, cut;
  for (const auto& [pair, result] : std::views::zip(pairs, results)) {
    if (result.delay != 0) {
      const double milliseconds =
          1000 * static_cast<double>(std::abs(result.delay)) / static_cast<double>(result.sample_rate);
      delayed.push_back(fmt::format("{} is {:.3g} ms ({}) {}", pair.processed.string(), milliseconds,
                                    counted(std::abs(result.delay), "sample"), result.delay > 0 ? "late" : "early"));
    }
    if (result.cut_samples > 0)
      cut.push_back(fmt::format("{} by {}", pair.processed.string(), counted(result.cut_samples, "sample")));
  }
  if (!delayed.empty()) {
    log_warning(fmt::format("a delay was removed from {} before scoring (--keep-delay prevents that): {}",
                            counted(std::ssize(delayed), "file"), list_examples(delayed)));
  }
  if (!cut.empty()) {
    log_warning(fmt::format("the lengths of {} differ by less than a frame, and were cut to match: {}",
                            counted(std::ssize(cut), "pair"), list_examples(cut)));
  }
}

}  // namespace

Evaluation score_files(const fs::path& clean, const fs::path& processed, bool removes_delay) {
  for (const fs::path& path : {clean, processed}) {
    if (!fs::exists(path))
      throw UsageError(fmt::format("{} does not exist; give two audio files or two directories", path.string()));
  }
  if (fs::is_directory(clean) != fs::is_directory(processed)) {
    throw UsageError(fmt::format("only one of {} and {} is a directory; give two audio files or two directories",
                                 clean.string(), processed.string()));
  }
  std::vector<FilePair> pairs{{clean, processed}};
  if (fs::is_directory(clean)) pairs = pair_directories(clean, processed);
  // By default glibc returns each pair's buffers to the system, and the page faults take a quarter of the time.
  mallopt(M_MMAP_THRESHOLD, 2 << 20);
  mallopt(M_TRIM_THRESHOLD, 32 << 20);
  std::vector<FileScores> results(pairs.size());
  parallel_items(std::ssize(pairs), [&](Index index) {
    FilePair& pair = pairs[index];
    try {
      if (pair.error.empty()) results[index] = score_file_pair(pair.clean, pair.processed, removes_delay);
    } catch (const DataError& error) {
      pair.error = error.what();
    }
  });
  report_alignment(pairs, results);

  std::vector<ItemScores> items;
  std::map<std::string, std::vector<ItemScores>> by_condition;
  for (const auto& [pair, result] : std::views::zip(pairs, results)) {
    if (!pair.error.empty()) {
      log_error(pair.error);
      continue;
    }
    items.push_back({.processed = result.scores, .snr = pair.noise.snr, .noise_name = pair.noise.noise_name});
    if (result.scores && !pair.condition.empty()) by_condition[pair.condition].push_back(items.back());
  }
  if (items.size() < pairs.size())
    throw DataError(fmt::format("{} could not be scored", counted(std::ssize(pairs) - std::ssize(items), "file")));
  Evaluation evaluation = tabulate("all", items);
  std::vector<Scores>& rows = evaluation.breakdowns.emplace_back("condition", std::vector<Scores>()).second;
  for (const auto& [condition, group] : by_condition) rows.push_back(mean_of(condition, group));
  return evaluation;
}

}  // namespace sonant::deepxi
