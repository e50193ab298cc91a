#include "audio/libraries.h"

#include <sndfile.h>
#include <soxr.h>

namespace sonant {

std::string audio_libraries() { return std::string(sf_version_string()) + ", " + soxr_version(); }

}  // namespace sonant
