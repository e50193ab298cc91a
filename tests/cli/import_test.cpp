#include <cmath>

#include "cli/speech_workspace.h"
#include "io/hash.h"
#include "io/safetensors.h"

namespace sonant::test {
namespace {

// A Tacotron 2 of voice.yaml's sizes under torchaudio's names, or NVIDIA's.
class Import : public SpeechWorkspace {
 protected:
  Import() { write_bytes(at("published.yaml"), text_of("voice.yaml") + "text.symbols: torchaudio_characters\n"); }

  static StoredTensors weights(bool is_nvidias = false) {
    static const std::vector<float> values = noise_like(1000, 1), ones(bands, 1);
    const std::string dense = is_nvidias ? ".linear_layer" : "", filter = is_nvidias ? ".conv" : "";
    StoredTensors tensors;
    const auto add = [&](const std::string& name, const std::vector<Index>& shape) {
      Index count = 1;
      for (const Index size : shape) count *= size;
      const std::span<const float> source =
          name.ends_with("running_var") ? std::span(ones) : std::span(values).subspan(tensors.size());
      tensors[(is_nvidias ? "module." : "") + name] = {"F32", shape, bytes_of(source.first(count))};
    };
    const auto add_block = [&](const std::string& name, Index in, Index out) {
      add(name + ".0" + filter + ".weight", {out, in, 5});
      add(name + ".0" + filter + ".bias", {out});
      for (const char* part : {".1.weight", ".1.bias", ".1.running_mean", ".1.running_var"}) add(name + part, {out});
      add(name + ".1.num_batches_tracked", {});
    };
    const auto add_lstm = [&](const std::string& name, const std::string& suffix, Index in, Index units) {
      add(name + ".weight_ih" + suffix, {4 * units, in});
      add(name + ".weight_hh" + suffix, {4 * units, units});
      for (const char* bias : {".bias_ih", ".bias_hh"}) add(name + bias + suffix, {4 * units});
    };
    const auto add_dense = [&](const std::string& name, Index in, Index out, bool has_bias = false) {
      add("decoder." + name + dense + ".weight", {out, in});
      if (has_bias) add("decoder." + name + dense + ".bias", {out});
    };
    add("embedding.weight", {38, 8});
    add_block("encoder.convolutions.0", 8, 8);
    for (const char* direction : {"_l0", "_l0_reverse"}) add_lstm("encoder.lstm", direction, 8, 4);
    add_dense("prenet.layers.0", bands, 8);
    add_dense("prenet.layers.1", 8, 8);
    for (const char* name : {"decoder.attention_rnn", "decoder.decoder_rnn"}) add_lstm(name, "", 16, 8);
    for (const char* name : {"attention_layer.query_layer", "attention_layer.memory_layer"}) add_dense(name, 8, 4);
    add_dense("attention_layer.v", 4, 1);
    add("decoder.attention_layer.location_layer.location_conv" + filter + ".weight", {2, 2, 5});
    add_dense("attention_layer.location_layer.location_dense", 2, 4);
    add_dense("linear_projection", 16, reduction * bands, true);
    add_dense("gate_layer", 16, 1, true);
    add_block("postnet.convolutions.0", bands, 8);
    add_block("postnet.convolutions.1", 8, bands);
    return tensors;
  }

  Outcome import(const StoredTensors& tensors, const std::string& out = "model.safetensors",
                 const std::string& config = "published.yaml") const {
    write_safetensors(at("weights.safetensors"), tensors, {});
    return run({"import", config, "weights.safetensors", "--out", out});
  }
};

TEST_F(Import, BothNamingsGiveOneModelThatSpeaksAndLearns) {
  const Outcome outcome = import(weights());
  ASSERT_TRUE(outcome.is(0));
  EXPECT_FALSE(contains(outcome.messages, "warning")) << outcome.messages;
  ASSERT_TRUE(import(weights(true), "nvidia.safetensors").is(0));
  EXPECT_TRUE(tensors_of("nvidia.safetensors") == tensors_of("model.safetensors"));
  EXPECT_TRUE(say("Quiz?", {}, "model.safetensors").is(0));
  EXPECT_TRUE(train_voice({"--init-from", "model.safetensors"}).is(0));
  EXPECT_EQ(table_of("symbols").size(), 38);
}

TEST_F(Import, NamesTensorsThatDoNotFit) {
  EXPECT_TRUE(import(weights(), "model.safetensors", "tacotron2_nvidia")
                  .is(2, {"embedding.weight is [38, 8]", "[148, 512]", "text.symbols"}));
  StoredTensors tensors = weights();
  const float not_a_number = NAN;
  tensors.at("decoder.gate_layer.bias").bytes = bytes_of(std::span(&not_a_number, 1));
  EXPECT_TRUE(import(tensors).is(3, {"decoder.gate_layer.bias", "not finite"}));
  tensors.erase("decoder.gate_layer.bias");
  EXPECT_TRUE(import(tensors).is(2, {"have no decoder.gate_layer.bias"}));
  EXPECT_FALSE(fs::exists(at("model.safetensors")));
  tensors = weights();
  tensors["speakers.weight"] = tensors.at("embedding.weight");
  EXPECT_TRUE(import(tensors).is(0, {"no place for 1 tensor: speakers.weight"}));
}

TEST_F(Import, AWrongCallSaysWhatToDo) {
  EXPECT_TRUE(import(weights(), "model.safetensors", "voice.yaml").is(2, {"carry no symbols", "text.symbols"}));
  EXPECT_TRUE(import(weights(), "model.safetensors", "tiny.yaml").is(2, {"deepxi recipe cannot import"}));
  EXPECT_TRUE(import(weights(), "weights.safetensors").is(2, {"would overwrite an input"}));
  EXPECT_TRUE(say("fox", {}, "weights.safetensors").is(3, {"not a Sonant model", "sonant import"}));
  const Words command{"import", "published.yaml", "--out", "model.safetensors"};
  EXPECT_TRUE(run(command + Words{"gone.safetensors"}).is(2, {"gone.safetensors does not exist"}));
  write_bytes(at("weights.pt"), "PK");
  EXPECT_TRUE(run(command + Words{"weights.pt"}).is(2, {"scripts/torch_to_safetensors.py"}));
  write_bytes(at("model.safetensors"), "trained for a week");
  EXPECT_TRUE(import(weights()).is(2, {"model.safetensors exists"}));
  const Words repeated = command + Words{"weights.safetensors"};
  EXPECT_TRUE(run(repeated + Words{"--force"}).is(0));
  EXPECT_TRUE(run(repeated).is(0));
}

}  // namespace
}  // namespace sonant::test
