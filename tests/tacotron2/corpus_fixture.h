#pragma once

#include "io/message_of.h"
#include "support/audio_files.h"
#include "support/files.h"
#include "tacotron2/corpus.h"

namespace sonant::tacotron2 {

using Strings = std::vector<std::string>;

// A corpus on disk, read at 8 kHz with 100 frames a second.
class CorpusFixture : public testing::Test {
 protected:
  static constexpr Index rate = 8000, hop = 80, bands = 8;

  CorpusFixture() { data = {.root = folder / "corpus", .cache = folder / "cache"}; }

  Corpus::Context context() const { return {settings, text, mel, data, reduction, 1}; }

  // `how` is a CacheUse for every split, or an optional Split. The model is new until keep_vocabulary().
  template <class How = CacheUse>
  const Corpus& read(How how = CacheUse::fill) {
    findings = {};
    if (!vocabulary || vocabulary->is_new) vocabulary.emplace(Vocabulary{TextFrontend(text)});
    return corpus.emplace(context(), *vocabulary, how, findings);
  }

  void keep_vocabulary(bool is_closed) {
    vocabulary.emplace(Vocabulary{TextFrontend::restore(vocabulary->frontend.tables()), Strings(vocabulary->speakers),
                                  is_closed, false});
    if (!is_closed) vocabulary->frontend.adapt(text);
  }

  // As "file:line id: problem".
  static Strings lines_of(const std::vector<Finding>& list) {
    Strings lines;
    for (const Finding& one : list)
      lines.push_back(one.file + ':' + std::to_string(one.line) + ' ' + one.id + ": " + one.problem);
    return lines;
  }

  static Strings ids_of(const std::vector<Item>& items) {
    Strings ids;
    for (const Item& item : items) ids.push_back(item.utterance.id);
    return ids;
  }

  test::TemporaryFolder folder;
  SpeechCorpusSettings settings;
  TextSettings text;
  MelDefinition mel{.sample_rate = rate, .fft_size = 256, .window = 256, .hop = hop, .n_mels = bands};
  DataSettings data;
  Index reduction = 1;
  std::optional<Vocabulary> vocabulary;
  Findings findings;
  std::optional<Corpus> corpus;
};

}  // namespace sonant::tacotron2
