#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/error.h"
#include "io/files.h"

namespace sonant::fuzz {

// Each fuzzer defines these three. Throwing an Error refuses the input, as the program would; any other exception, a
// sanitizer's report or an input that is slow is a finding.
void run(std::string_view input);
std::vector<std::string> seeds();
std::vector<std::string> words();  // that mutations insert

// An empty folder of this process, which `clear_scratch` empties again.
const fs::path& scratch();
void clear_scratch();
fs::path write_scratch(const fs::path& name, std::string_view bytes);

// Ends the run with a finding, unless the rule holds.
void require(bool holds, const char* rule);

// The parts of an input between these, as many as `count`, of which the last has the rest.
inline constexpr const char* divider = "\n%%\n";
std::vector<std::string> parts_of(std::string_view input, std::size_t count, std::string_view between = divider);

// Carries on after a refusal.
template <class Call>
void attempt(const Call& call) try {
  call();
} catch (const Error& refusal) {
  require(*refusal.what() != '\0', "a refusal has a message");
}

}  // namespace sonant::fuzz
