#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "io/files.h"
#include "io/hash.h"

namespace sonant {

// The input that an output is computed from. Two sources are the same if their `options` are equal, and either their
// resolved paths or their contents are. So a command can be repeated after its input was edited or moved. The default
// value is for an output that the user names, and that any later call of the same command may replace.
struct OutputSource {
  fs::path path;
  std::string options;
  std::optional<Hash> content;  // by default, the hash of the file at `path`
};

struct PlannedOutput {
  fs::path path;
  OutputSource source;
};

// Decides which files a command may replace. Without `force`, these are the files that the same command wrote from the
// same source, and that are unchanged since. An input is never replaced.
//
// A command adds its outputs, which throws UsageError on a conflict, and then writes them through AtomicFile
// (WavWriter, write_npy, write_file) while the guard exists, with paths spelled as they were added. The guard checks
// each file again as it is committed, and records its provenance before the rename, so that a kill leaves no unrecorded
// output.
class OutputGuard {
 public:
  // `inputs` are the files that the command reads. For add_directory they may also be directories.
  OutputGuard(std::string command, const std::vector<fs::path>& inputs, bool force);
  ~OutputGuard();

  // Checks `outputs`, and then creates their directories.
  void add_files(const std::vector<PlannedOutput>& outputs);

  // Like add_files for one file, and also excludes other commands from it while the guard exists.
  void add_locked_file(const fs::path& path, const OutputSource& source = {});

  // For a command that fills a directory: locks it, checks every file in it at any depth, and guards every file that is
  // then written below it.
  void add_directory(const fs::path& directory, const OutputSource& source);

  // Removes the unchanged outputs of earlier commands from the added directories, so that old and new results do not
  // mix. Other files, which only `force` allows there, stay.
  void remove_previous_outputs() const;

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace sonant
