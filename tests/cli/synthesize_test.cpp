#include "cli/speech_workspace.h"
#include "io/npy.h"

namespace sonant::test {
namespace {

class Synthesize : public SpeechWorkspace {
 protected:
  // Its length then depends on the text, and its sound on every token.
  void train_one_that_never_stops(const Words& settings = {}) const {
    ASSERT_TRUE(train_voice(settings).is(0));
    set_stop_bias(-100);
  }
};

TEST_F(Synthesize, AStopThatNeverFiresEndsAtACapAndSaysSo) {
  train_one_that_never_stops();
  // A second, and a quarter of one for each of three letters and the end symbol.
  ASSERT_TRUE(say("fox", {"--mel", "mels/fox.npy"}).is(0, {"did not stop", "\"fox\" was cut at 2 s"}));
  const SoundFile sound = read_audio(at("said.wav"));
  EXPECT_EQ(sound.rate, rate);
  EXPECT_EQ(sound.samples.size(), 2 * rate);
  EXPECT_EQ(NpyFile(at("mels/fox.npy")).shape(), (std::vector<Index>{2 * rate / hop, bands}));
  EXPECT_TRUE(say("red fox").is(0, {"was cut at 3 s"}));
}

TEST_F(Synthesize, ASentenceIsTheSameAloneAndAmongOthers) {
  train_one_that_never_stops();
  const std::vector<float> alone = mel_of("A fox."), together = mel_of("Hello there, red hens. A fox.");
  EXPECT_EQ(std::vector(together.end() - std::ssize(alone), together.end()), alone);
  EXPECT_NE(mel_of("A fox.", {"--seed", "2"}), alone);
  EXPECT_NE(mel_of("Ten red hens."), mel_of("Ten red hens.", {"--window", "0"}));
}

TEST_F(Synthesize, ReadsALongFileSentenceBySentenceAndWarnsOnce) {
  ASSERT_TRUE(train_voice().is(0));
  set_stop_bias(100);
  constexpr Index sentences = 150, pause = rate / 4;
  std::string text = "\xEF\xBB\xBFThe red fox\r\n\r\n";
  for (Index sentence = 1; sentence < sentences; ++sentence) text += "Hello\r\nthere! ";
  write_bytes(at("book.txt"), text);
  const Outcome outcome = run({"synthesize", "run", "--file", "book.txt", "--out", "book.wav", "--mel"});
  ASSERT_TRUE(outcome.is(0, {"150 sentences", "not trained on \"!\""}));
  EXPECT_EQ(outcome.messages.find("warning"), outcome.messages.rfind("warning"));
  const Index samples = sentences * reduction * hop + (sentences - 1) * pause;
  EXPECT_EQ(read_audio(at("book.wav")).samples.size(), samples);
  EXPECT_EQ(NpyFile(at("book.npy")).shape()[0], samples / hop);
}

TEST_F(Synthesize, NamesWhatItCannotSayAndWritesNothing) {
  ASSERT_TRUE(train_voice().is(0));
  EXPECT_TRUE(say("A fox. A ☃ hen. Hello.", {"--strict"}).is(3, {"\"☃\" (U+2603)", "sentence 2 of 3: A ☃ hen."}));
  EXPECT_TRUE(say("{HH AH0}").is(3, {"the phone HH", "in letters"}));
  EXPECT_TRUE(say("...").is(3, {"nothing to speak"}));
  EXPECT_TRUE(say(" ").is(2, {"the text is empty"}));
  EXPECT_TRUE(say("fox", {"--file", "voice.yaml"}).is(2, {"either --text or --file"}));
  EXPECT_TRUE(say("fox", {"--speaker", "ann"}).is(2, {"leave --speaker out"}));
  EXPECT_TRUE(run({"synthesize", "run", "--file", "speech", "--out", "said.wav"}).is(2, {"speech is a directory"}));
  EXPECT_TRUE(run({"synthesize", "run", "--text", "fox", "--out", "said.mp3"}).is(2, {"ends in .wav"}));
  ASSERT_TRUE(train({}, "enhancer").is(0));
  EXPECT_TRUE(say("fox", {}, "enhancer").is(2, {"needs a tacotron2 model", "deepxi"}));
  EXPECT_FALSE(fs::exists(at("said.wav")));
}

TEST_F(Synthesize, SkipsUnspeakableTextAndShowsTheReading) {
  ASSERT_TRUE(train_voice().is(0));
  set_stop_bias(100);
  const std::string text = "# Ten\n\nA _red_ ☃ hén, 9 ft. ☃ tall.";
  const Outcome shown = run({"synthesize", "run", "--text", text, "--show-text"});
  EXPECT_TRUE(shown.is(0, {"skipped 2 items", "\"☃\" (U+2603) 2 times"}));
  EXPECT_EQ(shown.output, "ten\na red hen, nine feet tall.\n");
  EXPECT_EQ(mel_of(text), mel_of(shown.output.substr(0, 4) + '\n' + shown.output.substr(4)));
  EXPECT_TRUE(run({"synthesize", "run", "--text", text}).is(2, {"--out is required"}));

  std::string long_line;
  while (long_line.size() <= 100'000) long_line += "the foxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx ";
  write_bytes(at("line.txt"), long_line);
  EXPECT_EQ(run({"synthesize", "run", "--file", "line.txt", "--show-text"}).output.size(), long_line.size());
}

TEST_F(Synthesize, ReplacesOnlyItsOwnFilesWithoutForce) {
  ASSERT_TRUE(train_voice().is(0));
  set_stop_bias(100);
  for (const char* name : {"said.wav", "said.npy"}) {
    write_bytes(at(name), "mine");
    EXPECT_TRUE(say("fox", {"--mel"}).is(2, {name, "--force"}));
    EXPECT_EQ(text_of(name), "mine");
    EXPECT_TRUE(say("fox", {"--mel", "--force"}).is(0));
  }
  EXPECT_TRUE(say("hen", {"--mel"}).is(0));
}

TEST_F(Synthesize, MandarinIsTypedAsCharactersOrInBraces) {
  train_one_that_never_stops(add_baker_corpus());
  const std::vector<float> characters = mel_of("你好");
  EXPECT_EQ(mel_of("{ni2 hao3}"), characters);
  EXPECT_NE(mel_of("{ni3 hao3}"), characters);
  EXPECT_TRUE(say("你好猫", {"--strict"}).is(3, {"猫", "braces"}));
  EXPECT_TRUE(say("你好{mao1}").is(0));
}

TEST_F(Synthesize, SpeakersAreChosenByName) {
  train_one_that_never_stops(add_corpus_of_two_speakers());
  EXPECT_NE(mel_of("fox", {"--speaker", "ann"}), mel_of("fox", {"--speaker", "bob"}));
  EXPECT_TRUE(say("fox").is(2, {"several speakers", "ann, bob"}));
  EXPECT_TRUE(say("fox", {"--speaker", "eve"}).is(2, {"no speaker 'eve'", "ann, bob"}));
}

TEST_F(Synthesize, AModelFileOutlivesItsLexiconCorpusAndRun) {
  // The last entry has probabilities, as an aligner's lexicon does.
  write_bytes(at("words.dict"), "fox F AA1 K S\nred R EH1 D\ncat\t0.99\t1.0\tK AE1 T\n");
  train_one_that_never_stops({"text.lexicon=words.dict"});
  const std::vector<float> before = mel_of("cat");
  fs::rename(at("run/model.safetensors"), at("voice.safetensors"));
  for (const char* name : {"words.dict", "speech", "cache", "run"}) ASSERT_GT(fs::remove_all(at(name)), 0);
  EXPECT_EQ(mel_of("cat", {}, "voice.safetensors"), before);
  EXPECT_EQ(mel_of("{K AE1 T}", {}, "voice.safetensors"), before);
  EXPECT_TRUE(say("quiz", {}, "voice.safetensors").is(0));
}

}  // namespace
}  // namespace sonant::test
