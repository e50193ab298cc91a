#include "data/cache_inventory.h"

#include <gmock/gmock.h>
#include <sys/stat.h>

#include <chrono>

#include "data/audio_cache.h"
#include "support/audio_files.h"
#include "support/files.h"

namespace sonant {
namespace {

using namespace test;
using testing::ElementsAre;
using testing::IsEmpty;

class CacheInventory : public testing::Test {
 protected:
  std::vector<fs::path> write_corpus(const std::string& name, int first_seed, int speaker_count = 2) {
    std::vector<fs::path> files;
    for (int seed = first_seed; seed < first_seed + speaker_count; ++seed)
      files.push_back(write_audio(directory / name / std::to_string(seed) / "a.wav", noise_like(2000, seed), 16'000));
    return files;
  }

  // Returns the number of files that had to be decoded.
  Index fill(const std::vector<fs::path>& files) const {
    AudioCache cache(root, definition, CacheUse::fill);
    cache.load(files);
    return cache.decoded();
  }

  CacheSummary get_cache() const { return list_caches(root).at(0); }

  void set_age(int day_count) const {
    const auto time = fs::file_time_type::clock::now() - std::chrono::days(day_count);
    for (const char* name : {"index", "last_used"}) fs::last_write_time(get_cache().directory / name, time);
  }

  TemporaryFolder directory;
  fs::path root = directory / "cache";
  FeatureDefinition definition{"waveform", 16'000};
};

TEST_F(CacheInventory, ListsEachCorpusAndSize) {
  EXPECT_THAT(list_caches(root), IsEmpty());
  fill(write_corpus("first", 0, 5));
  fill(write_corpus("second", 5, 5));
  const CacheSummary cache = get_cache();
  EXPECT_THAT(cache.corpus_directories, ElementsAre(directory / "first", directory / "second"));
  EXPECT_EQ(cache.file_count, 10);
  EXPECT_NEAR(cache.byte_count, 10 * 8000, 5000);
}

TEST_F(CacheInventory, PrunesOnlyRecordingsThatAreGone) {
  const std::vector<fs::path> kept = write_corpus("kept", 0);
  fill(kept);
  fill(write_corpus("gone", 2));
  fs::remove_all(directory / "gone");
  const PruneResult result = prune_cache(get_cache().directory);
  EXPECT_FALSE(result.is_removed);
  EXPECT_GE(result.freed_byte_count, 2 * 8000);
  EXPECT_EQ(fill(kept), 0);
  fs::remove_all(directory / "kept");
  EXPECT_TRUE(prune_cache(get_cache().directory).is_removed);
  EXPECT_TRUE(fs::is_empty(root));
}

TEST_F(CacheInventory, PrunesAfterThirtyDaysWithoutUse) {
  const std::vector<fs::path> files = write_corpus("corpus", 0);
  fill(files);
  set_age(29);
  EXPECT_FALSE(prune_cache(get_cache().directory).is_removed);
  set_age(31);
  EXPECT_EQ(fill(files), 0);
  EXPECT_EQ(get_cache().unused_days, 0);
  set_age(31);
  fs::remove(get_cache().directory / "last_used");  // as in a cache of version 0.1.0
  EXPECT_TRUE(prune_cache(get_cache().directory).is_removed);
}

TEST_F(CacheInventory, KeepsCacheInUse) {
  AudioCache cache(root, definition, CacheUse::fill);
  cache.load(write_corpus("corpus", 0));
  fs::remove_all(directory / "corpus");
  set_age(40);
  EXPECT_TRUE(get_cache().is_in_use);
  EXPECT_EQ(prune_cache(get_cache().directory).freed_byte_count, 0);
}

TEST_F(CacheInventory, KeepsForeignFiles) {
  fill(write_corpus("corpus", 0));
  const fs::path cache = get_cache().directory;
  fs::create_directory_symlink(cache, root / "0000000000000000");
  write_bytes(root / "1111111111111111/index", "another program's index");
  write_bytes(root / "1111111111111111/lock", "");
  write_bytes(cache / "notes.txt", "mine");
  fs::remove_all(directory / "corpus");
  EXPECT_EQ(list_caches(root).size(), 1);
  EXPECT_TRUE(prune_cache(cache).is_removed);
  EXPECT_EQ(read_bytes(cache / "notes.txt"), "mine");
  EXPECT_THAT(list_caches(root), IsEmpty());
}

TEST_F(CacheInventory, CreatesCacheForOwnerUnlessGroupSharesRoot) {
  const std::vector<fs::path> files = write_corpus("corpus", 0);
  fill(files);
  EXPECT_EQ(fs::status(get_cache().directory).permissions() & fs::perms::all, fs::perms::owner_all);
  fs::create_directory(root = directory / "shared");
  fs::permissions(root, fs::perms::all | fs::perms::set_gid);
  const mode_t previous_umask = umask(002);
  fill(files);
  umask(previous_umask);
  EXPECT_EQ(fs::status(get_cache().directory).permissions() & fs::perms::all,
            fs::perms::owner_all | fs::perms::group_all);
}

}  // namespace
}  // namespace sonant
