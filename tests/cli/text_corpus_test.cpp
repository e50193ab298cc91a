#include "cli/speech_workspace.h"
#include "io/npy.h"

namespace sonant::test {
namespace {

class TextCorpus : public SpeechWorkspace {
 protected:
  Words add_dump() const {
    write_bytes(at("dump/tiny_mapper.json"),
                R"({"symbol_to_id": {"pad": 0, "a": 1, "b": 2, "eos": 3}, "speakers_map": {"tiny": 0}})");
    for (const auto& [split, id] : {std::pair{"train", "1"}, {"train", "2"}, {"valid", "3"}}) {
      const auto path = [&, split = split, id = id](const std::string& kind, const std::string& suffix) {
        fs::create_directories(at("dump") / split / kind);
        return at("dump") / split / kind / (id + suffix);
      };
      write_npy(path("ids", "-ids.npy"), std::vector<Index>{1, 2, 1, 3}, {4});
      write_npy(path("raw-feats", "-raw-feats.npy"), noise_like(30 * bands, *id), {30, bands});
      write_npy(path("wavs", "-wave.npy"), noise_like(30 * hop, *id), {30 * hop});
    }
    return {"data.root=dump", "data.format=dump", "audio.preset=tensorflowtts"};
  }
};

TEST_F(TextCorpus, EveryLayoutOfTheSameUtterancesTrainsTheSameModel) {
  ASSERT_TRUE(train_voice().is(0, {"the text is column 2 of 2"}));
  const Tensors expected = tensors_of(checkpoint(2));
  write_bytes(at("speech/three.csv"),
              "\xEF\xBB\xBFid|text|normalized text\r\na.wav|A red fox.|A red fox.\r\n\r\nb.wav|The fox, again.|\r\n"
              "c.wav|Hello there.|Hello there.\r\nd.wav|11 red hens.|Ten red hens.");
  write_bytes(at("speech/train.txt"),
              "wavs/a.wav|A red fox.\nwavs/b.wav|The fox, again.\nwavs/c.wav|Hello there.\nwavs/d.wav|10 red hens.\n");
  write_bytes(at("speech/train/wav.scp"), "a wavs/a.wav\nb wavs/b.wav\nc wavs/c.wav\nd wavs/d.wav\n");
  write_bytes(at("speech/train/text"), "a A red fox.\nb The fox, again.\nc Hello there.\nd Ten red hens.\n");
  for (const std::string layout : {"data.train=three.csv", "data.format=filelist", "data.format=kaldi"}) {
    fs::remove_all(at("run"));
    ASSERT_TRUE(train_voice({layout}).is(0)) << layout;
    EXPECT_TRUE(tensors_of(checkpoint(2)) == expected) << layout;
  }
}

TEST_F(TextCorpus, ADumpTrainsAndSpeaksWithItsOwnTable) {
  ASSERT_TRUE(train_voice(add_dump()).is(0));
  EXPECT_EQ(table_of("symbols"), (Words{"pad", "a", "b", "eos"}));
  EXPECT_TRUE(say("abba").is(0));
}

TEST_F(TextCorpus, ADumpThatDoesNotFitIsRefusedWithBothValues) {
  const Words dump = add_dump();
  EXPECT_TRUE(train_voice(dump + Words{"audio.hop=256"}).is(3, {"audio.hop=400", "audio.hop=256"}));
  EXPECT_FALSE(fs::exists(at("run")));
  write_npy(at("dump/train/wavs/1-wave.npy"), noise_like(20 * hop, 1), {20 * hop});
  fs::create_directories(at("dump/train/durations"));
  write_npy(at("dump/train/durations/2-durations.npy"), std::vector<Index>{7, 7, 7, 7}, {4});
  EXPECT_TRUE(check(dump).is(3, {"do not fit its waveform", "30 frames", "20 frames", "do not sum", "28"}));
}

TEST_F(TextCorpus, BakerWithTheLjspeechConfigIsRefusedBeforeStepOne) {
  add_baker_corpus();
  const Words command{"train", "tacotron2_ljspeech", "data.root=baker", "--out", "run"};
  EXPECT_TRUE(run(command).is(3, {"looks like the Baker corpus", "fits is tacotron2_baker"}));
  EXPECT_TRUE(run(command + Words{"data.format=baker"}).is(3, {"text.language=zh"}));
  EXPECT_FALSE(fs::exists(at("run")));
  EXPECT_TRUE(run({"validate", "tacotron2_baker", "data.root=baker"}).is(0));
}

TEST_F(TextCorpus, BakerRowsThatCannotBeReadAreNamed) {
  EXPECT_TRUE(check(add_baker_corpus("000004\tＢ型#4。\r\n\tP IY1 xing2\r\n")).is(0, {"warning", "000004"}));
  EXPECT_TRUE(check(add_baker_corpus("000004\t你好吗#4。\r\n\tni2 hao3\r\n")).is(3, {"txt:7: 000004", "syllables"}));
}

TEST_F(TextCorpus, EveryFaultyRowIsNamedInOnePass) {
  for (const std::string id : {"e", "f", "h"}) add_clip("speech/wavs/" + id + ".wav");
  std::string too_long;
  while (too_long.size() < 400) too_long += "red ";
  add_clip("speech/wavs/v.wav");
  write_bytes(at("speech/valid.csv"), "v|A hen.\n");
  set_rows(rows + ("e|\nf|...\na|Again.\ng|No audio.\nh|" + too_long));
  EXPECT_TRUE(train_voice({"data.valid=valid.csv"})
                  .is(3, {"metadata.csv:5: e: ", "metadata.csv:6: f: the text has nothing to speak",
                          "metadata.csv:7: a: the id is used twice",
                          "metadata.csv:8: g: ", "metadata.csv:9: h: the text cannot fit its audio", "5 errors"}));
  EXPECT_TRUE(train_voice({"data.valid=valid.csv", "data.on_error=skip"}).is(0, {"passes over 5 errors"}));
}

TEST_F(TextCorpus, AFaultInTheOnlyHeldOutRowIsNotBlamedOnTheLanguage) {
  set_rows("a|A red fox.\nb|A hen.\nc|Hello.\nd|...\n");
  EXPECT_TRUE(check({"data.on_error=skip"}).is(3, {"no usable utterance is held out", "data.valid_share"}));
}

TEST_F(TextCorpus, QuotesAreText) {
  set_rows("a|\"Hello\nb|World\nc|Again\"\n");
  EXPECT_TRUE(train_voice().is(0, {"train     2 utterances", "valid     1 utterance"}));
}

TEST_F(TextCorpus, GermanKeepsItsLettersButNeedsItsNumbersSpelled) {
  const std::string german = "a|Grüß dich.\nb|Fu\u0308r dich.\nc|Süß.\n";
  set_rows(german + "d|Um 12 Uhr.\n");
  EXPECT_TRUE(check({"text.language=none"}).is(3, {"metadata.csv:4: d: ", "\"12\"", "in words"}));
  set_rows(german);
  ASSERT_TRUE(train_voice({"text.language=none"}).is(0));
  const Words symbols = table_of("symbols");
  EXPECT_EQ(Words(symbols.end() - 2, symbols.end()), (Words{"ß", "ü"}));
}

TEST_F(TextCorpus, AFixedTableNamesTheSymbolsThatItLacks) {
  set_rows("a|A red fox.\nb|A ☃ fox.\nc|A ☃.\nd|A hen.\n");
  EXPECT_TRUE(check({"text.symbols=nvidia"}).is(3, {"metadata.csv:2", "U+2603", "2 times", "text.symbols=data"}));
}

}  // namespace
}  // namespace sonant::test
