#include <fcntl.h>
#include <fmt/core.h>
#include <nlohmann/json.hpp>
#include <unistd.h>

#include <cmath>

#include "cli/speech_workspace.h"

namespace sonant::test {
namespace {

// Trains tiny recognisers from the shipped config, on Kaldi folders in tunes/ whose letters are tones, and whose
// dots are silence.
class Recognition : public SpeechWorkspace {
 protected:
  Recognition() {
    Words tunes{"a", "b", "c", "ab", "ba", "ac", "ca", "bc", "cb", "a b", "b c", "c a", "a c", "abc", "cab", "ac b"};
    for (const std::string tune : {"ab", "ca", "bc", "ba"})
      tunes.insert(tunes.end(), {std::string(10, '.') + tune + "......", tune + std::string(16, '.')});
    add_split("train", tunes);
    add_split("valid", {"bca", "b ac"});
  }

  static std::vector<float> tune_of(const std::string& text) {
    std::vector<float> samples;
    for (const char letter : "." + text + ".") {
      for (int i = 0; i < 1600; ++i)
        samples.push_back(letter == '.'
                              ? 0
                              : 0.3F * std::sin(static_cast<float>(i) *
                                                (letter == ' ' ? 2.5F : 0.4F * static_cast<float>(letter - 96))));
    }
    return samples;
  }

  void add_split(const std::string& split, const Words& tunes, const Words& texts = {}) const {
    std::string recordings, listing, speakers;
    for (std::size_t place = 0; place < tunes.size(); ++place) {
      const std::string id = split + std::to_string(place);
      write_audio(at("tunes/" + id + ".wav"), tune_of(tunes[place]), rate);
      recordings += fmt::format("{0} {0}.wav\n", id);
      listing += fmt::format("{} {}\n", id, (texts.empty() ? tunes : texts)[place]);
      speakers += fmt::format("{} {}\n", id, place == 0 ? "ann" : "bob");
    }
    write_bytes(at("tunes/" + split + "/wav.scp"), recordings);
    write_bytes(at("tunes/" + split + "/text"), listing);
    write_bytes(at("tunes/" + split + "/utt2spk"), speakers);
  }

  static Words command(const std::string& name) {
    return {name,
            "transducer_an4",
            "data.root=tunes",
            "audio.n_mels=20",
            "model.encoder=16",
            "model.layers=1",
            "model.convolutions=2",
            "model.embedding=8",
            "model.joint=16"};
  }

