#include "data/audio_cache.h"

#include <gmock/gmock.h>
#include <sndfile.h>
#include <sys/resource.h>

#include <atomic>
#include <csignal>
#include <fstream>
#include <thread>

#include "audio/resampler.h"
#include "core/error.h"
#include "core/threads.h"
#include "support/audio_files.h"
#include "support/files.h"

namespace sonant {
namespace {

using namespace test;
using testing::AllOf;
using testing::HasSubstr;

class Cache : public testing::Test {
 protected:
  Cache() {
    for (int seed = 0; seed < 4; ++seed) paths.push_back(write_clip(std::to_string(seed) + ".wav", seed));
  }

  fs::path write_clip(const std::string& name, int seed) {
    return write_audio(folder / "corpus" / name, noise_like(2000, seed), 16000);
  }

  // Loads `paths` as a new process would, checks every feature, and returns how many files were decoded.
  Index load() {
    AudioCache cache(cache_folder, definition, CacheUse::fill);
    const std::vector<Recording> recordings = cache.load(paths);
    for (std::size_t item = 0; item < paths.size(); ++item) {
      EXPECT_TRUE(std::ranges::equal(recordings[item].features, read_audio(paths[item]).samples)) << paths[item];
    }
    EXPECT_EQ(cache.decoded() + cache.reused(), std::ssize(paths));
    return cache.decoded();
  }

  std::vector<fs::path> cache_files(const std::string& ending = "") const {
    std::vector<fs::path> files;
    for (const auto& entry : fs::recursive_directory_iterator(cache_folder)) {
      if (entry.is_regular_file() && entry.path().string().ends_with(ending)) files.push_back(entry.path());
    }
    return files;
  }

  Index cache_size() const {
    Index size = 0;
    for (const fs::path& file : cache_files()) size += fs::file_size(file);
    return size;
  }

