#include "data/split_leaks.h"

#include <algorithm>
#include <limits>
#include <string_view>
#include <unordered_map>

#include "data/audio_checks.h"

namespace sonant {
namespace {

using SegmentsByFile = std::unordered_map<std::string_view, std::vector<const Utterance*>>;

// Speakers' turns in a conversation overlap a little, so `other` must cover more than half of `scored`.
bool covers_most(const Utterance& other, const Utterance& scored) {
  if (other.archive_offset != scored.archive_offset) return false;
  if (other.channel && scored.channel && other.channel != scored.channel) return false;
  constexpr double no_end = std::numeric_limits<float>::max();
  const double start = scored.start.value_or(0), end = scored.end.value_or(no_end);
  const double overlap = std::min(end, other.end.value_or(no_end)) - std::max(start, other.start.value_or(0));
  return 2 * overlap > end - start;
}

const Utterance* find_covering_segment(const SegmentsByFile& segments, const Utterance& scored) {
  const auto file = segments.find(scored.audio.native());
  if (file == segments.end()) return nullptr;
  const auto other =
      std::ranges::find_if(file->second, [&](const Utterance* one) { return covers_most(*one, scored); });
  return other == file->second.end() ? nullptr : *other;
}

}  // namespace

void warn_of_leaks(const std::array<std::vector<HashedUtterance>, 3>& splits, const fs::path& root,
                   Findings& findings) {
  const auto& [train, valid, test] = splits;
  LeakCheck training_recordings;
  SegmentsByFile training_segments;
  for (const auto& [utterance, content] : train) {
    training_recordings.add_training(content, utterance->source_name(root));
    if (utterance->start) training_segments[utterance->audio.native()].push_back(utterance);
  }
  for (const std::vector<HashedUtterance>* scored : {&valid, &test}) {
    for (const auto& [utterance, content] : *scored) {
      const std::size_t warning_count = findings.warnings().size();
      training_recordings.check(content, utterance->finding({}, utterance->source_name(root)), findings);
      if (findings.warnings().size() > warning_count) continue;
      if (const Utterance* other = find_covering_segment(training_segments, *utterance)) {
        findings.warning(utterance->finding("a training segment covers most of the same audio",
                                            utterance->source_name(root) + ", and in training " + other->id,
                                            "remove one of them, or the scores will be inflated"));
      }
    }
  }

  std::unordered_map<Hash, const Utterance*> validation_recordings;
  for (const auto& [utterance, content] : valid) validation_recordings.emplace(content, utterance);
  for (const auto& [utterance, content] : test) {
    const auto other = validation_recordings.find(content);
    if (other == validation_recordings.end()) continue;
    findings.warning(utterance->finding(
        "the same recording is in the validation split",
        utterance->source_name(root) + ", and in validation " + other->second->source_name(root),
        "remove one of them: the validation split selects the best model, so the test scores will be inflated"));
  }
}

}  // namespace sonant
