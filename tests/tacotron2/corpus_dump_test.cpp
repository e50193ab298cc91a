#include <cmath>

#include "corpus_fixture.h"
#include "io/npy.h"

namespace sonant::tacotron2 {
namespace {

using namespace test;
using testing::Each;
using testing::ElementsAre;
using testing::ElementsAreArray;

class DumpCorpus : public CorpusFixture {
 protected:
  static constexpr Index frames = 50;

  DumpCorpus() {
    settings.files.format = CorpusFormat::dump;
    mel.preset = MelPreset::tensorflowtts;
    write_mapper("b");
    std::vector<float> statistics(2 * bands, 2);  // deviations of 2, but the last band is constant
    std::fill_n(statistics.begin(), bands, -3);
    statistics.back() = 0;
    write_npy(data.root / "stats.npy", statistics, {2, bands});
    for (const char* id : {"a", "b", "c"}) add("train", id);
    add("valid", "v");
  }

  void write_mapper(const std::string& last_symbol) {
    write_bytes(
        data.root / "my_mapper.json",
        R"({"speakers_map": {"me": 0}, "symbol_to_id": {"pad": 0, "eos": 1, "a": 2, ")" + last_symbol + R"(": 3}})");
  }

  fs::path path_of(const std::string& kind, const std::string& id, const std::string& split = "train") const {
    const fs::path parent = data.root / split / (kind == "wave" ? "wavs" : kind);
    make_folders(parent);
    return parent / (id + '-' + kind + ".npy");
  }

  void write_list(const fs::path& path, const std::vector<Index>& values) {
    write_npy(path, values, {std::ssize(values)});
  }

  void add(const std::string& split, const std::string& id) {
    write_list(path_of("ids", id, split), {2, 3, 1});
    write_npy(path_of("raw-feats", id, split), noise_like(frames * bands, id[0]), {frames, bands});
    write_npy(path_of("norm-feats", id, split), std::vector<float>(frames * bands, id[0]), {frames, bands});
    write_npy(path_of("wave", id, split), noise_like(frames * hop, id[0]), {frames * hop});
  }

