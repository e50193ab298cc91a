#pragma once

#include "cli/speech_workspace.h"

namespace sonant::test {

// Trains tiny taggers from the shipped configs, on what is in words/, into tagger/.
class TaggerWorkspace : public SpeechWorkspace {
 protected:
  static constexpr const char* entities =
      "Ann NNP B-PER\nLee NNP I-PER\nsees VBZ O\nRome NNP B-LOC\n\n# # B-NP\nsees VBZ O\nAnn NNP B-PER\n\n";

  void add_splits(const std::string& sentences, const std::string& extension = ".txt") const {
    for (const std::string split : {"train", "dev"}) write_bytes(at("words/" + split + extension), sentences);
  }

  Outcome check_words(const Words& settings = {}, const std::string& config = "tagger_columns") const {
    return run(Words{"validate", config, "data.root=words"} + settings);
  }

  Outcome train_tagger(const Words& settings = {}, const std::string& config = "tagger_columns",
                       const std::string& out = "tagger") const {
    return run(Words{"train", config, "data.root=words", "model.embedding=16", "model.lstm=16", "train.max_steps=150",
                     "train.learning_rate=0.03", "train.warmup_steps=5", "--out", out} +
               settings);
  }

  Outcome tag(const std::string& bytes, const Words& options = {}) const {
    write_bytes(at("input"), bytes);
    return run(Words{"tag", "tagger", "input"} + options);
  }
};

}  // namespace sonant::test
