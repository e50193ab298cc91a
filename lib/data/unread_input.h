#pragma once

#include <array>
#include <span>
#include <string_view>

#include "data/split_source.h"

// Reports the parts of a corpus that no split uses.
namespace sonant {

// Reports each entry in `root` or beside the training split that is named like a validation or test split, but is not
// among `paths`: as a warning if that split's path is empty, and otherwise in the log. A split is a file with the
// training split's extension or stem if `marker` is empty, and otherwise a directory that contains `marker`.
void warn_of_unread_splits(const fs::path& root, const std::array<fs::path, 3>& paths, WantedSplits wanted,
                           std::string_view marker, Findings& findings);

// Logs the audio files that are in the directory of a listed recording, but in none of `listings`.
void log_unlisted_recordings(std::span<const UtteranceList> listings, const SplitSource& source);

}  // namespace sonant