  // The one error, as "file: problem; found; expected". Validating must find the same.
  std::string only_error() {
    read(CacheUse::read_only);
    const std::string validated = findings.to_text();
    read();
    EXPECT_EQ(findings.to_text(), validated);
    if (findings.errors().size() != 1) return findings.to_text();
    const Finding& error = findings.errors()[0];
    return (error.file == data.root ? "root" : error.file) + ": " + error.problem + "; " + error.found + "; " +
           error.expected;
  }
};

TEST_F(DumpCorpus, IsUsedAsItIsAndOutlivesItsFiles) {
  settings.trim_db = 1;
  write_list(path_of("durations", "a"), {20, 0, 30});
  const Item& item = read().train().at(0);
  EXPECT_EQ(findings.to_text(), "");
  EXPECT_THAT(vocabulary->frontend.symbols(), ElementsAre("pad", "eos", "a", "b"));
  EXPECT_THAT(item.utterance.tokens, ElementsAre(2, 3, 1));
  EXPECT_EQ(corpus->waveform_of(item), noise_like(frames * hop, 'a'));
  fs::remove_all(data.root);
  EXPECT_THAT(item.mel, ElementsAreArray(noise_like(frames * bands, 'a')));
  EXPECT_THAT(corpus->statistics().mean, Each(-3));
  EXPECT_THAT(corpus->statistics().deviation, ElementsAre(2, 2, 2, 2, 2, 2, 2, 0.01F));
}

TEST_F(DumpCorpus, UndoesTheStatisticsWithoutRawMels) {
  fs::remove_all(data.root / "train/raw-feats");
  fs::remove_all(data.root / "train/wavs");
  const Item& item = read().train().at(0);
  EXPECT_EQ(item.mel[bands], 2 * 'a' - 3);
  EXPECT_EQ(item.mel.back(), -3);
  EXPECT_EQ(corpus->waveform_of(item).size(), 0);
  write_npy(data.root / "stats.npy", std::vector<float>(2 * bands, 1), {2, bands});
  EXPECT_THAT(read().train().at(0).mel, Each('a' + 1));
}

TEST_F(DumpCorpus, TakesWideIdsThatFitTheTable) {
  const auto write_wide = [&](std::vector<Index> ids) {
    const std::string header = "{'descr': '<i8', 'fortran_order': False, 'shape': (2,), }\n";
    write_bytes(path_of("ids", "a"), std::string("\x93NUMPY\1\0", 8) + static_cast<char>(header.size()) + '\0' +
                                         header + std::string(bytes_of(std::span(ids))));
  };
  write_wide({3, 1});
  EXPECT_THAT(read().train().at(0).utterance.tokens, ElementsAre(3, 1));
  write_wide({3, (Index{1} << 32) + 1});
  EXPECT_EQ(only_error(), "train/ids/a-ids.npy: an id is outside the mapper's table; 4294967297 at place 1; 0 to 3");
  write_wide({4, 1});
  EXPECT_CONTAINS(only_error(), "4 at place 0");
  write_list(path_of("ids", "a"), {});
  EXPECT_CONTAINS(only_error(), "the array has the wrong shape; [0]");
}

TEST_F(DumpCorpus, NamesAFaultyMel) {
  const fs::path path = path_of("raw-feats", "b");
  write_npy(path, noise_like(frames * 5, 1), {frames, 5});
  EXPECT_EQ(only_error(), "train/raw-feats/b-raw-feats.npy: the mel's bands are not audio.n_mels; 5 bands; 8 bands");
  std::vector<float> values = noise_like(40 * bands, 1);
  write_npy(path, values, {40, bands});
  EXPECT_CONTAINS(only_error(), "its waveform and audio.hop; 40 frames; 50 frames, for 4,000 samples at audio.hop=80");
  values[3 * bands] = NAN;
  write_npy(path, values, {40, bands});
  EXPECT_CONTAINS(only_error(), "not finite; NaN in row 3");
  fs::resize_file(path, 200);
  EXPECT_CONTAINS(only_error(), "the array cannot be read");
  EXPECT_THAT(ids_of(corpus->train()), ElementsAre("a", "c"));
  EXPECT_FALSE(findings.has_fatal());
}

TEST_F(DumpCorpus, ChecksWaveformsAndStatistics) {
  write_npy(path_of("wave", "c"), std::vector<float>(frames * hop, INFINITY), {frames * hop});
  EXPECT_CONTAINS(only_error(), "train/wavs/c-wave.npy: the array holds values that are not finite; infinity");
  write_npy(data.root / "stats.npy", std::vector<float>(bands), {1, bands});
  EXPECT_EQ(only_error(), "stats.npy: the array has the wrong shape; [1, 8], not [2, bands]; ");
}

TEST_F(DumpCorpus, ChecksDurations) {
  write_list(path_of("durations", "a"), {20, 20, 9});
  EXPECT_EQ(only_error(), "train/durations/a-durations.npy: the durations do not sum to the mel's frames; 49; 50");
  write_list(path_of("durations", "a"), {20, 30});
  EXPECT_CONTAINS(only_error(), "do not match the tokens in number; 2 durations; 3 durations");
  write_list(path_of("durations", "a"), {20, 31, -1});
  EXPECT_CONTAINS(only_error(), "a duration is negative; -1");
}

TEST_F(DumpCorpus, SaysOnceThatItWasMadeWithOtherSettings) {
  const std::string other = "root: the dump was made with other settings; ";
  mel.hop = 64;
  EXPECT_EQ(only_error(), other + "audio.hop=80, by the arrays of 4 of 4 utterances; audio.hop=64");
  EXPECT_TRUE(findings.has_fatal());
  mel.n_mels = 20;
  EXPECT_EQ(only_error(), other + "audio.n_mels=8, by stats.npy; audio.n_mels=20");
  fs::remove(data.root / "stats.npy");
  EXPECT_EQ(only_error(), other + "audio.n_mels=8, by the arrays of 4 of 4 utterances; audio.n_mels=20");
  mel.preset = MelPreset::nvidia;
  EXPECT_EQ(only_error(), other + "audio.preset=tensorflowtts, as in every dump; audio.preset=nvidia");
}

TEST_F(DumpCorpus, MustHaveAStoredModelsTable) {
  read();
  keep_vocabulary(true);
  EXPECT_THAT(ids_of(read(std::optional<Split>()).items(Split::valid)), ElementsAre("v"));
  write_mapper("c");
  EXPECT_EQ(
      only_error(),
      R"(root: the dump's symbols are not the model's; 4 symbols, with "c" as id 3; 4 symbols, with "b" as id 3)");
}

}  // namespace
}  // namespace sonant::tacotron2
