#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "core/types.h"
#include "data/findings.h"
#include "io/schema.h"

namespace sonant {

// The last two are for a recipe that needs no transcripts: a folder of audio, and whichever format the corpus has.
enum class CorpusFormat { ljspeech, baker, filelist, kaldi, dump, audio, automatic };

struct CorpusSettings {
  CorpusFormat format = CorpusFormat::ljspeech;
  std::string train, valid, test;             // under the root; empty for the format's usual names
  Index text_column = 0, speaker_column = 0;  // from 1; 0 to find them

  // Only where `format` is `automatic` by default does it offer the formats without transcripts.
  void declare(Schema& schema);
};

// The .npy files of one id of a dump. There are always ids and one kind of mel; a path is empty if there is no file.
struct DumpFiles {
  fs::path ids, raw_feats, norm_feats, wave, durations;

  const fs::path& mel() const { return raw_feats.empty() ? norm_feats : raw_feats; }
};

// The fix for most faults of a dump.
inline constexpr const char* preprocess_again = "run TensorFlowTTS's preprocessing again, or copy the whole dump";

struct Utterance {
  std::string id;                       // unique in the corpus, and safe as the start of a file's name
  fs::path audio;                       // exists; empty in a dump
  std::optional<double> start, end;     // seconds; no end means the recording's
  std::optional<Index> channel;         // from 0; by default the mean of all channels
  std::optional<Index> archive_offset;  // of the recording's first byte, if `audio` is a Kaldi archive
  std::string text;                     // empty only in a dump or a folder of audio
  std::string pinyin;                   // Baker's second line
  std::string speaker;                  // empty if the corpus names none
  std::optional<DumpFiles> dump;
  std::vector<Id> tokens;  // filled by encode_transcripts()

  std::string file;  // where it is listed, relative to the root
  Index line = 0;

  // With this file, line and id.
  Finding finding(std::string problem = {}, std::string found = {}, std::string fix = {}) const;
  // Its audio or mel file, relative to `root` if it is below it, with its archive offset and its start.
  std::string source_name(const fs::path& root) const;
};

// What the splits of a dump share.
struct DumpDescription {
  fs::path stats;                              // stats.npy; empty if it is missing and every id has raw-feats
  std::vector<std::string> symbols, speakers;  // in id order
};

struct TranscribedCorpus {
  std::vector<Utterance> train, valid, test;  // a split that the corpus lacks is empty
  std::optional<DumpDescription> dump;
  bool is_valid_held_out = false;
  Index listed_count = 0;  // rows of the requested splits, including those that were rejected
};

enum class WantedSplits { all, valid, test, test_or_valid };

// What a recipe asks of the reader.
struct CorpusRequest {
  // The other splits stay empty, and their faults do not count. The wanted one is empty too, with no finding, if the
  // corpus lacks it.
  WantedSplits wanted = WantedSplits::all;

  // Above 0, a missing validation split is held out of training. The choice is among all the ids that are listed,
  // faulty or not, so it does not depend on which files are there.
  double valid_share = 0;
  Index seed = 0;

  // Added to the fix when the folder has another format.
  std::function<std::string(bool is_mandarin)> format_advice;

  bool legacy_audio = false;  // data.legacy_audio
};

// "1,075 utterances, 0.90 hours (54 min 2 s)", or "none"
std::string amount_text(Index utterances, double seconds);

// What to say of a split, listed in `file`, that has no usable utterance.
Finding empty_split(const std::string& file, bool is_held_out);

// Lists the splits, and logs the files and columns that it reads. Each fault becomes a finding, and its item is left
// out; a split that cannot be read, or has no usable item, is fatal. No audio is opened.
TranscribedCorpus read_transcribed_corpus(const fs::path& root, const CorpusSettings& settings, Findings& findings,
                                          const CorpusRequest& request = {});

}  // namespace sonant
