#include "tacotron2/corpus_speakers.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <unordered_map>
#include <unordered_set>

#include "core/wording.h"

namespace sonant::tacotron2 {
namespace {

constexpr Index most_names_shown = 8;

void learn_speakers(const Splits& splits, std::vector<std::string>& speakers, Findings& findings) {
  std::unordered_set<std::string> known(speakers.begin(), speakers.end());
  std::set<std::string> added;
  std::vector<const Utterance*> untrained;
  for (const std::vector<Item>* split : {&splits.train, &splits.valid, &splits.test}) {
    for (const Item& item : *split) {
      const std::string& name = item.utterance.speaker;
      if (name.empty() || !known.insert(name).second) continue;
      added.insert(name);
      if (split != &splits.train) untrained.push_back(&item.utterance);
    }
  }
  speakers.insert(speakers.end(), added.begin(), added.end());
  if (splits.train.empty() || speakers.size() < 2) return;
  for (const Utterance* utterance : untrained) {
    findings.warning(utterance->finding("the speaker is not in training, so the model cannot learn that voice",
                                        utterance->speaker, "move some of the speaker's utterances to training"));
  }
}

}  // namespace

void assign_speakers(Splits& splits, Vocabulary& vocabulary, Findings& findings) {
  if (!vocabulary.is_closed) learn_speakers(splits, vocabulary.speakers, findings);
  const std::vector<std::string>& speakers = vocabulary.speakers;
  if (speakers.size() < 2) return;
  std::unordered_map<std::string_view, Id> ids;
  for (Id id = 0; const std::string& name : speakers) ids.emplace(name, id++);

  constexpr Id unknown = -1;
  for (std::vector<Item>* split : {&splits.train, &splits.valid, &splits.test}) {
    if (!split->empty() && split->front().utterance.speaker.empty()) {
      findings.warning({.file = split->front().utterance.file,
                        .problem = "the split names no speakers, so it is taken to be the model's first",
                        .found = fmt::format("{} of {}", speakers[0], counted(std::ssize(speakers), "speaker")),
                        .fix = "if it is another voice, name the speaker in a column or in utt2spk"});
      continue;
    }
    for (Item& item : *split) {
      const auto id = ids.find(item.utterance.speaker);
      item.speaker = id == ids.end() ? unknown : id->second;
      if (item.speaker != unknown) continue;
      Finding finding = item.utterance.finding("the model does not know the speaker", item.utterance.speaker,
                                               "correct the name, or add the voice with `sonant train --init-from`");
      finding.expected = "one of " + some_of(speakers, most_names_shown);
      findings.error(std::move(finding));
    }
    std::erase_if(*split, [](const Item& item) { return item.speaker == unknown; });
  }
}

std::string some_of(const std::vector<std::string>& names, Index most) {
  const Index shown = std::min(most, std::ssize(names)), rest = std::ssize(names) - shown;
  return fmt::format("{}{}", fmt::join(names.begin(), names.begin() + shown, ", "),
                     rest > 0 ? fmt::format(" and {} more", with_commas(rest)) : "");
}

}  // namespace sonant::tacotron2
