#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace sonant {

// The words between spaces, dashes, commas and brackets, with the punctuation at their ends split off. A run of one
// mark, such as "...", is one token, an abbreviation keeps its full stop, and a web address stays whole.
std::vector<std::string> split_tokens(std::string_view text);

}  // namespace sonant
