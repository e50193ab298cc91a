#include <cmath>

#include "audio/mel_extractor.h"
#include "corpus_fixture.h"

namespace sonant::tacotron2 {
namespace {

using namespace test;
using testing::ElementsAre;
using testing::ElementsAreArray;

class SpeechCorpus : public CorpusFixture {
 protected:
  SpeechCorpus() { settings.files.format = CorpusFormat::filelist; }

  std::vector<float> sound(double seconds) { return noise_like(std::llround(seconds * rate), ++sounds); }

  static std::vector<float> between_silences(std::vector<float> samples) {
    samples.insert(samples.begin(), 8192, 0);
    samples.resize(samples.size() + 8192);
    return samples;
  }

  // `row` is the text, and perhaps a speaker.
  void add(const std::string& split, const std::string& id, const std::string& row, const std::vector<float>& samples,
           Index sample_rate = rate) {
    write_audio(data.root / (id + ".wav"), samples, sample_rate);
    append_to_file(data.root / (split + ".txt"), id + ".wav|" + row + '\n');
  }

  void add_sound_rows() {
    add("train", "a", "Hello there.", sound(1));
    add("valid", "v", "Hello zoo.", sound(1));
  }

  int sounds = 0;
};

TEST_F(SpeechCorpus, NeedsARoot) {
  EXPECT_CONTAINS(message_of<UsageError>([&] { read(); }), "does not exist");
  data.root.clear();
  EXPECT_CONTAINS(message_of<UsageError>([&] { read(); }), "data.root=FOLDER");
}

TEST_F(SpeechCorpus, OfAnotherFormatNamesTheConfigThatFits) {
  write_bytes(data.root / "ProsodyLabeling/000001-010000.txt", "");
  EXPECT_EQ(read().summary().lengths.size(), 0);
  EXPECT_TRUE(findings.has_fatal());
  EXPECT_CONTAINS(findings.to_text(), "data.format=baker; the config that fits is tacotron2_baker");
}

TEST_F(SpeechCorpus, TrimsAndKeepsTheWaveformInStep) {
  const std::vector<float> samples = between_silences(sound(1.024));
  add("train", "a", "Hello there.", samples);
  add("valid", "v", "Hello.", sound(1));
  EXPECT_EQ(read().train().at(0).frames, 308);
  settings.trim_db = 40;
  const Item& item = read().train().at(0);
  // Frames of 2,048 samples reach 512 before the sound and 1,024 after it.
  std::vector<float> kept(samples.begin() + 8192 - 512, samples.begin() + 16384 + 1024);
  EXPECT_EQ(item.frames, 122);
  EXPECT_THAT(item.mel, ElementsAreArray(MelExtractor(mel).mel_of(kept)));
  EXPECT_EQ(item.utterance.tokens, vocabulary->frontend.encode("Hello there."));
  kept.resize(122 * hop);
  EXPECT_EQ(corpus->waveform_of(item), kept);
  EXPECT_CONTAINS(corpus->summary().description, "trimmed   1.85 s of silence, 45.5% of the audio");

  write_audio(data.root / "a.wav", sound(3), rate);
  EXPECT_CONTAINS(message_of<DataError>([&] { corpus->waveform_of(item); }), "the audio of a has changed");
}

TEST_F(SpeechCorpus, ValidatingFindsWhatTrainingWill) {
  settings = {settings.files, /*trim_db=*/40, /*min_seconds=*/0.5, /*max_seconds=*/5, /*max_tokens=*/50};
  add_sound_rows();
  add("train", "click", "Hi.", between_silences(sound(0.05)));
  add("train", "padded", "This fits once it has been trimmed.", between_silences(sound(4)));
  add("train", "long", "Hello there.", sound(6));
  add("train", "silent", "Hello there.", std::vector<float>(rate));
  add("train", "wrong", std::string(400, 'a'), sound(1));
  add("train", "wordy", std::string(50, 'a'), sound(3));
  add("train", "terse", "Hi.", sound(4));
  add("train", "fine", "Hello there.", sound(2), 2 * rate);
  add("train", "text", "Hello there.", sound(1));
  write_bytes(data.root / "text.wav", "This is not a sound file.");

  for (const CacheUse use : {CacheUse::read_only, CacheUse::fill}) {
    EXPECT_FALSE(fs::exists(data.cache));
    EXPECT_THAT(ids_of(read(use).train()), ElementsAre("a", "padded", "terse", "fine"));
    EXPECT_THAT(lines_of(findings.errors()),
                ElementsAre("train.txt:10 text: the file is not audio in a known format",
                            "train.txt:6 wrong: the text cannot fit its audio, so the transcript is wrong"));
    EXPECT_EQ(findings.errors().at(1).found, "401 tokens for 101 frames, or 101 decoder steps, in 1.00 s");
    EXPECT_THAT(lines_of(findings.warnings()),
                ElementsAre("train.txt:2 click: the recording is too short, and is left out",
                            "train.txt:4 long: the recording is too long, and is left out",
                            "train.txt:5 silent: the recording is silent, and is left out",
                            "train.txt:9 fine: the recording is resampled to a lower rate",
                            "train.txt:7 wordy: the text is too long, and is left out",
                            "train.txt:8 terse: the audio is very long for its text"));
    EXPECT_FALSE(findings.has_fatal());
  }
}

TEST_F(SpeechCorpus, ALargeReductionIsNotAWrongTranscript) {
  add_sound_rows();
  add("train", "brisk", std::string(23, 'a'), sound(1));
  add("train", "rushed", std::string(40, 'a'), sound(1));
  read();
  EXPECT_EQ(findings.to_text(), "");
  reduction = 10;
  EXPECT_THAT(ids_of(read().train()), ElementsAre("a", "brisk"));
  EXPECT_THAT(lines_of(findings.errors()),
              ElementsAre("train.txt:3 rushed: the text cannot fit its audio, so the transcript is wrong"));
  ASSERT_EQ(findings.warnings().size(), 1);
  EXPECT_CONTAINS(findings.warnings()[0].found, "2 of 2 training utterances at model.reduction=10");
  EXPECT_CONTAINS(findings.warnings()[0].fix, "model.reduction=4 gives every token a step");
}

TEST_F(SpeechCorpus, WarnsOfARecordingInTwoSplits) {
  add_sound_rows();
  add("valid", "copy", "Hello there.", read_audio(data.root / "a.wav").samples);
  read();
  ASSERT_THAT(lines_of(findings.warnings()), ElementsAre("valid.txt:2 copy: the same recording is in training"));
  EXPECT_EQ(findings.warnings()[0].found, "copy.wav, and in training a.wav");
}

TEST_F(SpeechCorpus, AnEmptySplitIsFatal) {
  add("train", "a", "Hello there.", sound(1));
  read();
  EXPECT_THAT(lines_of(findings.errors()), ElementsAre("train.txt:0 : no usable utterance is held out for validation"));
  add("valid", "v", "Hi.", sound(0.01));
  read();
  EXPECT_THAT(lines_of(findings.errors()), ElementsAre("valid.txt:0 : the split has no usable utterance"));
  EXPECT_TRUE(findings.has_fatal());
}

TEST_F(SpeechCorpus, OneSplitNeedsOnlyItsOwnAudio) {
  data.valid_share = 0.3;
  for (int row = 0; row < 12; ++row) add("train", std::to_string(row), "Hello there.", sound(1));
  const Strings held_out = ids_of(read().items(Split::valid));
  EXPECT_EQ(held_out.size() + corpus->train().size(), 12);
  write_bytes(corpus->train()[0].utterance.audio, "damaged");
  for (const Item& item : std::span(corpus->train()).subspan(1)) fs::remove(item.utterance.audio);
  keep_vocabulary(true);
  EXPECT_EQ(ids_of(read(std::optional<Split>()).items(Split::valid)), held_out);
  EXPECT_EQ(findings.to_text(), "");
  EXPECT_CONTAINS(message_of<UsageError>([&] { read(std::optional(Split::test)); }),
                  "no test split; name it with data.test");
  add("test", "t", "Hello.", sound(1));
  EXPECT_EQ(read(std::optional<Split>()).chosen_split(), Split::test);
}

TEST_F(SpeechCorpus, ReadsKaldiSegments) {
  settings.files.format = CorpusFormat::kaldi;
  const std::vector<float> talk = sound(3);
  write_audio(data.root / "talk.wav", talk, rate);
  for (const char* split : {"train", "valid"}) write_bytes(data.root / split / "wav.scp", "talk talk.wav\n");
  write_bytes(data.root / "train/segments", "a talk 0.5 1.5\nb talk 2.5 3.6\n");
  write_bytes(data.root / "train/text", "a ONE\nb TWO\n");
  write_bytes(data.root / "valid/segments", "v talk 2 -1\n");
  write_bytes(data.root / "valid/text", "v THREE\n");
  const Item& item = read().train().at(0);
  std::vector<float> segment(talk.begin() + rate / 2, talk.begin() + 3 * rate / 2);
  EXPECT_THAT(item.mel, ElementsAreArray(MelExtractor(mel).mel_of(segment)));
  segment.resize(101 * hop);
  EXPECT_EQ(corpus->waveform_of(item), segment);
  EXPECT_EQ(corpus->items(Split::valid).at(0).samples, rate);
  EXPECT_THAT(lines_of(findings.errors()), ElementsAre("train/text:2 b: the segment lies beyond its recording"));
  EXPECT_EQ(findings.warnings().size(), 0);
}

TEST_F(SpeechCorpus, SpeakersAreSortedThenAppendedThenClosed) {
  settings.files.text_column = 2;
  settings.files.speaker_column = 3;
  add("train", "a", "Hello.|zoe", sound(1));
  add("train", "b", "Hello.|bo", sound(1));
  add("valid", "v", "Hello.|zoe", sound(1));
  EXPECT_EQ(read().train().at(0).speaker, 1);
  EXPECT_THAT(vocabulary->speakers, ElementsAre("bo", "zoe"));

  add("train", "c", "Hello.|ann", sound(1));
  keep_vocabulary(true);
  EXPECT_THAT(ids_of(read().train()), ElementsAre("a", "b"));
  ASSERT_THAT(lines_of(findings.errors()), ElementsAre("train.txt:3 c: the model does not know the speaker"));
  EXPECT_EQ(findings.errors()[0].expected, "one of bo, zoe");

  add("valid", "w", "Hello.|cy", sound(1));
  keep_vocabulary(false);
  EXPECT_EQ(read().train().at(2).speaker, 2);
  EXPECT_THAT(vocabulary->speakers, ElementsAre("bo", "zoe", "ann", "cy"));
  EXPECT_CONTAINS(findings.to_text(), "valid.txt:2: w: the speaker is not in training");

  vocabulary->speakers = {"someone"};
  keep_vocabulary(true);
  EXPECT_EQ(read().train().at(2).speaker, 0);
  EXPECT_EQ(findings.to_text(), "");
}

TEST_F(SpeechCorpus, UnnamedSpeakersAreTheModelsFirst) {
  add_sound_rows();
  read();
  vocabulary->speakers = {"bo", "zoe"};
  keep_vocabulary(true);
  EXPECT_EQ(read().train().at(0).speaker, 0);
  EXPECT_EQ(findings.warnings().at(0).found, "bo of 2 speakers");
}

TEST_F(SpeechCorpus, SummaryCountsAndIdentifies) {
  add_sound_rows();
  const CorpusSummary summary = read().summary();
  EXPECT_THAT(summary.lengths, ElementsAre(101));
  EXPECT_CONTAINS(summary.description, "train     1 utterance, 0.00 hours (1 s)\n");
  EXPECT_CONTAINS(summary.description, R"(11 in the table, 10 in use; under 10 times in training: "z" 0, " " 1,)");
  EXPECT_CONTAINS(summary.description, "up to 13 tokens and 101 frames in training\n    1 - 1.1 s  ###");

  fs::rename(data.root, folder / "moved");
  data.root = folder / "moved";
  EXPECT_EQ(read().summary().identity, summary.identity);
  write_audio(data.root / "v.wav", sound(1), rate);
  EXPECT_EQ(difference(summary.identity, read().summary().identity), "1 item changed (validation v)");
  write_bytes(data.root / "train.txt", "a.wav|There hello.\n");
  EXPECT_CONTAINS(difference(summary.identity, read().summary().identity), "2 items changed");
}

}  // namespace
}  // namespace sonant::tacotron2
