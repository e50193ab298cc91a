#pragma once

#include <set>
#include <string>
#include <vector>

#include "deepxi/folders.h"

namespace sonant::deepxi {

// A file's name up to its first underscore or hyphen, as in p226_001 and 19-198-0003.
std::string speaker_of(const Clip& clip);

std::set<std::string> speakers_of(const std::vector<Clip>& clips);

// Moves the clips of `count` speakers out of `clips`, chosen by the seed and their own names; none unless that leaves a
// speaker.
std::vector<Clip> take_speakers(std::vector<Clip>& clips, Index count, Index seed);

}  // namespace sonant::deepxi
