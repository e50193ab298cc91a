#pragma once

#include <span>
#include <string>
#include <string_view>

namespace sonant {

// At most ten lines such as "   2 - 3   s  ######  412", with round limits. A bin holds its lower limit. Empty if there
// are no values.
std::string histogram_text(std::span<const double> values, std::string_view unit);

}  // namespace sonant
