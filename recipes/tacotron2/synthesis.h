#pragma once

#include <optional>
#include <string>

#include "audio/mel_definition.h"
#include "train/recipe.h"

namespace sonant::tacotron2 {

struct SynthesisRequest {
  std::optional<std::string> text;  // or
  fs::path file;
  std::optional<std::string> speaker;
  fs::path out;
  std::optional<fs::path> mel;  // empty for the .npy beside `out`
  Index seed = 1;
  bool force = false;       // Replace files that `synthesize` did not write.
  bool is_strict = false;   // Text that cannot be spoken is an error, and is not skipped.
  bool shows_text = false;  // Print the reading. `out` may then be empty.
  std::function<std::vector<std::string>(const std::vector<std::string>&)> add_breaks;  // to Mandarin sentences
  // Gives what turns mels of that definition into sound, or refuses it. Without it, Griffin-Lim does.
  std::function<MelToSound(const MelDefinition&)> vocoder_for;
};

// Speaks the text sentence by sentence into one WAV file.
void synthesize(const Recipe& recipe, const SynthesisRequest& request);

}  // namespace sonant::tacotron2
