#pragma once

#include "io/text_file.h"
#include "tagger/recipe.h"

namespace sonant::tagger {

// What the lines of the file `name` look like: conllu, columns or text. A UsageError if that is in doubt.
std::string guess_format(std::vector<TextLine> lines, const std::string& name, const Tagger& tagger);

}  // namespace sonant::tagger
