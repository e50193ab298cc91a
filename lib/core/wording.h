#pragma once

#include <string>
#include <string_view>

#include "core/types.h"

namespace sonant {

// 1,949,953
std::string with_commas(Index value);

// "1 file", "1,200 files"
std::string counted(Index count, std::string_view noun);

// "0.25 s", "42 s", "3 min 5 s", "2 h 10 min"
std::string duration_text(double seconds);

}  // namespace sonant
