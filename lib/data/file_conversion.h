#pragma once

#include <functional>
#include <string>
#include <vector>

#include "audio/audio_file.h"
#include "core/device.h"

// For commands that compute one WAV file from each input file.
namespace sonant {

struct FileConversion {
  fs::path input, output;
};

// Expands the INPUT `arguments`. A named file gets the output <output_directory>/<stem>.wav, and a file that is found
// in a directory keeps its path below that directory. Earlier results in an output directory that lies inside a
// searched directory are not inputs. Two inputs with one output are a UsageError.
std::vector<FileConversion> plan_conversions(const std::vector<fs::path>& arguments, const fs::path& output_directory,
                                             FileTest is_input = has_audio_extension);

// Receives the seconds of the input that are done, and its duration, which is 0 if it is unknown.
using ProgressCallback = std::function<void(double done_seconds, double total_seconds)>;

struct ConversionJob {
  std::string command;
  std::vector<FileConversion> conversions;
  fs::path output_directory;
  std::vector<std::string> extra_extensions;  // of the files that are written beside each output, such as .xi.npy
  bool force = false;
};

// Checks every output with an OutputGuard, and then calls `convert` for each file, in parallel on the CPU. An input
// with a DataError is reported and skipped, and causes a DataError at the end.
void run_conversions(const ConversionJob& job, Device device,
                     const std::function<void(const FileConversion&, const ProgressCallback&)>& convert);

}  // namespace sonant
