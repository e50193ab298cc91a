#pragma once

#include "io/config.h"

namespace sonant {

// Writes a model file from another toolkit's weights, and a config that says what they do not: sizes, symbols,
// features.
void import_model(const Config& config, const fs::path& weights, const fs::path& out, bool force);

}  // namespace sonant
