#include "data/loaded_splits.h"

#include "corpus_folder.h"

namespace sonant {
namespace {

using test::CorpusFolder;
using test::Strings;

struct Item {
  Utterance utterance;
  Hash content = 0;
};

// An utterance's text stands for its audio, and the text SKIP for audio that fails a check.
LoadedSplits<Item> load_splits(const CorpusFolder& corpus) {
  return LoadedSplits<Item>::from(corpus.corpus, [](const std::vector<Utterance>& utterances) {
    std::vector<std::optional<Item>> items;
    for (const Utterance& utterance : utterances)
      items.push_back(utterance.text == "SKIP" ? std::nullopt
                                               : std::optional(Item{utterance, hash_bytes(utterance.text)}));
    return items;
  });
}

TEST(LoadedSplits, CountsEveryRowOfTheRequestedSplitThatGivesNoItem) {
  CorpusFolder corpus({"a.wav", "b.wav", "c.wav"});
  corpus.write("train.txt", "absent.wav|One.\n");
  corpus.write("test.txt", "a.wav|One.\nb.wav|SKIP\nc.wav|\nd.wav|Four.\n");
  corpus.read({.format = CorpusFormat::filelist}, {WantedSplits::test});
  EXPECT_EQ(load_splits(corpus).get_left_out_count(), 3);
}

TEST(LoadedSplits, WarnsOfAudioInTwoSplits) {
  CorpusFolder corpus({"call.wav"});
  for (const std::string split : {"train", "valid", "test"}) corpus.write(split + "/wav.scp", "call call.wav\n");
  corpus.write("train/segments", "a call 0 4 0\n");
  corpus.write("train/text", "a ONE\n");
  corpus.write("valid/segments", "inside call 1 3 0\nother_channel call 1 3 1\nnext_turn call 3.5 8 0\n");
  corpus.write("valid/text", "inside TWO\nother_channel THREE\nnext_turn FOUR\n");
  corpus.write("test/segments", "trained call 10 14\nvalidated call 20 22\n");
  corpus.write("test/text", "trained ONE\nvalidated THREE\n");
  corpus.read({.format = CorpusFormat::kaldi});
  load_splits(corpus).check(corpus.root, corpus.findings);
  EXPECT_EQ(corpus.warnings(), (Strings{"valid/text:1 inside: a training segment covers most of the same audio",
                                        "test/text:1 trained: the same recording is in training",
                                        "test/text:2 validated: the same recording is in the validation split"}));
}

}  // namespace
}  // namespace sonant
