#pragma once

#include "audio/mel_definition.h"
#include "io/npy.h"

namespace sonant::hifigan {

// A stored mel: [frames, bands] as Sonant writes it, or [bands, frames], either with a leading axis of 1.
class MelFile {
 public:
  // A DataError, with both, if its bands or the definition kept beside it are not `wanted`, or if it has no negative
  // value.
  MelFile(const fs::path& path, const MelDefinition& wanted);

  bool has_definition() const { return has_definition_; }
  // Returns why the values suggest another scale than that of `wanted`, or an empty string.
  const std::string& get_range_problem() const { return range_problem_; }
  Index frames() const { return file_.shape()[frame_axis_]; }

  // [count, bands]. A DataError if they cannot be logarithms of magnitudes.
  std::vector<float> read(Index first, Index count) const;

 private:
  std::vector<float> sample_values() const;

  fs::path path_;
  NpyFile file_;
  std::size_t frame_axis_ = 0;
  bool has_definition_ = false;
  std::string range_problem_;
};

// Returns the fix for a mel in another scale.
std::string describe_expected_scale(const MelDefinition& definition);

// What is said of mels that a vocoder cannot take. `whose` names where they come from.
std::string misfit_text(const std::string& whose, const MelDefinition& given, const MelDefinition& wanted);

}  // namespace sonant::hifigan
