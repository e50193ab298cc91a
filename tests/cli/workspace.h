#pragma once

#include <nlohmann/json_fwd.hpp>

#include "support/audio_files.h"
#include "support/program.h"

namespace sonant::test {

namespace fs = std::filesystem;

using Json = nlohmann::json;
using Tensors = std::map<std::string, std::vector<float>>;

// A working folder with tiny.yaml, and a Deep Xi corpus of training files and one validation pair in corpus/.
class Workspace : public testing::Test {
 protected:
  static constexpr Index rate = 16'000, clip_samples = 9600;

  Workspace();

  fs::path at(const fs::path& name) const { return folder / name; }
  std::string text_of(const fs::path& name) const { return read_bytes(at(name)); }
  Words files_in(const fs::path& name) const;

  // Every call writes another recording.
  void add_speech(const fs::path& name, Index samples = clip_samples);
  void add_noise(const fs::path& name, Index samples = clip_samples);
  void add_validation_pair(const std::string& name);
  void add_test_pair(const std::string& clean_name, const std::string& noisy_name, Index samples = clip_samples);

  Outcome run(const Words& arguments, const Conditions& conditions = {}) const;
  Outcome validate(const Words& settings = {}) const { return run(Words{"validate", "tiny.yaml"} + settings); }
  Outcome train(const Words& settings = {}, const std::string& out = "run") const;

  // What a command that succeeds prints with --json.
  Json json_of(const Words& arguments) const;

  static std::string checkpoint(Index step, const std::string& run = "run");
  Tensors tensors_of(const fs::path& name) const;

  // From the rows of a run's metrics.jsonl that have `key`, in their order.
  std::vector<double> logged(const std::string& key, const std::string& run = "run") const;
  std::vector<Index> logged_steps(const std::string& key, const std::string& run = "run") const;

  TemporaryFolder folder;

 private:
  int seed_ = 0;
};

inline bool contains(const std::string& text, const std::string& phrase) {
  return text.find(phrase) != std::string::npos;
}

}  // namespace sonant::test
