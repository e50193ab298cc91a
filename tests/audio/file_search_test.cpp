#include <gmock/gmock.h>

#include "audio/audio_file.h"
#include "support/files.h"

namespace sonant {
namespace {

using namespace test;

TEST(FindAudioFiles, ListsVisibleAudioInOrder) {
  const TemporaryFolder folder;
  for (const char* name : {"b.WAV", "a.flac", "deep/er/c.Mp3", "._b.wav", ".DS_Store", ".git/d.wav", "notes.txt"}) {
    write_bytes(folder / name, "x");
  }
  EXPECT_THAT(find_audio_files(folder.path()),
              testing::ElementsAre(folder / "a.flac", folder / "b.WAV", folder / "deep/er/c.Mp3"));
}

TEST(FindAudioFiles, ListsOtherFormatsUnlessConverted) {
  const TemporaryFolder directory;
  for (const char* name : {"a.SPH", "b.aiff", "b.wav", "c.m4a", "c.w64", "d.webm", "d.txt"})
    write_bytes(directory / name, "x");
  testing::internal::CaptureStderr();
  EXPECT_THAT(
      find_corpus_files(directory.path(), /*is_legacy=*/false),
      testing::ElementsAre(directory / "a.SPH", directory / "b.wav", directory / "c.w64", directory / "d.webm"));
  EXPECT_THAT(find_corpus_files(directory.path(), /*is_legacy=*/true), testing::ElementsAre(directory / "b.wav"));
  EXPECT_THAT(testing::internal::GetCapturedStderr(),
              testing::ContainsRegex("skipped 2 files.*b.aiff.*c.m4a.*skipped 3 files.*a.SPH"));
}

TEST(FindAudioFiles, SkipsRunSamplesAndReports) {
  const TemporaryFolder directory;
  for (const char* name : {"a.wav", "checkpoints/1", "samples/b.wav", "report/.sonant-report", "report/c.wav"})
    write_bytes(directory / name, "x");
  EXPECT_THAT(find_audio_files(directory.path()), testing::ElementsAre(directory / "a.wav"));
  EXPECT_THAT(find_audio_files(directory / "report"), testing::ElementsAre(directory / "report/c.wav"));
}

TEST(FindAudioFiles, FollowsLinksButNotInCircles) {
  const TemporaryFolder folder;
  write_bytes(folder / "elsewhere/a.wav", "x");
  fs::create_directory(folder / "corpus");
  fs::create_symlink("../elsewhere", folder / "corpus/linked");
  fs::create_symlink("../corpus", folder / "elsewhere/back");
  fs::create_symlink("gone.wav", folder / "corpus/broken.wav");
  EXPECT_THAT(find_audio_files(folder / "corpus"),
              testing::ElementsAre(folder / "corpus/broken.wav", folder / "corpus/linked/a.wav"));
}

TEST(FindAudioFiles, NamesAMissingFolder) {
  const TemporaryFolder folder;
  EXPECT_THAT([&] { find_audio_files(folder / "gone"); },
              testing::ThrowsMessage<DataError>(testing::HasSubstr("gone")));
}

}  // namespace
}  // namespace sonant
