#include "corpus_folder.h"

namespace sonant {
namespace {

using test::CorpusFolder;
using test::Strings;

const Strings recordings{"wavs/a.wav", "wavs/b.wav", "wavs/c.wav", "wavs/d.wav"};

TEST(LjSpeech, QuotesAreText) {
  CorpusFolder folder(recordings);
  EXPECT_EQ(folder.read_metadata("a|\"Hello\nb|World\n"), (Strings{"a|\"Hello", "b|World"}));
  EXPECT_EQ(folder.read_metadata("a|\"Hello\"\n"), (Strings{"a|\"Hello\""}));
}

TEST(LjSpeech, GivesTheSameRowsHoweverTheFileWasSaved) {
  CorpusFolder folder(recordings);
  for (const char* bytes :
       {"a|Two cafés, \"hot\".\nb|Go on.\n", "a|2 cafés, \"hot\".|Two cafés, \"hot\".\nb|Go on.|\n",
        "a|2 cafés, \"hot\".|Two cafés, \"hot\".\nb|Go on.\n", "a.wav|Two cafés, \"hot\".\nwavs/b.WAV | Go on.\n",
        "ID|Transcription|Normalized Transcription\na|2 \"hot\".|Two cafés, \"hot\".\nb|Go on.|\n",
        "text|audio_file\nTwo cafés, \"hot\".|a\nGo on.|b\n", "\uFEFFa|Two cafe\u0301s, \"hot\". \r\n\r\nb|Go on.",
        "a|\"Two cafés, \"\"hot\"\".\"|\nb|Go on.|\n||\n", "\"a\"|\"Two cafés, \"\"hot\"\".\"\n\"b\"|\"Go on.\"\n",
        "\"a|Two cafés, \"\"hot\"\".\"\nb|Go on.\n", "a\tTwo cafés, \"hot\".\nb\tGo on.\n"}) {
    EXPECT_EQ(folder.read_metadata(bytes), (Strings{"a|Two cafés, \"hot\".", "b|Go on."})) << bytes;
    EXPECT_EQ(folder.findings.to_text(), "") << bytes;
  }
}

TEST(LjSpeech, ReadsEveryDelimiterWithCsvQuoting) {
  CorpusFolder folder(recordings);
  for (const char* bytes :
       {"a,\"One, two.\"\nb,Go on; now.\n", "a;One, two.\nb;\"Go on; now.\"\n",
        "sep=,\nid, text,\na, \"One, two.\",\nb,Go on; now.,\n", "a|\"One,\ntwo.\"\nb|Go on; now.\n",
        "```csv\na|One, two.\nb|Go on; now.\n```\n", "One, two.|a\nGo on; now.|b\n",
        "id|text\na|One, two.\nid|text\nb|Go on; now.\n", "clip\ttext\tid\na\tOne, two.\t1\nb\tGo on; now.\t2\n"}) {
    EXPECT_EQ(folder.read_metadata(bytes), (Strings{"a|One, two.", "b|Go on; now."})) << bytes;
    EXPECT_EQ(folder.findings.to_text(), "") << bytes;
  }
  EXPECT_EQ(folder.read_metadata("a|\"Left|right.\"\nb|Go.\nc|On.\n"), (Strings{"a|Left|right.", "b|Go.", "c|On."}));
  EXPECT_EQ(folder.read_metadata("a|\"One.\nb|Two.\nc|Three.\"\n"), (Strings{"a|\"One.", "b|Two.", "c|Three.\""}));
}

TEST(LjSpeech, SkipsAndNamesTitleRows) {
  CorpusFolder folder(recordings);
  for (const char* bytes : {"Session 4\nid|text\na|One.\nb|Two.\n", "File|export.csv\nid|text\na|One.\nb|Two.\n",
                            "Session 4|\n|\na|One.\nb|Two.\n", "Session 4, take 2\nid,text\na,One.\nb,Two.\n"}) {
    EXPECT_EQ(folder.read_metadata(bytes), (Strings{"a|One.", "b|Two."})) << bytes;
    EXPECT_EQ(folder.errors(), Strings()) << bytes;
    EXPECT_EQ(folder.warnings(), Strings{"metadata.csv:1 : the row is above the table, and is skipped as a title"});
  }
  folder.read_metadata("archivo|frase\na|One.\n");
  EXPECT_CONTAINS(folder.findings.to_text(), "if the row is a title or a header");
}

TEST(LjSpeech, DoesNotTakeDurationsForSpeakers) {
  CorpusFolder folder(recordings);
  for (const char* bytes : {"a|yes|1.25\nb|yes|0.80\n", "a|0:03|yes\nb|0:02|yes\n", "a|yes|900 ms\nb|yes|850 ms\n",
                            "a|yes|2021-06-30\nb|yes|2021-06-30 09:15\n", "a|yes|6/30/21\nb|yes|7/1/21\n"})
    EXPECT_EQ(folder.read_metadata(bytes), (Strings{"a|yes", "b|yes"})) << bytes;
  EXPECT_EQ(folder.read_metadata("a|1,5|Good day.|ann\nb|2,0|Go on.|bo\n"),
            (Strings{"a|Good day.|ann", "b|Go on.|bo"}));
}

TEST(LjSpeech, DoesNotReadRemarksAsSpeakersOrText) {
  CorpusFolder corpus(recordings);
  const auto read_with_third_column = [&](const Strings& values) {
    return corpus.read_metadata("a|One.|" + values[0] + "\nb|Two.|" + values[1] + "\nc|Three.|" + values[2] +
                                "\nd|Four.|" + values[3] + '\n');
  };
  for (const Strings& remarks : {Strings{"OK", "ok", "too fast", "ok"},
                                 {"verified", "verified", "Re-record", "verified"},
                                 {"", "dog barks", "", ""},
                                 {"", "", "A door slams at the end.", ""},
                                 {"read from the second script", "read from the second script",
                                  "read from the second script", "read from the second script"}}) {
    EXPECT_EQ(read_with_third_column(remarks), (Strings{"a|One.", "b|Two.", "c|Three.", "d|Four."})) << remarks[2];
    EXPECT_EQ(corpus.errors(), Strings()) << remarks[2];
  }
  EXPECT_EQ(read_with_third_column({"old man", "Jan van der Berg", "old man", "Jan van der Berg"}).at(1),
            "b|Two.|Jan van der Berg");
  EXPECT_EQ(read_with_third_column({"", "ann", "", ""}), Strings{"b|Two.|ann"});
  EXPECT_CONTAINS(corpus.findings.to_text(), "name one in column 3, or remove that column");
  EXPECT_EQ(corpus.read_metadata("id|text|speaker\na|One.|\nb|Two.|\n"), (Strings{"a|One.", "b|Two."}));
}

TEST(LjSpeech, TellsATranscriptionFromUnrelatedSentences) {
  CorpusFolder corpus;
  std::string transcribed, annotated;
  for (int index = 0; index < 12; ++index) {
    const std::string id = "u" + std::to_string(index), row = id + '|' + std::string(1 + index, 'a') + ".|";
    corpus.write("wavs/" + id + ".wav", "");
    transcribed += row + std::string(2 + 2 * index, 'b') + ".\n";
    annotated += row + "Heard on day " + std::to_string(index) + (index % 3 == 0 ? " in the morning.\n" : ".\n");
  }
  EXPECT_EQ(corpus.read_metadata(transcribed).at(0), "u0|bb.");
  corpus.read_metadata(annotated);
  EXPECT_CONTAINS(corpus.fatal_text(), "set data.text_column");
}

TEST(LjSpeech, RejectsCellsAndColumnsThatAreNotText) {
  CorpusFolder folder(recordings);
  EXPECT_EQ(folder.read_metadata("a|#NAME?|ann\nb|Go on.|#REF!\nc|Good day.|bo\n"), Strings{"c|Good day.|bo"});
  EXPECT_EQ(folder.errors(), (Strings{"metadata.csv:1 a: a cell contains a spreadsheet's error value",
                                      "metadata.csv:2 b: a cell contains a spreadsheet's error value"}));
  for (const char* bytes : {"id|duration\na|1.5\nb|2.25\n", "a||0\nb||1\n"}) {
    folder.read_metadata(bytes);
    EXPECT_CONTAINS(folder.fatal_text(), "no column contains text") << bytes;
  }
}

TEST(LjSpeech, TellsIntegerPropertiesFromSpeakerNumbers) {
  CorpusFolder folder;
  std::string frame_counts, row_numbers, speakers, validation;
  for (int index = 0; index < 50; ++index) {
    const std::string id = "u" + std::to_string(index), row = id + '|' + std::string(5 + index % 10, 'a') + ".|";
    folder.write("wavs/" + id + ".wav", "");
    if (index >= 40) {
      validation += row + std::to_string(index - 40) + '\n';
      continue;
    }
    frame_counts += row + std::to_string(100 + 7 * (index % 10)) + '\n';
    row_numbers += row + std::to_string(index) + '\n';
    speakers += row + std::to_string(index / 4) + '\n';
  }
  folder.write("valid.csv", validation);
  for (const std::string& bytes : {frame_counts, row_numbers}) {
    EXPECT_EQ(folder.read_metadata(bytes, {.valid = "valid.csv"}).at(0), "u0|aaaaa.");
    EXPECT_EQ(folder.corpus.valid.at(3).speaker, "");
  }
  EXPECT_EQ(folder.read_metadata(speakers, {.valid = "valid.csv"}).at(0), "u0|aaaaa.|0");
  EXPECT_EQ(folder.corpus.valid.at(3).speaker, "3");
}

TEST(LjSpeech, WarnsOfSpeakerNamesThatDifferOnlyInForm) {
  CorpusFolder folder(recordings);
  folder.read_metadata("id|text|speaker\na|One.|zoë\nb|Two.|ZOË\nc|Three.|ｚｏë.\nd|Four.|zoe\n");
  ASSERT_EQ(folder.findings.warnings().size(), 2U);
  EXPECT_EQ(folder.findings.warnings()[0].found, R"("ZOË" and "zoë")");
}

TEST(LjSpeech, PrefersDecodableAudioAndFindsTheRest) {
  CorpusFolder folder({"wavs/a.m4a", "wavs/b.aac", "wavs/b.flac", "wavs/c.m4a", "audio/c.wav", "wavs/d.raw.wav"});
  EXPECT_EQ(folder.read_metadata("a|One\nb|Two\nc|Three\nd.raw|Four\n").at(3), "d.raw|Four");
  Strings names;
  for (const Utterance& utterance : folder.corpus.train) names.push_back(utterance.audio.filename());
  EXPECT_EQ(names, (Strings{"a.m4a", "b.flac", "c.wav", "d.raw.wav"}));
}

TEST(LjSpeech, NamesWhatASpreadsheetDid) {
  CorpusFolder folder(recordings);
  folder.read_metadata("a,One, two.\nb,Three.\n");
  EXPECT_CONTAINS(folder.fatal_text(), "commas between the columns, and no header");
  folder.read_metadata("a;One; two.\nb;Three.;\n");
  EXPECT_CONTAINS(folder.fatal_text(), "semicolons between the columns, and no header");
  folder.read_metadata("a|One, two, three.\nb|Four.,,\nc|Five, six.,\n");
  EXPECT_CONTAINS(folder.fatal_text(), "a spreadsheet has split the texts into cells");
  folder.read_metadata("a|One.\nb|Caf\xE9.\n");
  EXPECT_CONTAINS(folder.fatal_text(), "metadata.csv:2: the file is not UTF-8 text\n  fix       save it as UTF-8");
}

TEST(LjSpeech, NeverTakesASpeakerForText) {
  CorpusFolder folder(recordings);
  for (const char* bytes : {"a.wav|ann|Good day.\nb.wav|Bo Li|Go on\n", "a|Good day.|ann\nb|Go on|Bo Li\n",
                            "audio_file|text|speaker_name\na|Good day.|ann\nb|Go on|Bo Li\n"})
    EXPECT_EQ(folder.read_metadata(bytes), (Strings{"a|Good day.|ann", "b|Go on|Bo Li"})) << bytes;
  EXPECT_EQ(folder.read_metadata("a|yes|0\nb|no|0\n"), (Strings{"a|yes|0", "b|no|0"}));

  EXPECT_EQ(folder.read_metadata("a|ann|yes\nb|bo|no\n"), Strings());
  EXPECT_CONTAINS(folder.fatal_text(), "set data.text_column");
  EXPECT_EQ(folder.read({.text_column = 3, .speaker_column = 2}), (Strings{"a|yes|ann", "b|no|bo"}));
  folder.read({.text_column = 4});
  EXPECT_CONTAINS(folder.fatal_text(), "too few columns");
}

TEST(LjSpeech, PrintsTheColumnsUsed) {
  CorpusFolder folder(recordings);
  testing::internal::CaptureStderr();
  folder.read_metadata("a|ann|Good day.\n");
  EXPECT_CONTAINS(testing::internal::GetCapturedStderr(),
                  "metadata.csv: the text is column 3 of 3, the speaker is column 2");
}

TEST(LjSpeech, FindsAudioOfAnyKindAndCase) {
  CorpusFolder folder(
      {"wavs/a.FLAC", "wavs/b.flac", "wavs/b.wav", "wavs/c.mp3", "wavs/c.wav", "wavs/e\u0301 1.2.opus"});
  EXPECT_EQ(folder.read_metadata("a.wav|One\nb|Two\nc.mp3|Three\né 1.2|Four\n"),
            (Strings{"a|One", "b|Two", "c|Three", "é 1.2|Four"}));
  Strings names;
  for (const Utterance& utterance : folder.corpus.train)
    names.push_back(utterance.audio.lexically_relative(folder.root / "wavs"));
  EXPECT_EQ(names, (Strings{"a.FLAC", "b.wav", "c.mp3", "e\u0301 1.2.opus"}));
}

TEST(LjSpeech, CollectsEveryFaultInOnePass) {
  CorpusFolder folder(recordings);
  folder.write("x.wav", "");
  folder.write("valid.csv", "d|Four\nb|Again\n");
  EXPECT_EQ(folder.read_metadata("a|\nb|Two\nb.wav|Twice\ngone|Three\n../x|Out\nc|One|too many\n|None\n",
                                 {.valid = "valid.csv"}),
            (Strings{"b|Two"}));
  EXPECT_EQ(folder.errors(),
            (Strings{"metadata.csv:1 a: the text is empty", "metadata.csv:4 gone: the audio file is missing",
                     "metadata.csv:5 ../x: the id cannot be a file's name",
                     "metadata.csv:6 c: the row has more columns than the others",
                     "metadata.csv:7 : the row names no recording", "metadata.csv:3 b: the id is used twice",
                     "valid.csv:2 b: the id is in two splits"}));
  EXPECT_FALSE(folder.findings.has_fatal());
  EXPECT_EQ(folder.corpus.valid.size(), 1U);
}

TEST(LjSpeech, AnEmptyOrMissingSplitIsFatal) {
  CorpusFolder folder(recordings);
  for (const char* bytes : {"", "id|text\n", "gone|Lost\n"}) {
    folder.read_metadata(bytes);
    EXPECT_CONTAINS(folder.fatal_text(), "metadata.csv: the split has no usable utterance");
  }
  folder.read({.test = "test.csv"});
  EXPECT_CONTAINS(folder.fatal_text(), "set data.test to its name");
  folder.root /= "nowhere";
  folder.read();
  EXPECT_CONTAINS(folder.fatal_text(), "data.root is not a folder");
}

TEST(FileList, ResolvesADirectoryThatDoesNotExist) {
  CorpusFolder folder({"wavs/a.wav", "wavs/b.wav"});
  for (const std::string prefix : {"PLACEHOLDER/", "/absent/corpus/wavs/"}) {
    folder.write("train.txt", prefix + "a.wav|One.\n" + prefix + "b.wav|Two.\n");
    ASSERT_EQ(folder.read({.format = CorpusFormat::filelist}), (Strings{"a|One.", "b|Two."}));
    EXPECT_EQ(folder.corpus.train[1].audio, folder.root / "wavs/b.wav");
    EXPECT_CONTAINS(folder.findings.to_text(), prefix + "a.wav is read from wavs/a.wav");
  }
}

TEST(FileList, DoesNotSubstituteAnotherDirectoryForOneRow) {
  CorpusFolder folder({"wavs/a.wav", "wavs/b.wav"});
  folder.write("train.txt", "wavs/a.wav|One.\nann/b.wav|Two.\n");
  EXPECT_EQ(folder.read({.format = CorpusFormat::filelist}), Strings{"a|One."});
  EXPECT_CONTAINS(folder.findings.to_text(), "a recording of that name at wavs/b.wav");
}

TEST(FileList, FollowsPathsAndMakesSafeUniqueIds) {
  CorpusFolder folder({"ann/1.wav", "bo/1.wav", "lists/near.flac", "../outside/far.wav", "whole.wav"});
  folder.write("lists/all.txt",
               "ann/1.wav|One.|0\n./bo/1.wav|Two.|1\nnear.flac|Three.|0\n../outside/far.wav|Four.|1\n" +
                   (folder.root / "whole.wav").string() + "|Five.|0\nann/1.wav|Again.|0\nwhole.wav|Six.\n");
  EXPECT_EQ(folder.read({.format = CorpusFormat::filelist, .train = "lists/all.txt"}),
            (Strings{"ann-1|One.|0", "bo-1|Two.|1", "near|Three.|0", "far|Four.|1", "whole|Five.|0"}));
  EXPECT_EQ(folder.errors(), (Strings{"lists/all.txt:7 whole: the utterance has no speaker",
                                      "lists/all.txt:6 ann-1: the id is used twice"}));
  EXPECT_EQ(folder.corpus.train[3].audio, folder.folder / "outside/far.wav");
}

}  // namespace
}  // namespace sonant
