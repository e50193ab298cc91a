#include <nlohmann/json.hpp>

#include <cmath>

#include "cli/speech_workspace.h"
#include "io/hash.h"
#include "io/npy.h"
#include "io/safetensors.h"
#include "support/op_check.h"

namespace sonant::test {
namespace {

constexpr const char* tiny_vocoder = R"(recipe: hifigan
data: {root: speech, segment_frames: 2}
audio: {sample_rate: 16000, fft_size: 512, window: 512, hop: 400, n_mels: 20}
model: {size: v3, channels: 8, strides: [20, 20]}
discriminator: {periods: [], scales: 0, channels: 128}
train: {max_steps: 2, batch_size: 2, log_every: 1}
)";

class Vocoder : public SpeechWorkspace {
 protected:
  Vocoder() { write_bytes(at("vocoder.yaml"), tiny_vocoder); }

  Outcome check_vocoder(const Words& settings = {}) const { return run(Words{"validate", "vocoder.yaml"} + settings); }
  Outcome train_vocoder(const Words& settings = {}, const std::string& out = "vocoder") const {
    return run(Words{"train", "vocoder.yaml", "--out", out} + settings);
  }
  Outcome vocode(const Words& inputs, const std::string& model = "vocoder") const {
    return run(Words{"vocode", model, "--out", "out"} + inputs);
  }
  std::vector<float> sound(const std::string& stem) const { return read_audio(at("out/" + stem + ".wav")).samples; }
  void align_voice() {
    add_clip("speech/wavs/e.wav");
    write_bytes(at("speech/valid.csv"), "e|A red hen.\n");
    ASSERT_TRUE(train_voice({"data.valid=valid.csv"}).is(0));
    ASSERT_TRUE(run({"align", "run", "--out", "aligned"}).is(0));
  }

