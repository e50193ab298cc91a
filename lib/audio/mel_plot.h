#pragma once

#include <span>
#include <string>
#include <utility>
#include <vector>

#include "audio/mel_definition.h"

namespace sonant {

// A PNG file of titled mels [frames, n_mels], one above another, in the colours that suit the first.
std::string plot_mels(const MelDefinition& definition,
                      const std::vector<std::pair<std::string, std::span<const float>>>& mels);

}  // namespace sonant
