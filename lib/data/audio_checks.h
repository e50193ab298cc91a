#pragma once

#include <string>
#include <unordered_map>

#include "data/audio_cache.h"
#include "data/findings.h"

namespace sonant {

struct AudioLimits {
  Index sample_rate = 0;
  double min_seconds = 0;  // data.min_seconds
  double max_seconds = 0;  // data.max_seconds; 0 for no limit
  bool allow_silence = false;

  // For a rule of the settings: what is wrong if no length is within the limits, or nothing.
  std::string conflict() const;
};

// Whether it is within the length limits. If not, that is a warning, and it is left out.
bool check_length(Index samples, const Finding& where, const AudioLimits& limits, Findings& findings);

// The checks that every recipe makes of a recording; `where` has its file, line and id. An unreadable file is an error.
// Resampling (down and up apart) and mixing to mono are warnings. A file that is silent or outside the length limits is
// a warning, and is left out. Returns whether it can be used.
bool check_recording(const Recording& recording, const Finding& where, const AudioLimits& limits, Findings& findings);

// Warns of validation and test recordings that are also trained on.
class LeakCheck {
 public:
  void add_training(Hash content, std::string name) { trained_on_.emplace(content, std::move(name)); }

  // `where.found` may say more of the scored recording.
  void check(Hash content, Finding where, Findings& findings) const;

 private:
  std::unordered_map<Hash, std::string> trained_on_;
};

}  // namespace sonant
