#pragma once

#include <map>
#include <string>
#include <vector>

namespace sonant {

// Named lists of strings that a model file carries, such as its symbols. No string contains a zero byte.
using Tables = std::map<std::string, std::vector<std::string>>;

}  // namespace sonant
