#pragma once

#include <string>

namespace sonant {

// "libsndfile-1.2.0, libsoxr-0.1.3"
std::string audio_libraries();

}  // namespace sonant