  const Words adversarial{"discriminator.periods=[3]", "discriminator.scales=1"};
};

TEST_F(Vocoder, ResumesBitForBitAcrossTheStartOfTheDiscriminators) {
  const Words settings = adversarial + Words{"loss.spectral_steps=2", "train.schedule=constant"};
  ASSERT_TRUE(train_vocoder(settings + Words{"train.max_steps=5"}, "whole").is(0));
  ASSERT_TRUE(train_vocoder(settings + Words{"train.max_steps=1"}).is(0));
  for (const std::string steps : {"3", "5"}) ASSERT_TRUE(run({"resume", "vocoder", "train.max_steps=" + steps}).is(0));
  const Tensors expected = tensors_of(checkpoint(5, "whole"));
  EXPECT_TRUE(tensors_of(checkpoint(5, "vocoder")) == expected);
  for (const std::string name : {"generator.first.direction", "discriminator.scales.0.last.direction"})
    EXPECT_GT(std::ranges::max(expected.at("optimizer.variance." + name)), 0) << name;
  EXPECT_EQ(logged_steps("spectral", "whole"), (std::vector<Index>{1, 2}));
  EXPECT_EQ(logged_steps("adversarial", "whole"), (std::vector<Index>{3, 4, 5}));
}

TEST_F(Vocoder, ReadsEveryLayoutWithoutBeingTold) {
  EXPECT_TRUE(check_vocoder().is(0, {"metadata.csv: 3 utterances for the training split"}));
  EXPECT_TRUE(check_vocoder({"data.root=speech/wavs"}).is(0, {"3 utterances for the training split"}));
  add_baker_corpus();
  EXPECT_TRUE(check_vocoder({"data.root=baker"}).is(0, {"000001-010000.txt: 2 utterances"}));
  for (const std::string name : {"ann/1.wav", "bob/1.wav", "train/2.FLAC", "val/3.wav", "test/4.wav"})
    add_clip("folder/" + name);
  EXPECT_TRUE(check_vocoder({"data.root=folder"})
                  .is(0, {"3 utterances for the training", "val: 1 utterance", "test: 1 utterance"}));
  EXPECT_TRUE(check({"data.format=audio"}).is(2, {"data.format"}));
}

TEST_F(Vocoder, TrainsOnADumpsWaveformsIfItsMelsFitThem) {
  write_bytes(at("dump/ljspeech_mapper.json"), R"({"symbol_to_id": {"pad": 0, "a": 1}, "speakers_map": {}})");
  for (int seed = 0; const std::string split : {"train", "valid"}) {
    for (const std::string folder_name : {"ids", "raw-feats", "wavs"})
      fs::create_directories(at("dump") / split / folder_name);
    write_npy(at("dump") / split / "ids" / (split + "-ids.npy"), std::vector<Index>{1, 1}, {2});
    write_npy(at("dump") / split / "raw-feats" / (split + "-raw-feats.npy"), std::vector<float>(30 * bands),
              {30, bands});
    write_npy(at("dump") / split / "wavs" / (split + "-wave.npy"), speech_like(30 * hop, rate, ++seed), {30 * hop});
  }
  EXPECT_TRUE(train_vocoder({"data.root=dump"}).is(0));
  EXPECT_TRUE(
      check_vocoder({"data.root=dump", "audio.hop=200", "model.strides=[20,10]"}).is(3, {"30 frames", "60 frames"}));
}

TEST_F(Vocoder, PadsAClipThatIsShorterThanASegment) {
  EXPECT_TRUE(train_vocoder({"data.segment_frames=60"}).is(0));
  for (const double loss : logged("loss", "vocoder")) EXPECT_GT(loss, 0);
  EXPECT_EQ(logged("skipped_steps", "vocoder"), (std::vector<double>{0, 0}));
  EXPECT_GT(logged("padding_share", "vocoder")[0], 0.2);
}

TEST_F(Vocoder, StridesThatMissTheHopAreRefusedWithOthersThatFit) {
  EXPECT_TRUE(check_vocoder({"audio.hop=200"}).is(2, {"multiply to 400", "audio.hop is 200", "[8, 5, 5]"}));
}

TEST_F(Vocoder, FineTunesOnAlignedMelsAndGainsDiscriminators) {
  align_voice();
  ASSERT_TRUE(train_vocoder().is(0));
  const Words tune{"train", "hifigan_finetune", "data.segment_frames=2", "train.max_steps=1", "--init-from", "vocoder"};
  EXPECT_TRUE(run(tune + adversarial + Words{"data.root=aligned", "--out", "tuned"})
                  .is(0, {"4 utterances for the training split", "valid: 1 utterance for the validation split",
                          "stored beside the recordings", "new tensor: discriminator."}));

  // The stored mels, and not the recordings' own, are what it learns from.
  fs::create_directories(at("recorded/valid"));
  for (const std::string name : {"a.wav", "b.wav", "c.wav", "d.wav", "valid/e.wav"})
    fs::copy(at("aligned/" + name), at("recorded/" + name));
  ASSERT_TRUE(run(tune + adversarial + Words{"data.root=recorded", "--out", "plain"}).is(0));
  EXPECT_NE(logged("mel", "tuned"), logged("mel", "plain"));
}

TEST_F(Vocoder, EvaluateRecognisesTrainedRecordingsAcrossAlign) {
  align_voice();
  ASSERT_TRUE(train_vocoder({"data.root=aligned"}, "tuned").is(0));
  const Json original = json_of({"evaluate", "tuned", "data.root=speech", "data.test=metadata.csv"});
  EXPECT_EQ(original.at("name"), "train");
  EXPECT_EQ(original.at("trained_items"), 4);

  ASSERT_TRUE(train_vocoder({"data.train=valid.csv", "data.valid=metadata.csv"}).is(0));
  const Json aligned = json_of({"evaluate", "vocoder", "data.root=aligned", "data.train=", "data.valid="});
  EXPECT_EQ(aligned.at("name"), "train");
}

TEST_F(Vocoder, StoredMelsThatDoNotFitAreFindings) {
  align_voice();
  EXPECT_TRUE(check_vocoder({"data.root=aligned", "audio.preset=hifigan"}).is(3, {"preset nvidia", "preset hifigan"}));
  write_npy(at("aligned/a-mel.npy"), std::vector<float>(7 * bands), {7, bands});
  write_npy(at("aligned/b-mel.npy"), std::vector<float>(44 * 3), {44, 3});
  fs::remove(at("aligned/c-mel.npy"));
  EXPECT_TRUE(check_vocoder({"data.root=aligned"})
                  .is(3, {"a-mel.npy: 7 frames", "42 frames", "b-mel.npy: 3 bands", "20 bands", "c-mel.npy"}));
}

TEST_F(Vocoder, StoredMelsAreNeverPassedOverOrStale) {
  align_voice();
  fs::create_directory(at("voices"));
  fs::copy(at("aligned"), at("voices/ann"));
  EXPECT_TRUE(contains(check_vocoder({"data.root=voices"}).output, "stored beside the recordings"));
  write_npy(at("voices/ann/a-mel.npy"), std::vector<float>(42 * bands, -80), {42, bands});  // decibels
  EXPECT_TRUE(check_vocoder({"data.root=voices"}).is(3, {"far too large", "a-mel.npy"}));
  fs::remove(at("voices/ann/features.yaml"));
  EXPECT_TRUE(check_vocoder({"data.root=voices"}).is(3, {"ann/features.yaml"}));

  set_rows("a|A red fox.\nb|The fox, again.\nc|Hello there.\n");
  EXPECT_TRUE(run({"align", "run", "--out", "aligned"}).is(2, {"d-mel.npy", "not of this corpus"}));
}

TEST_F(Vocoder, NeverReplacesTheRecordingBesideAMel) {
  ASSERT_TRUE(train_vocoder().is(0));
  write_npy(at("speech/wavs/a.npy"), std::vector<float>(5 * bands, -3), {5, bands});
  const std::string recording = text_of("speech/wavs/a.wav");
  EXPECT_TRUE(
      run({"vocode", "vocoder", "speech/wavs/a.npy", "--out", "speech/wavs"}).is(2, {"Sonant did not write it"}));
  EXPECT_EQ(text_of("speech/wavs/a.wav"), recording);
  EXPECT_TRUE(run({"vocode", "vocoder", "speech/wavs/a.npy", "--out", "a.wav"}).is(2, {"must name a directory"}));
  write_npy(at("linear.npy"), std::vector<float>(5 * bands, 0.01F), {5, bands});
  EXPECT_TRUE(vocode({"linear.npy"}).is(3, {"only positive values"}));
}

TEST_F(Vocoder, ReportsMelsInAnotherScale) {
  ASSERT_TRUE(train_vocoder().is(0));
  const auto vocode_scaled = [&](float scale, float offset, float min_value) {
    // The first half is digital silence.
    std::vector<float> mel(200 * bands, std::log(1e-5F));
    mel.append_range(random_tensor({200, bands}, 1, -8, -2).values());
    for (float& value : mel) value = std::max(scale * value + offset, min_value);
    write_npy(at("scaled.npy"), mel, {400, bands});
    return vocode({"scaled.npy"});
  };
  const Outcome control = vocode_scaled(1, 0, -100);
  EXPECT_TRUE(control.is(0));
  EXPECT_FALSE(contains(control.messages, "range")) << control.messages;
  EXPECT_TRUE(vocode_scaled(0.1F, 1, 0).is(3, {"only positive values or zeros", "natural logarithms"}));
  EXPECT_TRUE(vocode_scaled(3, 0, -100).is(0, {"value range of 1 mel", "scaled.npy", "decibels"}));
  EXPECT_TRUE(vocode_scaled(0.3F, 2.5F, -100).is(0, {"standardised"}));
  EXPECT_TRUE(vocode_scaled(0.8F, 3, -4).is(0, {"values from -4 to", "another floor"}));
}

TEST_F(Vocoder, EvaluatesBesideGriffinLim) {
  ASSERT_TRUE(train_vocoder().is(0));
  const Json result = json_of({"evaluate", "vocoder"});
  EXPECT_GT(result["baseline"]["stoi"], result["metrics"]["stoi"]);
  EXPECT_LT(result["baseline"]["mel_error"], result["metrics"]["mel_error"]);
  EXPECT_EQ(json_of({"evaluate", "vocoder", "data.root=speech/wavs", "data.test=.", "--include-trained"})["items"], 4);
  EXPECT_TRUE(contains(run({"evaluate", "vocoder"}).output, "In brackets: Griffin-Lim"));
}

TEST_F(Vocoder, GivesARecordingAsManySamplesAsItHad) {
  for (const std::string preset : {"nvidia", "hifigan"}) {
    ASSERT_TRUE(train_vocoder({"audio.preset=" + preset}, preset).is(0));
    for (const Index samples : {1, 399, 401, 70'001}) add_speech("in/" + std::to_string(samples) + ".wav", samples);
    write_audio(at("in/stereo.flac"), noise_like(6000, 1), 48'000, 2);
    ASSERT_TRUE(vocode({"in"}, preset).is(0, {"wrote 5 files"}));
    for (const Index samples : {1, 399, 401, 70'001}) EXPECT_EQ(sound(std::to_string(samples)).size(), samples);
    EXPECT_EQ(sound("stereo").size(), 1000);
  }
}

TEST_F(Vocoder, SpeaksAVoicesMelInEitherLayoutAsSynthesizeDoes) {
  ASSERT_TRUE(train_voice().is(0));
  ASSERT_TRUE(train_vocoder().is(0));
  const std::vector<float> mel = mel_of("A red fox.", {"--vocoder", "vocoder"});
  const Index frames = std::ssize(mel) / bands;
  std::vector<float> transposed(mel.size());
  for (Index cell = 0; cell < frames * bands; ++cell) transposed[cell % bands * frames + cell / bands] = mel[cell];
  write_npy(at("theirs.npy"), transposed, {1, bands, frames});
  ASSERT_TRUE(vocode({"said.npy", "theirs.npy"}).is(0, {"1 mel came with no features.yaml"}));
  EXPECT_EQ(sound("said").size(), frames * hop);
  EXPECT_TRUE(sound("said") == read_audio(at("said.wav")).samples);
  EXPECT_TRUE(sound("theirs") == sound("said"));
}

TEST_F(Vocoder, RefusesAMelOfAnotherDefinitionWithBoth) {
  align_voice();
  ASSERT_TRUE(train_vocoder({"audio.hop=200", "model.strides=[20,10]"}).is(0));
  EXPECT_TRUE(say("A fox.", {"--vocoder", "vocoder"}).is(2, {"hop 400", "hop 200"}));
  EXPECT_FALSE(fs::exists(at("said.wav")));
  EXPECT_TRUE(say("A fox.", {"--vocoder", "run"}).is(2, {"needs a hifigan model"}));
  mel_of("A fox.");
  for (const std::string input : {"said.npy", "aligned"}) EXPECT_TRUE(vocode({input}).is(3, {"hop 400", "hop 200"}));
  write_npy(at("wide.npy"), std::vector<float>(5 * 80), {5, 80});
  EXPECT_TRUE(vocode({"speech/wavs", "wide.npy"}).is(3, {"[5, 80]", "20 bands"}));
  EXPECT_FALSE(fs::exists(at("out")));
}

TEST_F(Vocoder, NamesAFaultyInputAndDoesTheRest) {
  ASSERT_TRUE(train_vocoder().is(0));
  std::vector<float> mel(5 * bands);
  mel[3 * bands] = NAN;
  write_npy(at("nan.npy"), mel, {5, bands});
  write_bytes(at("text.wav"), "no sound");
  EXPECT_TRUE(vocode({"nan.npy", "text.wav", "speech/wavs/a.wav"}).is(3, {"nan.npy holds nan in frame 3", "text.wav"}));
  EXPECT_EQ(files_in("out"), Words{"a.wav"});
}

TEST_F(Vocoder, ImportsAGeneratorWhoseNormIsFoldedIn) {
  std::map<std::string, Tensor> weights;
  const auto add_layer = [&](const std::string& name, const Shape& shape, Index outputs) {
    weights[name + ".weight"] = random_tensor(shape, static_cast<int>(weights.size()), -0.2F, 0.2F);
    weights[name + ".bias"] = random_tensor({outputs}, 1);
  };
  add_layer("conv_pre", {8, bands, 7}, 8);
  add_layer("conv_post", {1, 2, 7}, 1);
  for (Index block = 0; block < 6; ++block) {
    const Index channels = block < 3 ? 4 : 2;
    add_layer("ups." + std::to_string(block / 3), {2 * channels, channels, 40}, channels);
    for (const std::string unit : {"0", "1"})
      add_layer("resblocks." + std::to_string(block) + ".convs." + unit, {channels, channels, 3 + block % 3 * 2},
                channels);
  }
  StoredTensors tensors;
  for (const auto& [name, tensor] : weights)
    tensors[name] = {"F32", tensor.shape(), bytes_of(std::span(tensor.data(), tensor.count()))};
  write_safetensors(at("theirs.safetensors"), tensors, {});

  write_bytes(at("v1.yaml"), "recipe: hifigan\n");
  EXPECT_TRUE(run({"import", "v1.yaml", "theirs.safetensors", "--out", "no.safetensors"})
                  .is(2, {"[8, 20, 7]", "[512, 80, 7]"}));
  ASSERT_TRUE(run({"import", "vocoder.yaml", "theirs.safetensors", "--out", "ours.safetensors"}).is(0));
  double square = 0;
  for (const float value : weights["conv_post.weight"].values()) square += value * value;
  EXPECT_NEAR(tensors_of("ours.safetensors").at("generator.last.length")[0], std::sqrt(square), 1e-6);
  EXPECT_TRUE(vocode({"speech/wavs/a.wav"}, "ours.safetensors").is(0));
}

}  // namespace
}  // namespace sonant::test
