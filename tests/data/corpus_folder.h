#pragma once

#include <string>
#include <vector>

#include "data/transcribed_corpus.h"
#include "io/message_of.h"
#include "support/files.h"

namespace sonant::test {

using Strings = std::vector<std::string>;

// A corpus on disk. Its recordings are empty files, since the readers open none.
struct CorpusFolder {
  explicit CorpusFolder(const Strings& empty_files = {}) {
    for (const std::string& name : empty_files) write(name, "");
  }

  void write(const std::string& name, std::string_view bytes) const { write_bytes(root / name, bytes); }

  // The training split, as "id|text" or "id|text|speaker".
  Strings read(const CorpusSettings& settings = {}, const CorpusRequest& request = {}) {
    findings = {};
    corpus = read_transcribed_corpus(root, settings, findings, request);
    Strings rows;
    for (const Utterance& item : corpus.train)
      rows.push_back(item.id + '|' + item.text + (item.speaker.empty() ? "" : '|' + item.speaker));
    return rows;
  }

  Strings read_metadata(std::string_view bytes, const CorpusSettings& settings = {}) {
    write("metadata.csv", bytes);
    return read(settings);
  }

  // As "file:line id: problem".
  Strings errors() const { return format_diagnostics(findings.errors()); }
  Strings warnings() const { return format_diagnostics(findings.warnings()); }

  static Strings format_diagnostics(const std::vector<Finding>& diagnostics) {
    Strings lines;
    for (const Finding& one : diagnostics)
      lines.push_back(one.file + ':' + std::to_string(one.line) + ' ' + one.id + ": " + one.problem);
    return lines;
  }

  std::string fatal_text() const { return findings.has_fatal() ? findings.to_text() : "nothing is fatal"; }

  TemporaryFolder folder;
  fs::path root = folder / "my corpüs";
  TranscribedCorpus corpus;
  Findings findings;
};

}  // namespace sonant::test
