#include "corpus_folder.h"

namespace sonant {
namespace {

using test::CorpusFolder;
using test::Strings;

constexpr const char* baker_file = "ProsodyLabeling/000001-010000.txt";

TEST(CorpusFormat, IsNamedWhenTheFolderLooksLikeAnother) {
  const CorpusRequest advised{
      .format_advice = [](bool is_mandarin) { return is_mandarin ? "it is Mandarin" : "it is not Mandarin"; }};
  CorpusFolder baker({baker_file, "Wave/000001.wav"});
  for (const char* train : {"", "metadata.csv", baker_file}) {
    baker.read({.train = train}, advised);
    EXPECT_CONTAINS(baker.fatal_text(), "looks like the Baker corpus, but data.format is ljspeech");
    EXPECT_CONTAINS(baker.fatal_text(), "give data.format=baker; it is Mandarin\n");
  }
  for (const auto& [file, format] : {std::pair{"metadata.csv", "ljspeech"},
                                     {"train/wav.scp", "kaldi"},
                                     {"wav.scp", "kaldi"},
                                     {"train/ids/a-ids.npy", "dump"},
                                     {"train.txt", "filelist"}}) {
    CorpusFolder folder({file});
    folder.read({.format = CorpusFormat::baker}, advised);
    EXPECT_CONTAINS(folder.fatal_text(), std::string("give data.format=") + format);
    EXPECT_CONTAINS(folder.fatal_text(), "; it is not Mandarin\n");
  }
}

TEST(BakerCorpus, PairsEachTextWithItsPinyin) {
  CorpusFolder folder({"Wave/000001.wav", "Wave/000002.wav"});
  folder.write(baker_file, "\tlost1\r\n000001\t你好#4。\r\n\tni2 hao3\r\n000002\t好#4\r\n000003\t好#4\r\n\thao3\r\n");
  ASSERT_EQ(folder.read({.format = CorpusFormat::baker}), (Strings{"000001|你好#4。"}));
  EXPECT_EQ(folder.corpus.train[0].pinyin, "ni2 hao3");
  EXPECT_EQ(folder.corpus.train[0].audio, folder.root / "Wave/000001.wav");
  const std::string file = baker_file;
  EXPECT_EQ(folder.errors(),
            (Strings{file + ":1 : a line of pinyin follows no text", file + ":4 000002: the text has no line of pinyin",
                     file + ":5 000003: the audio file is missing"}));
}

TEST(BakerCorpus, SkipsTitlesAndExtraColumnsWithWarnings) {
  CorpusFolder folder({"Wave/000001.wav"});
  folder.write(baker_file, "Labels, 2024\n000001\t你好#4。\n\tni2 hao3\tchecked\n");
  ASSERT_EQ(folder.read({.format = CorpusFormat::baker}), Strings{"000001|你好#4。"});
  EXPECT_EQ(folder.corpus.train[0].pinyin, "ni2 hao3");
  EXPECT_EQ(folder.errors(), Strings());
  EXPECT_EQ(folder.findings.warnings().size(), 2U);
}

TEST(KaldiCorpus, RefusesCommandsAndCollectsFaults) {
  CorpusFolder folder({"audio/a b.wav"});
  folder.write(
      "wav.scp",
      "a audio/a b.wav\nb sox b.sph -t wav - |\nc gone.wav\nd audio/a b.wav\n../x audio/a b.wav\ne audio/a b.wav\n");
  folder.write("text", "a\tONE TWO\nb TWO\nc THREE\na AGAIN\n../x OUT\ne\nf SIX\n");
  EXPECT_EQ(folder.read({.format = CorpusFormat::kaldi}), (Strings{"a|ONE TWO"}));
  EXPECT_EQ(
      folder.errors(),
      (Strings{"text:4 a: the id is used twice", "wav.scp:2 b: the entry is a command, and a corpus never runs one",
               "wav.scp:3 c: the audio file is missing", "text:5 ../x: the id cannot be a file's name",
               "text:6 e: the text is empty", "text:7 f: an id is missing from wav.scp"}));
  ASSERT_EQ(folder.findings.warnings().size(), 1U);
  EXPECT_EQ(folder.findings.warnings()[0].id, "d");
}

TEST(KaldiCorpus, ReadsSegmentsAndSpeakers) {
  CorpusFolder folder({"train/talk.wav"});
  folder.write("train/wav.scp", "talk talk.wav\n");
  folder.write("train/segments", "a talk 0.5 2.25\nb talk 3 -1\nc talk 2 1\nd talk nan 1\ne talk 0 1\n");
  folder.write("train/text", "a ONE\nb TWO\nc THREE\nd FOUR\ne FIVE\n");
  folder.write("train/utt2spk", "a ann\nb bo\nc bo\nd bo\n");
  ASSERT_EQ(folder.read({.format = CorpusFormat::kaldi}), (Strings{"a|ONE|ann", "b|TWO|bo"}));
  EXPECT_EQ(folder.corpus.train[0].start, 0.5);
  EXPECT_EQ(folder.corpus.train[0].end, 2.25);
  EXPECT_EQ(folder.corpus.train[1].end, std::nullopt);
  EXPECT_EQ(folder.errors(), (Strings{"train/segments:3 c: the segment is not a stretch of a recording",
                                      "train/segments:4 d: the segment is not a stretch of a recording",
                                      "train/text:5 e: an id is missing from utt2spk"}));
}

TEST(KaldiCorpus, An4IsRead) {
  SKIP_WITHOUT_TEST_DATA();
  CorpusFolder folder;
  folder.root = test::unpack_corpus("an4", folder.folder.path()) / "";
  const Strings rows = folder.read({.format = CorpusFormat::kaldi});
  ASSERT_EQ(rows.size(), 948U);
  EXPECT_EQ(rows[0], "fash-an251-fash-b|YES|fash");
  EXPECT_EQ(folder.corpus.test.size(), 130U);
  EXPECT_EQ(folder.findings.to_text(), "");

  folder.read({.format = CorpusFormat::kaldi, .valid = "test"});
  EXPECT_EQ(folder.corpus.valid.size(), 130U);
  EXPECT_EQ(folder.findings.to_text(), "");
}

TEST(DumpCorpus, IsPairedById) {
  CorpusFolder folder({"train/ids/1-ids.npy", "train/ids/10-ids.npy", "train/ids/2-ids.npy", "train/ids/._2-ids.npy",
                       "train/norm-feats/10-norm-feats.npy", "train/norm-feats/2-norm-feats.npy",
                       "train/norm-feats/3-norm-feats.npy", "train/durations/2-durations.npy", "valid/ids/4-ids.npy",
                       "valid/raw-feats/4-raw-feats.npy", "valid/wavs/4-wave.npy", "stats.npy"});
  folder.write("baker_mapper.json",
               R"({"symbol_to_id": {"eos": 2, "pad": 0, "sil": 1}, "speakers_map": {"baker": 0}})");
  ASSERT_EQ(folder.read({.format = CorpusFormat::dump}), (Strings{"10||baker", "2||baker"}));
  EXPECT_EQ(folder.errors(),
            (Strings{"train:0 1: a file of the id is missing", "train:0 3: a file of the id is missing"}));
  const DumpFiles& files = *folder.corpus.train[1].dump;
  EXPECT_EQ(files.ids, folder.root / "train/ids/2-ids.npy");
  EXPECT_EQ(files.norm_feats, folder.root / "train/norm-feats/2-norm-feats.npy");
  EXPECT_EQ(files.durations, folder.root / "train/durations/2-durations.npy");
  EXPECT_EQ(files.raw_feats, "");
  EXPECT_EQ(folder.corpus.valid.at(0).dump->wave, folder.root / "valid/wavs/4-wave.npy");
  EXPECT_EQ(folder.corpus.dump->symbols, (Strings{"pad", "sil", "eos"}));
  EXPECT_EQ(folder.corpus.dump->stats, folder.root / "stats.npy");

  fs::remove(folder.root / "stats.npy");
  folder.read({.format = CorpusFormat::dump});
  EXPECT_CONTAINS(folder.fatal_text(), "stats.npy: the file is missing");
}

TEST(DumpCorpus, KeepsEachSymbolsIdAcrossAGapInTheMapper) {
  CorpusFolder folder({"train/ids/1-ids.npy", "train/raw-feats/1-raw-feats.npy"});
  folder.write("kss_mapper.json",
               R"({"symbol_to_id": {"pad": 0, "-": 3, "!": 2, "eos": 4.0}, "speakers_map": {"kss": 0}})");
  ASSERT_EQ(folder.read({.format = CorpusFormat::dump}), Strings{"1||kss"});
  EXPECT_EQ(folder.corpus.dump->symbols, (Strings{"pad", "<unused 1>", "!", "-", "eos"}));
}

TEST(DumpCorpus, NeedsASoundMapper) {
  CorpusFolder folder({"train/ids/bo_1-ids.npy", "train/raw-feats/bo_1-raw-feats.npy"});
  folder.read({.format = CorpusFormat::dump});
  EXPECT_CONTAINS(folder.fatal_text(), "needs one mapper");
  for (const char* mapper : {"{", "[]", R"({"symbol_to_id": {"a": 9000000000}, "speakers_map": {}})",
                             R"({"symbol_to_id": {"a": 0, "b": 0}, "speakers_map": {}})"}) {
    folder.write("libritts_mapper.json", mapper);
    folder.read({.format = CorpusFormat::dump});
    EXPECT_CONTAINS(folder.fatal_text(), "the mapper cannot be read");
  }
  folder.write("libritts_mapper.json", R"({"symbol_to_id": {"a": 0}, "speakers_map": {"ann": 1, "bo": 0}})");
  EXPECT_EQ(folder.read({.format = CorpusFormat::dump}), (Strings{"bo_1||bo"}));
  EXPECT_EQ(folder.corpus.dump->speakers, (Strings{"bo", "ann"}));
}

}  // namespace
}  // namespace sonant
