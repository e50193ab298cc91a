#include "tacotron2/corpus_summary.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "core/wording.h"
#include "tacotron2/corpus_speakers.h"
#include "train/split_summary.h"

namespace sonant::tacotron2 {
namespace {

constexpr Index most_speakers_shown = 8, most_symbols_shown = 20;
constexpr Index fewest_uses_to_learn = 10;

template <class Visit>
void for_each_item(const Splits& splits, const Visit& visit) {
  for (const std::vector<Item>* split : {&splits.train, &splits.valid, &splits.test})
    std::ranges::for_each(*split, visit);
}

std::string speakers_text(const Splits& splits) {
  std::set<std::string> names;
  for_each_item(splits, [&](const Item& item) { names.insert(item.utterance.speaker); });
  names.erase("");
  if (names.empty()) return "1, unnamed";
  return fmt::format("{}: {}", with_commas(std::ssize(names)),
                     some_of({names.begin(), names.end()}, most_speakers_shown));
}

// A symbol is rare if some split has it, and training has it too seldom.
std::string symbols_text(const Splits& splits, const std::vector<std::string>& symbols) {
  std::vector<Index> training_uses(symbols.size());
  std::vector<bool> is_used(symbols.size());
  for (const Item& item : splits.train)
    for (const Id token : item.utterance.tokens) ++training_uses[token];
  for_each_item(splits, [&](const Item& item) {
    for (const Id token : item.utterance.tokens) is_used[token] = true;
  });
  std::set<std::pair<Index, std::string>> rarest_first;
  for (std::size_t id = 0; id < symbols.size(); ++id)
    if (is_used[id] && training_uses[id] < fewest_uses_to_learn) rarest_first.emplace(training_uses[id], symbols[id]);
  std::vector<std::string> rare;
  for (const auto& [uses, symbol] : rarest_first) rare.push_back(fmt::format("\"{}\" {}", symbol, uses));
  return fmt::format("{} in the table, {} in use; under {} times in training: {}", with_commas(std::ssize(symbols)),
                     with_commas(std::count(is_used.begin(), is_used.end(), true)), fewest_uses_to_learn,
                     rare.empty() ? "none" : some_of(rare, most_symbols_shown));
}

std::string trimming_line(const Splits& splits, Index sample_rate) {
  Index kept = 0, removed = 0;
  for_each_item(splits, [&](const Item& item) {
    kept += item.samples;
    removed += item.trimmed_samples;
  });
  if (removed == 0) return "";
  return fmt::format("trimmed   {} of silence, {:.1f}% of the audio\n",
                     duration_text(static_cast<double>(removed) / static_cast<double>(sample_rate)),
                     100 * static_cast<double>(removed) / static_cast<double>(kept + removed));
}

std::string lengths_text(const std::vector<Item>& items, Index sample_rate) {
  if (items.empty()) return "none";
  Index most_tokens = 0, most_frames = 0;
  for (const Item& item : items) {
    most_tokens = std::max(most_tokens, std::ssize(item.utterance.tokens));
    most_frames = std::max(most_frames, item.frames);
  }
  return fmt::format("up to {} and {} in training\n{}", counted(most_tokens, "token"), counted(most_frames, "frame"),
                     length_histogram(items, sample_rate, &Item::samples));
}

}  // namespace

Hash compute_identity_hash(const Item& item) {
  const Hash spoken = hash_bytes(bytes_of(std::span(item.utterance.tokens)), item.content);
  return hash_bytes(bytes_of(std::span(&item.speaker, 1)), spoken);
}

CorpusSummary summarize(const Splits& splits, const std::vector<std::string>& symbols, Index sample_rate) {
  CorpusSummary summary = summarize_splits(splits, sample_rate, &Item::samples, compute_identity_hash);
  summary.description +=
      fmt::format("\nspeakers  {}\nsymbols   {}\n{}lengths   {}", speakers_text(splits), symbols_text(splits, symbols),
                  trimming_line(splits, sample_rate), lengths_text(splits.train, sample_rate));
  for (const Item& item : splits.train) summary.lengths.push_back(item.frames);
  return summary;
}

}  // namespace sonant::tacotron2
