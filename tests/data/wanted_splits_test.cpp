#include "corpus_folder.h"
#include "data/sampler.h"

namespace sonant {
namespace {

using test::CorpusFolder;
using test::Strings;

Strings ids_of(const std::vector<Utterance>& split) {
  Strings ids;
  for (const Utterance& utterance : split) ids.push_back(utterance.id);
  return ids;
}

TEST(WantedSplits, TheHeldOutOneNeedsOnlyItsOwnAudio) {
  // A share of 0.001 takes none by chance, so the choice depends on the whole list.
  for (const double share : {0.3, 0.001}) {
    CorpusFolder folder;
    Strings ids, held_out;
    std::string list;
    for (int row = 0; row < 20; ++row) {
      const std::string speaker = row % 2 == 0 ? "ann" : "bo", name = std::to_string(row / 2);
      folder.write(speaker + '/' + name + ".flac", "");
      list += speaker + '/' + name + ".flac|Some words.\n";
      ids.push_back(speaker + '-' + name);
    }
    folder.write("train.txt", list);
    const std::vector<bool> is_held_out = choose_held_out(ids, 7, share);
    for (std::size_t row = 0; row < ids.size(); ++row)
      if (is_held_out[row]) held_out.push_back(ids[row]);

    const CorpusSettings settings{.format = CorpusFormat::filelist};
    EXPECT_EQ(folder.read(settings, {WantedSplits::all, share, 7}).size(), ids.size() - held_out.size());
    EXPECT_EQ(ids_of(folder.corpus.valid), held_out);
    EXPECT_TRUE(folder.corpus.is_valid_held_out);

    for (const Utterance& utterance : folder.corpus.train) fs::remove(utterance.audio);
    EXPECT_EQ(folder.read(settings, {WantedSplits::valid, share, 7}), Strings());
    EXPECT_EQ(ids_of(folder.corpus.valid), held_out);
    EXPECT_EQ(folder.errors(), Strings());

    fs::remove(folder.corpus.valid[0].audio);
    folder.read(settings, {WantedSplits::test_or_valid, share, 7});
    EXPECT_EQ(ids_of(folder.corpus.valid), Strings(held_out.begin() + 1, held_out.end()));
    EXPECT_CONTAINS(folder.errors().at(0), ": the audio file is missing");
  }
}

TEST(WantedSplits, TheFaultsOfOthersDoNotCount) {
  CorpusFolder folder({"a.wav"});
  folder.write("test.txt", "a.wav|Some words.\n");
  folder.write("valid.txt", "gone.wav|Some words.\n");
  folder.read({.format = CorpusFormat::filelist}, {WantedSplits::test_or_valid, 0.1});
  EXPECT_EQ(ids_of(folder.corpus.test), Strings{"a"});
  EXPECT_EQ(folder.errors(), Strings());
  folder.read({.format = CorpusFormat::filelist}, {WantedSplits::valid, 0.1});
  EXPECT_EQ(folder.errors(), (Strings{"valid.txt:1 gone: the audio file is missing",
                                      "valid.txt:0 : the split has no usable utterance"}));
}

TEST(WantedSplits, AnUnreadableTrainingListStopsTheHeldOutOne) {
  CorpusFolder folder;
  folder.write("metadata.csv", "a|caf\xe9\n");
  folder.read({}, {WantedSplits::valid, 0.1});
  EXPECT_CONTAINS(folder.fatal_text(), "UTF-8");
}

}  // namespace
}  // namespace sonant
