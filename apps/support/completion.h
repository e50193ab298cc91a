#pragma once

#include <span>

#include "command.h"

namespace sonant::apps {

// What the last of `words` may become, where `words` follow the program's name. The scripts in completions/ get these
// from `sonant --complete WORD...`, and offer paths when there are none.
std::vector<std::string> completions(const std::vector<Command>& commands, std::span<const std::string> words);

}  // namespace sonant::apps