  Outcome learn(Index steps, const Words& settings = {}, const std::string& out = "run") const {
    return run(command("train") +
               Words{"train.max_steps=" + std::to_string(steps), "train.batch_size=8", "train.learning_rate=0.02",
                     "train.warmup_steps=1", "model.dropout=0", "augment.band_masks=0", "augment.time_masks=0", "--out",
                     out} +
               settings);
  }
};

TEST_F(Recognition, LearnsTunesAndWritesThemDown) {
  ASSERT_TRUE(learn(600, {"train.eval_every=600"}).is(0, {"wer"}));
  write_audio(at("new/one.wav"), tune_of("cab"), rate);
  write_audio(at("new/deeper/two.FLAC"), tune_of("a c"), rate);
  write_audio(at("silence.wav"), std::vector<float>(rate), rate);
  std::vector<float> long_tune;
  for (const std::string text : {"ab", "ca", "bc", "ba"}) {
    for (const float sample : tune_of(text)) long_tune.insert(long_tune.end(), {sample, sample});
    long_tune.resize(round_up(std::ssize(long_tune), 6 * rate));
  }
  write_audio(at("long.wav"), long_tune, rate, 2);
  for (const std::string beam : {"1", "8"}) {
    const Outcome outcome =
        run({"transcribe", "run", "silence.wav", "new", "long.wav", "--beam", beam, "--piece-seconds", "2"});
    EXPECT_TRUE(outcome.is(0, {"transcribed 4 files"}));
    EXPECT_EQ(outcome.output, "silence\t\ntwo\ta c\none\tcab\nlong\tab ca bc ba\n");
  }

  // The texts are wrong on purpose, and one has a letter that the model lacks.
  add_split("test", {"a b", "b c", "c a", "ab"}, {"A, b!", "b ab c", "c", "az"});
  const Json report = json_of({"evaluate", "run"});
  EXPECT_EQ(report["name"], "train");  // These recordings are identical to training recordings.
  for (const auto& [name, errors] : {std::pair("wer", 3), {"wer_sub", 1}, {"wer_del", 1}, {"wer_ins", 1}})
    EXPECT_DOUBLE_EQ(report["metrics"][name], errors / 7.0) << name;
  for (const auto& [name, errors] : {std::pair("cer", 6), {"cer_sub", 1}, {"cer_del", 3}, {"cer_ins", 2}})
    EXPECT_DOUBLE_EQ(report["metrics"][name], errors / 12.0) << name;
  EXPECT_EQ(report["by_speaker"][0]["metrics"]["wer"], 0);
  ASSERT_EQ(report["worst"].size(), 3);
  EXPECT_EQ(report["worst"][0]["hypothesis"], "b c");
  const Outcome shown = run({"evaluate", "run"});
  EXPECT_TRUE(shown.is(0, {"cannot write a character", "U+007A"}));
  EXPECT_TRUE(contains(shown.output, "test1: 1 error in 3 words\n  text   b ab c\n  heard  b ** c\n           D\n"))
      << shown.output;
}

TEST_F(Recognition, FindsEveryFaultBeforeStepOne) {
  add_split("test", {"a", "b", "c", "ab"}, {std::string(400, 'a'), "?!", "c [noise]", "ab"});
  write_bytes(at("tunes/valid/wav.scp"), "valid0 valid0.wav\nvalid1 touch ran |\n");
  write_bytes(at("tunes/test3.wav"), "not audio");
  EXPECT_TRUE(learn(1).is(3, {"test/text:1", "cannot fit its audio", "400 characters in 0.31 s", "nothing to speak",
                              "a tag is taken out", "valid/wav.scp:2", "never runs one", "test/text:4"}));
  EXPECT_FALSE(fs::exists(at("ran")));
  EXPECT_TRUE(learn(1, {"data.on_error=skip"}, "skipped").is(0));
  EXPECT_EQ(json_of({"evaluate", "skipped"})["left_out"], 3);
  for (const std::string setting : {"data.format=dump", "model.subsampling=3", "model.subsampling=8", "search.beam=0"})
    EXPECT_TRUE(run(command("validate") + Words{setting}).is(2, {setting.substr(0, setting.find('='))}));
}

TEST_F(Recognition, ReadsSegmentsAndTheOtherFormats) {
  write_audio(at("tunes/both.wav"), tune_of("ab..ca"), rate);
  write_bytes(at("tunes/test/wav.scp"), "both both.wav\n");
  write_bytes(at("tunes/test/segments"), "first both 0 0.4\nsecond both 0.4 -1\n");
  write_bytes(at("tunes/test/text"), "first ab\nsecond ca\n");
  ASSERT_TRUE(learn(1).is(0));
  EXPECT_EQ(json_of({"evaluate", "run"})["items"], 2);

  ASSERT_TRUE(
      run(Words{"train", "transducer_an4", "--init-from", "run", "--out", "tuned"}).is(2, {"was trained with"}));
  Words tuning = command("train") + Words{"train.max_steps=1", "--init-from", "run", "--out", "tuned"};
  tuning[2] = "data.root=speech";
  ASSERT_TRUE(run(tuning + Words{"data.format=ljspeech"}).is(0, {"joint.bias has", "new rows"}));
  const Words symbols = table_of("symbols", "tuned");
  EXPECT_EQ(Words(symbols.begin(), symbols.begin() + 5), table_of("symbols"));

  Words checking = command("validate");
  checking.erase(checking.begin() + 2);
  EXPECT_TRUE(contains(run(checking + add_baker_corpus()).output, "你"));
}

TEST_F(Recognition, ScoresTheTrainingListWhenItIsNamedAsTheTestSplit) {
  ASSERT_TRUE(learn(1).is(0));
  EXPECT_EQ(json_of({"evaluate", "run", "data.test=train"})["items"], 24);
}

TEST_F(Recognition, HearsNothingInSteadyNoiseWhereverItIsCut) {
  ASSERT_TRUE(learn(1).is(0));
  std::vector<float> fading = noise_like(2 * rate + rate / 5, 1);
  for (std::size_t i = 0; i < fading.size(); ++i)
    fading[i] *= 1 - 0.3F * static_cast<float>(i) / static_cast<float>(fading.size());
  write_audio(at("noise.wav"), fading, rate);
  write_audio(at("click.wav"), {0.5F}, rate);
  EXPECT_EQ(run({"transcribe", "run", "noise.wav", "click.wav", "--piece-seconds", "2"}).output, "noise\t\nclick\t\n");
}

TEST_F(Recognition, TranscribeFailsIfItsTextCannotBeWritten) {
  ASSERT_TRUE(learn(1).is(0));
  const int full = open("/dev/full", O_WRONLY | O_CLOEXEC);
  EXPECT_TRUE(run({"transcribe", "run", "tunes/valid0.wav"}, {.output = full}).is(1, {"cannot write"}));
  close(full);
  EXPECT_TRUE(run({"transcribe", "run", "tunes/valid0.wav", "search.beam=1"}).is(2, {"takes no settings"}));
}

TEST_F(Recognition, TranscribeGoesOnPastABadFileAndSaysWhenItStopsTheSearch) {
  ASSERT_TRUE(learn(1, {"train.seed=1"}).is(0));
  write_audio(at("in/a/same.wav"), tune_of("ab"), rate);
  write_audio(at("in/b/same.wav"), {0.5F}, 48'000);
  write_bytes(at("in/broken.wav"), read_bytes(at("in/a/same.wav")).substr(0, 1000));
  write_audio(at("in/last.wav"), tune_of("c"), 8000);
  const Outcome outcome = run({"transcribe", "run", "in"});
  EXPECT_TRUE(outcome.is(3, {"in/broken.wav", "1 file could not be read", "the same stem"}));
  EXPECT_TRUE(outcome.output.starts_with("in/a/same.wav\t") && contains(outcome.output, "\nin/b/same.wav\t") &&
              contains(outcome.output, "\nlast\t") && !contains(outcome.output, "broken"))
      << outcome.output;

  set_tensor("joint.bias", {-100, 0, 100, 0, 0});
  const Outcome capped = run({"transcribe", "run", "in/a"});
  EXPECT_TRUE(capped.is(0, {"stopped at its limit of symbols in 1 file"}));
  EXPECT_EQ(capped.output, "same\t" + std::string(19, 'a') + "\n");

  EXPECT_TRUE(run({"transcribe", "run", "missing.wav"}).is(2, {"missing.wav does not exist"}));
  EXPECT_TRUE(run({"transcribe", "run", "in", "--beam", "0"}).is(2, {"search.beam"}));
  ASSERT_TRUE(train_voice({}, "voice").is(0));
  EXPECT_TRUE(run({"transcribe", "voice", "in"}).is(2, {"needs a transducer model"}));
}

}  // namespace
}  // namespace sonant::test
