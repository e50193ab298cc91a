#pragma once

#include <optional>
#include <string>
#include <vector>

#include "data/transcribed_corpus.h"
#include "io/spreadsheet.h"

namespace sonant {

// A row of a split. A faulty one stays until validation has been held out, so that it moves no other.
struct ListedUtterance : Utterance {
  std::optional<Finding> fault;  // the first
};
using UtteranceList = std::vector<ListedUtterance>;

// What a format's reader is given for one split.
struct SplitSource {
  fs::path root;
  fs::path path;  // the split's file or folder, which exists
  const CorpusSettings& settings;
  Findings& findings;
  // Shared by the splits: whether an unnamed column that looks like speakers is read as speakers. May be null.
  std::optional<bool>* has_speaker_column = nullptr;
  bool legacy_audio = false;  // data.legacy_audio

  // As findings give it: relative to the root, if it is below it.
  std::string name_of(const fs::path& file) const;

  // Nothing, after a fatal finding, if the file is not there or `read` refuses it.
  std::optional<std::vector<TextLine>> lines_of(const fs::path& file,
                                                decltype(read_lines) read = read_spaced_rows) const;

  // Warns that `line` of the split's file, which begins with `text`, is skipped as a title.
  void warn_of_title(Index line, std::string text) const;

  // An error, which rules the row out.
  void reject(ListedUtterance& utterance, Finding fault) const;

  // Each rejects the row unless it is so.
  void expect_safe_id(ListedUtterance& utterance) const;
  void expect_text(ListedUtterance& utterance) const;
};

Finding missing_audio(const Utterance& utterance, std::string expected);

// Ids are not yet known to be unique.
UtteranceList read_delimited_split(const SplitSource& source);  // ljspeech and filelist
UtteranceList read_baker_split(const SplitSource& source);
UtteranceList read_kaldi_split(const SplitSource& source);
UtteranceList read_dump_split(const SplitSource& source);
UtteranceList read_audio_folder(const SplitSource& source);

// Baker's transcript alone, whose rows need neither pinyin nor audio.
UtteranceList read_baker_rows(const SplitSource& source);

// Completes a dump that has been listed: its statistics, symbols and speakers.
void describe_dump(const fs::path& root, TranscribedCorpus& corpus, Findings& findings);

}  // namespace sonant
