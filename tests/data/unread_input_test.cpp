#include "corpus_folder.h"

namespace sonant {
namespace {

using test::CorpusFolder;
using test::Strings;

TEST(UnreadInput, SplitFileBesideANamedTrainingListIsReported) {
  CorpusFolder corpus({"a.wav", "b.wav", "lists/my test.tsv", "lists/latest.txt", "lists/dev.log"});
  corpus.write("lists/train.txt", "a.wav|One.\n");
  corpus.write("lists/en_dev.txt", "b.wav|Two.\n");
  corpus.read({.format = CorpusFormat::filelist, .train = "lists/train.txt"});
  ASSERT_EQ(corpus.findings.warnings().size(), 2U);
  EXPECT_EQ(corpus.findings.warnings()[0].fix, "give data.valid=lists/en_dev.txt to use it");
  EXPECT_EQ(corpus.findings.warnings()[1].fix, "give 'data.test=lists/my test.tsv' to use it");

  corpus.read({.format = CorpusFormat::filelist, .train = "lists/train.txt", .test = "lists/en_dev.txt"});
  EXPECT_EQ(corpus.warnings(), Strings());
}

TEST(UnreadInput, KaldiSplitDirectoryIsReported) {
  CorpusFolder corpus({"a.wav", "dev93/wav.scp", "test_logs/notes"});
  corpus.write("train/wav.scp", "a a.wav\n");
  corpus.write("train/text", "a ONE\n");
  corpus.read({.format = CorpusFormat::kaldi});
  EXPECT_EQ(corpus.warnings(), Strings{"dev93:0 : this looks like a validation or test split, but is not read as one"});
}

TEST(UnreadInput, RecordingsInNoSplitAreNamedAndCounted) {
  CorpusFolder corpus({"wavs/a.wav", "wavs/a.flac", "wavs/b.wav", "wavs/c.m4a", "wavs/c.lab"});
  testing::internal::CaptureStderr();
  corpus.read_metadata("a|One.\n");
  EXPECT_CONTAINS(testing::internal::GetCapturedStderr(), "not used: 2 recordings (wavs/b.wav, wavs/c.m4a)");
}

}  // namespace
}  // namespace sonant
