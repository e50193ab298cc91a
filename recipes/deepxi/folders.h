#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "data/audio_checks.h"

// Folders of recordings, and the two ways in which they pair up.
namespace sonant::deepxi {

struct Clip {
  std::string name;  // the path below its folder, without the extension
  std::string file;  // as findings show it
  Recording recording;
  bool is_usable = true;
  std::shared_ptr<const Clip> mixture;  // the noisy twin of speech in a paired corpus

  std::span<const float> samples() const { return recording.features; }
};

struct Folder {
  std::string label;        // as findings show it
  std::vector<Clip> clips;  // the unusable ones too, so that their twins are not called lonely
};

// Checks every recording below `path`. A folder that is missing or has none is fatal; `key` is the setting that names
// it.
Folder read_folder(const fs::path& path, const std::string& label, const std::string& key, AudioCache& cache,
                   const AudioLimits& limits, Findings& findings);

// Clean speech, and a recording of the same length: its noise, or the noisy mixture.
struct Pair {
  Clip clean, other;
  std::optional<double> snr;
  std::string noise_name;
};

// By equal names, which must end in the SNR to mix them at.
std::vector<Pair> pair_with_noise(const Folder& speech, const Folder& noise, Findings& findings);

// By equal names, or as <clean>_<noise>_<SNR>dB.
std::vector<Pair> pair_with_noisy(const Folder& speech, const Folder& noisy, Findings& findings);

// Each clip by its name. Of several with one name, the later ones are errors.
std::map<std::string, const Clip*> by_name(const Folder& folder, Findings& findings);

}  // namespace sonant::deepxi