  TemporaryFolder folder;
  fs::path cache_folder = folder / "cache";
  std::vector<fs::path> paths;
  std::atomic<int> computed = 0;
  FeatureDefinition definition{"copy", 16000, [this](std::span<const float> samples) {
                                 ++computed;
                                 return std::vector<float>(samples.begin(), samples.end());
                               }};
};

TEST_F(Cache, DecodesOnlyWhatHasChanged) {
  EXPECT_EQ(load(), 4);
  EXPECT_EQ(load(), 0);
  const auto time = fs::last_write_time(paths[1]);
  fs::last_write_time(write_clip("1.wav", 10), time);
  EXPECT_EQ(load(), 1);
  paths.insert(paths.end(), 2, write_clip("new.wav", 11));
  EXPECT_EQ(load(), 1);
  fs::remove(paths[0]);
  EXPECT_THAT(AudioCache(cache_folder, definition, CacheUse::fill).load(paths)[0].problem, HasSubstr("does not exist"));
  EXPECT_EQ(computed, 6);
}

TEST_F(Cache, KeepsDefinitionsApart) {
  load();
  definition.key = "another";
  EXPECT_EQ(load(), 4);
  definition.sample_rate = 8000;
  EXPECT_EQ(AudioCache(cache_folder, definition, CacheUse::fill).load(paths)[0].feature_count, 1000);
}

TEST_F(Cache, KeepsTheMonoWaveformAtItsRate) {
  const fs::path path = write_audio(folder / "stereo.flac", {0.5F, 0, -0.25F, -0.5F, 0, 0}, 8000, 2);
  AudioCache cache(cache_folder, {.sample_rate = 16000}, CacheUse::fill);
  const Recording recording = cache.load({path})[0];
  EXPECT_EQ(recording.source_rate, 8000);
  EXPECT_EQ(recording.source_channels, 2);
  EXPECT_EQ(recording.samples, 6);
  EXPECT_EQ(recording.peak, 0.375F);
  EXPECT_TRUE(std::ranges::equal(recording.features, resample(std::vector{0.25F, -0.375F, 0.0F}, 8000, 16000)));
}

TEST_F(Cache, StoresTheSameContentOnce) {
  load();
  const std::vector<fs::path> shards = cache_files(".shard");
  fs::rename(folder / "corpus", folder / "moved");
  for (fs::path& path : paths) path = folder / "moved" / path.filename();
  paths.push_back(write_clip("0.flac", 0));
  paths.push_back(write_audio(folder / "1.wav", noise_like(2000, 1), 16000, 1, SF_FORMAT_WAV | SF_FORMAT_FLOAT));
  EXPECT_EQ(load(), 6);
  EXPECT_EQ(computed, 4);
  EXPECT_EQ(cache_files(".shard"), shards);
}

TEST_F(Cache, RemembersAFaultyFileButNotAnUnreachableOne) {
  paths = {write_bytes(folder / "text.wav", "This is not a sound file."), folder / "corpus"};
  const Recording first = AudioCache(cache_folder, definition, CacheUse::fill).load(paths)[0];
  AudioCache cache(cache_folder, definition, CacheUse::fill);
  const Recording again = cache.load(paths)[0];
  EXPECT_THAT(again.problem, HasSubstr("not audio"));
  EXPECT_EQ(again.fix, first.fix);
  EXPECT_EQ(cache.decoded(), 1);
}

TEST_F(Cache, ReadOnlyCountsFeaturesAndWritesNothing) {
  const Recording unknown = AudioCache(cache_folder, definition, CacheUse::read_only).load(paths)[0];
  EXPECT_EQ(unknown.samples, 2000);
  EXPECT_EQ(unknown.feature_count, 2000);
  EXPECT_TRUE(unknown.features.empty());
  EXPECT_EQ(computed, 4);
  EXPECT_FALSE(fs::exists(cache_folder));
  load();
  AudioCache cache(cache_folder, definition, CacheUse::read_only);
  const Recording known = cache.load(paths)[0];
  EXPECT_EQ(known.content, unknown.content);
  EXPECT_EQ(known.feature_count, 2000);
  EXPECT_EQ(cache.decoded(), 0);
}

TEST_F(Cache, DecodesAFileOnceForAllItsStretches) {
  const std::vector<AudioStretch> stretches{{paths[0], 0.025, 0.05}, {paths[0], 0.1},       {paths[0]},
                                            {paths[0], 0.1, 0.62},   {paths[0], 0.1, 0.63}, {paths[0], 0.125}};
  const auto expect_stretches = [&](int seed, Index decoded) {
    AudioCache cache(cache_folder, definition, CacheUse::fill);
    const std::vector<Recording> recordings = cache.load_stretches(stretches);
    const std::vector<float> whole = noise_like(2000, seed);
    EXPECT_EQ(cache.decoded(), decoded);
    EXPECT_TRUE(std::ranges::equal(recordings[0].features, std::span(whole).subspan(400, 400)));
    EXPECT_TRUE(std::ranges::equal(recordings[1].features, std::span(whole).subspan(1600)));
    EXPECT_TRUE(std::ranges::equal(recordings[2].features, whole));
    EXPECT_EQ(recordings[3].content, recordings[1].content) << "an end that overshoots by up to 0.5 s is clamped";
    EXPECT_EQ(recordings[4].problem, "the segment lies beyond its recording");
    EXPECT_EQ(recordings[4].detail, "0.1 s to 0.63 s of 0.wav, which lasts 0.125 s");
    EXPECT_EQ(recordings[5].problem, recordings[4].problem);
  };
  expect_stretches(0, 1);
  load();
  expect_stretches(0, 0);
  write_clip("0.wav", 10);
  expect_stretches(10, 1);
}

TEST_F(Cache, RepairsAnyDamage) {
  const auto overwrite = [](const fs::path& file, std::uintmax_t offset) {
    std::fstream(file, std::ios::in | std::ios::out | std::ios::binary).seekp(offset) << "damage";
  };
  const std::vector<std::function<void(const fs::path&)>> damages{
      [](const fs::path& file) { fs::remove(file); }, [](const fs::path& file) { fs::resize_file(file, 0); },
      [](const fs::path& file) { fs::resize_file(file, fs::file_size(file) / 2); },
      [&](const fs::path& file) { overwrite(file, fs::file_size(file) / 3); },
      [&](const fs::path& file) { overwrite(file, fs::file_size(file) - 50); }};
  load();
  for (const auto& damage : damages) {
    for (const char* ending : {"index", ".shard"}) {
      for (const fs::path& file : cache_files(ending)) damage(file);
      EXPECT_GT(load(), 0) << ending;
      EXPECT_EQ(load(), 0) << ending;
      EXPECT_LT(cache_size(), 40000);
    }
  }
}

TEST_F(Cache, StaysSmallAsFilesComeAndGo) {
  for (int round = 0; round < 8; ++round) {
    write_clip("0.wav", 100 + round);
    fs::remove(paths[1]);
    paths[1] = write_clip("round" + std::to_string(round) + ".wav", 200 + round);
    load();
    EXPECT_LT(cache_size(), 2 * 4 * 8000);
  }
}

TEST_F(Cache, FeaturesOutliveTheMergingOfSmallShards) {
  AudioCache cache(cache_folder, definition, CacheUse::fill);
  const Recording first = cache.load(paths)[0];
  for (int seed = 4; seed < 22; ++seed) paths.push_back(write_clip(std::to_string(seed) + ".wav", seed));
  for (const fs::path& path : paths) cache.load({path});
  EXPECT_LT(cache_files(".shard").size(), 5);
  EXPECT_TRUE(std::ranges::equal(first.features, noise_like(2000, 0)));
  EXPECT_EQ(load(), 0);
}

TEST_F(Cache, TwoWritersShareTheWork) {
  std::thread other([&] { load(); });
  load();
  other.join();
  EXPECT_EQ(computed, 4);
}

TEST_F(Cache, AKilledWriterLeavesNothingInTheWay) {
  const auto die_while_filling = [&] {
    stay_on_one_thread();
    definition.compute = [&](std::span<const float>) {
      if (++computed == 3) std::raise(SIGKILL);
      return std::vector<float>(100);
    };
    load();
  };
  GTEST_FLAG_SET(death_test_style, "fast");
  EXPECT_EXIT(die_while_filling(), testing::KilledBySignal(SIGKILL), "");
  EXPECT_EQ(load(), 4);
  EXPECT_EQ(cache_files().size(), 4);
}

TEST_F(Cache, IsFilledAgainIfItIsRemovedMeanwhile) {
  definition.compute = [&, compute = definition.compute, calls = std::make_shared<std::atomic<int>>()](auto samples) {
    std::error_code ignored;
    if (++*calls == 3) fs::remove_all(cache_folder, ignored);
    return compute(samples);
  };
  EXPECT_EQ(load(), 4);
  EXPECT_EQ(load(), 0);
}

TEST_F(Cache, AFolderThatCannotBeWrittenIsNamed) {
  cache_folder = write_bytes(folder / "file", "") / "cache";
  EXPECT_THAT([&] { load(); }, testing::ThrowsMessage<Error>(AllOf(HasSubstr(cache_folder), HasSubstr("data.cache"))));
}

TEST_F(Cache, AFullDiskMattersOnlyIfFeaturesAreMissing) {
  load();
  const fs::path copy = write_clip("copy.wav", 0), fresh = write_clip("fresh.wav", 10);
  rlimit before{};
  getrlimit(RLIMIT_FSIZE, &before);
  const rlimit tight{100, before.rlim_max};
  std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &tight);
  paths.push_back(copy);
  EXPECT_NO_THROW(load());
  paths.push_back(fresh);
  EXPECT_THAT([&] { load(); }, testing::ThrowsMessage<Error>(HasSubstr("data.cache")));
  setrlimit(RLIMIT_FSIZE, &before);
  EXPECT_EQ(load(), 2);
}

}  // namespace
}  // namespace sonant
