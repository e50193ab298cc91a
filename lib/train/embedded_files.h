#pragma once

#include "train/model_file.h"

// A recipe reads some files, such as a lexicon, only when a run starts, and stores their contents in the model.
// Recipe::list_embedded_file_keys names their keys. A hash of each file shows later whether a path still refers to it.
namespace sonant {

// Returns the metadata entries with the hashes: those of `checkpoint`, or of the files themselves for a new run.
Metadata compute_embedded_file_hashes(const Recipe& recipe, const ModelFile* checkpoint);

// Throws UsageError if `recipe` sets such a key to anything but what `stored` was trained with, which would have no
// effect. `stored_recipe` has the settings of `stored`. A file that has only moved is accepted.
void check_embedded_files(const Recipe& recipe, const Recipe& stored_recipe, const ModelFile& stored);

// Logs a warning for each such file that has been edited since the run of `checkpoint` started.
void warn_of_edited_embedded_files(const Recipe& recipe, const ModelFile& checkpoint);

}  // namespace sonant
