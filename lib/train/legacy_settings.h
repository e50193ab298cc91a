#pragma once

#include <string>
#include <vector>

#include "io/config.h"

// Models, checkpoints and run directories store every key that existed when they were written. A key that was added
// later takes its legacy value, which reproduces the earlier behaviour, instead of its default.
namespace sonant {

// Returns the legacy value of each key that has one, for the recipe that `stored_settings` names.
Config get_legacy_settings(const Config& stored_settings);

// Returns `stored_settings` with the legacy value of each key that it lacks.
Config add_legacy_settings(Config stored_settings);

}  // namespace sonant
