#include "io/files.h"

#include "message_of.h"
#include "support/files.h"

namespace sonant::test {
namespace {

auto count_files(const TemporaryFolder& folder) { return std::distance(fs::directory_iterator(folder.path()), {}); }

TEST(Files, WritesAppendsAndReadsAnyBytes) {
  const TemporaryFolder folder;
  const std::string bytes = std::string(10'000, '\0') + "\r\n\xff";
  make_folders(folder / "a/b");
  write_file(folder / "a/b/file", bytes);
  append_to_file(folder / "a/b/file", "more");
  EXPECT_EQ(read_file(folder / "a/b/file"), bytes + "more");
}

TEST(Files, NameThePathAndTheReason) {
  const TemporaryFolder folder;
  write_file(folder / "plain", "");
  EXPECT_CONTAINS(message_of<Error>([&] { read_file(folder / "absent"); }), "absent: No such file");
  EXPECT_CONTAINS(message_of<Error>([&] { MappedFile{folder.path()}; }), "Is a directory");
  EXPECT_CONTAINS(message_of<Error>([&] { write_file(folder / "absent/file", ""); }), "absent: No such file");
  EXPECT_CONTAINS(message_of<Error>([&] { make_folders(folder / "plain/inner"); }), "inner: Not a directory");
}

TEST(AtomicFile, ReplacesTheFileOnlyOnCommit) {
  const TemporaryFolder folder;
  const fs::path path = write_bytes(folder / "file", "old");
  AtomicFile(path).write("abandoned");
  EXPECT_EQ(count_files(folder), 1);

  AtomicFile file(path);
  file.write("new");
  EXPECT_EQ(read_file(path), "old");
  file.commit();
  EXPECT_EQ(read_file(path), "new");
  EXPECT_EQ(count_files(folder), 1);
}

TEST(AtomicFile, CleaningSparesLiveWritersAndOtherFiles) {
  const TemporaryFolder folder;
  const fs::path abandoned = write_bytes(folder / ".sonant-partial-0", "x");
  write_bytes(folder / "other", "x");
  AtomicFile live(folder / "live");
  remove_abandoned_files(folder.path());
  live.commit();
  EXPECT_FALSE(fs::exists(abandoned));
  EXPECT_EQ(count_files(folder), 2);
}

TEST(MappedFile, OutlivesItsPath) {
  const TemporaryFolder folder;
  const MappedFile file(write_bytes(folder / "file", "old"));
  write_file(folder / "file", "");
  EXPECT_EQ(file.bytes(), "old");
  EXPECT_EQ(MappedFile(folder / "file").bytes(), "");
}

TEST(FileLock, HasOneHolderAtATime) {
  const TemporaryFolder folder;
  std::optional<FileLock> lock = FileLock::try_lock(folder / "lock");
  EXPECT_TRUE(lock);
  EXPECT_FALSE(FileLock::try_lock(folder / "lock"));
  lock.reset();
  EXPECT_TRUE(FileLock::try_lock(folder / "lock"));
}

}  // namespace
}  // namespace sonant::test
