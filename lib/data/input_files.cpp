#include "data/input_files.h"

#include <fmt/core.h>

namespace sonant {

std::vector<fs::path> expand_audio_inputs(const std::vector<fs::path>& arguments, FileTest is_wanted) {
  std::vector<fs::path> files;
  for (const fs::path& argument : arguments) {
    if (!fs::exists(argument) && argument.filename().string().find('=') != std::string::npos)
      throw UsageError(fmt::format("{} is not a file, and this command takes no settings; --help lists its options",
                                   argument.string()));
    if (!fs::exists(argument))
      throw UsageError(fmt::format("{} does not exist; give an audio file or a directory", argument.string()));
    const std::vector<fs::path> found =
        fs::is_directory(argument) ? find_audio_files(argument, is_wanted) : std::vector{argument};
    if (found.empty())
      throw UsageError(fmt::format("{} contains no audio file; check the directory's name", argument.string()));
    files.insert(files.end(), found.begin(), found.end());
  }
  return files;
}

}  // namespace sonant
