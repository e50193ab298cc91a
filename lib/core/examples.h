#pragma once

#include <span>
#include <string>

namespace sonant {

// The first three of `items` for a message: "a, b", or "a, b, c and 4 more".
std::string list_examples(std::span<const std::string> items);

}  // namespace sonant
