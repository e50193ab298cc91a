#pragma once

#include "cli/workspace.h"

namespace sonant::test {

// Adds voice.yaml, a tiny Tacotron 2, and its corpus in speech/: four utterances in LJSpeech's layout.
class SpeechWorkspace : public Workspace {
 protected:
  static constexpr Index hop = 400, bands = 20, reduction = 2;
  static constexpr const char* rows = "a|A red fox.\nb|The fox, again.\nc|Hello there.\nd|Ten red hens.\n";

  SpeechWorkspace();

  void set_rows(const std::string& text) const { write_bytes(at("speech/metadata.csv"), text); }
  void add_clip(const fs::path& name) { add_speech(name, rate); }

  // Each returns the settings that choose it.
  Words add_baker_corpus(const std::string& more_lines = "");
  Words add_corpus_of_two_speakers();

  Outcome check(const Words& settings = {}) const { return run(Words{"validate", "voice.yaml"} + settings); }
  Outcome train_voice(const Words& settings = {}, const std::string& out = "run") const;
  Outcome say(const std::string& text, const Words& options = {}, const std::string& model = "run") const;

  // The mel that a text is spoken as.
  std::vector<float> mel_of(const std::string& text, const Words& options = {}, const std::string& model = "run") const;

  Words table_of(const std::string& name, const std::string& run = "run") const;

  // Rewrites the model in run/.
  void set_tensor(const std::string& name, const std::vector<float>& values) const;
  // So that it stops at its first step or never does.
  void set_stop_bias(float bias) const { set_tensor("decoder.stop.bias", {bias}); }
};

}  // namespace sonant::test
