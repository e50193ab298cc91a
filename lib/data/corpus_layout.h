#pragma once

#include <array>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "data/transcribed_corpus.h"

namespace sonant {

std::vector<std::pair<std::string, CorpusFormat>> corpus_format_names(bool needs_transcripts);

// With `automatic` replaced by the first format whose training split is there; failing that, by a folder of audio.
CorpusSettings with_known_format(CorpusSettings settings, const fs::path& root);

// The entry that marks a directory as a split of `format`; empty if its splits are files.
std::string_view get_split_marker(CorpusFormat format);

// Of a request for one split: its place among `paths`.
std::size_t sole_split(WantedSplits wanted, const std::array<fs::path, 3>& paths);

// The files or folders of the training, validation and test splits; empty for one that the corpus lacks. Without
// data.train they are the format's usual ones. If one is missing or is of another format, all are empty, after a fatal
// finding that names the format which the folder seems to have. Only the wanted splits, or what they are held out of,
// must be there.
std::array<fs::path, 3> locate_splits(const fs::path& root, const CorpusSettings& settings,
                                      const CorpusRequest& request, Findings& findings);

}  // namespace sonant
