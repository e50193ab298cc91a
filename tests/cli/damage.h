#pragma once

#include <filesystem>
#include <string>

#include "core/random.h"

namespace sonant::test {

// Does something to the recording, array or text file that could befall it, and says what. It need not be a fault.
std::string damage(const std::filesystem::path& file, Random& random);

}  // namespace sonant::test
