#include "cli/sample_corpora.h"
#include "io/config.h"
#include "io/safetensors.h"
#include "io/scalars.h"

namespace sonant::test {
namespace {

SUITE_ON_CORPORA(ForeignModel,
                 sample_corpora({"deepxi", "tacotron2_lists", "hifigan_folder", "transducer_lists", "tagger_columns"}));

// With a right checksum, as anybody can give it.
void copy_with(const fs::path& model, const fs::path& copy, const Words& overrides, const StoredTensors& changed = {}) {
  const SafetensorsFile file(model);
  Metadata metadata = file.metadata();
  Config config = Config::from_file(model.parent_path() / "config.yaml");  // It has the corpus's paths.
  config.apply_overrides(overrides);
  std::string& yaml = metadata["settings"] = "";
  for (const ConfigEntry& entry : config.entries()) {
    yaml += entry.key + (entry.is_list ? ": [" : ": ");
    for (const std::string& item : entry.items) yaml += yaml_string(item) + (entry.is_list ? "," : "");
    yaml += entry.is_list ? "]\n" : "\n";
  }
  StoredTensors tensors = changed;
  tensors.insert(file.tensors().begin(), file.tensors().end());
  write_safetensors(copy, tensors, metadata);
}

TEST_P(ForeignModel, ChoosesNoPlaceToWriteAndGetsNoMoreMemoryThanItsTensors) {
  ASSERT_TRUE(learn().is(0));
  const fs::path model = at("run/model.safetensors"), copy = at("foreign.safetensors");
  fs::create_directory(at("theirs"));
  copy_with(model, copy, {"data.cache=" + at("theirs").string()});
  EXPECT_TRUE(run({"evaluate", copy}).is(0));
  EXPECT_TRUE(learn({"--init-from", copy}).is(0));
  EXPECT_TRUE(fs::is_empty(at("theirs")));

  const std::map<std::string, Words> huge{
      {"deepxi", {"model.width=16384", "model.bottleneck=16384", "model.blocks=1000"}},
      {"tacotron2", {"model.postnet=8192", "model.postnet_layers=32", "model.postnet_taps=63"}},
      {"hifigan", {"model.size=v1", "model.channels=2048"}},
      {"transducer", {"model.encoder=4096", "model.layers=32"}},
      {"tagger", {"model.lstm=4096", "model.layers=8"}}};
  copy_with(model, copy, huge.at(GetParam().name.substr(0, GetParam().name.find('_'))));
  EXPECT_TRUE(run({"evaluate", copy}).is(3, {"does not fit its own settings"}));
  EXPECT_TRUE(run({"train", "sample.yaml", "--init-from", copy, "--out", "tuned"}).is(2, {"was trained with"}));

  if (GetParam().name.starts_with("tacotron2")) {
    copy_with(model, copy, {"audio.sample_rate=768000", "audio.fft_size=16384", "audio.hop=4"});
    EXPECT_TRUE(
        run({"synthesize", copy, "--text", "a", "--out", "a.wav"}).is(2, {"audio.hop is 4, but must be at least"}));
  }

  const std::string zeros(20'000'001, '\0');
  copy_with(model, copy, {}, {{"table.any", {"U8", {std::ssize(zeros)}, zeros}}});
  EXPECT_TRUE(run({"evaluate", copy}).is(3, {"more than 20,000,000 entries"}));
}

}  // namespace
}  // namespace sonant::test
