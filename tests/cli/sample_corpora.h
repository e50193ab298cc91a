#pragma once

#include <functional>
#include <ostream>

#include "cli/workspace.h"

namespace sonant::test {

// A tiny model of one recipe, with a sound corpus in one of the layouts that it reads.
struct SampleCorpus {
  std::string name;
  std::string settings;                       // YAML, without data.root
  std::map<std::string, std::string> texts;   // files under the root, and their bytes
  Words recordings;                           // under the root; those of training come first
  std::function<void(const fs::path&)> more;  // writes any other files

  friend std::ostream& operator<<(std::ostream& stream, const SampleCorpus& corpus) { return stream << corpus.name; }
};

// Every recipe with every reader. A new recipe or layout joins this list, and so gets the tests that use it.
const std::vector<SampleCorpus>& sample_corpora();
std::vector<SampleCorpus> sample_corpora(const Words& names);

// Has sample.yaml, and the parameter's corpus in sample/.
class SampleWorkspace : public Workspace, public testing::WithParamInterface<SampleCorpus> {
 protected:
  SampleWorkspace() { reset(); }

  // Writes both anew, and removes the run.
  void reset() const;

  fs::path recording(std::size_t place) const { return at("sample") / GetParam().recordings.at(place); }

  Outcome check(const Words& settings = {}) const { return run(Words{"validate", "sample.yaml"} + settings); }
  Outcome learn(const Words& settings = {}) const;
  Tensors weights() const { return tensors_of("run/model.safetensors"); }
};

}  // namespace sonant::test

#define SUITE_ON_CORPORA(Suite, corpora)   \
  class Suite : public SampleWorkspace {}; \
  INSTANTIATE_TEST_SUITE_P(, Suite, testing::ValuesIn(corpora), testing::PrintToStringParamName())
