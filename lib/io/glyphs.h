#pragma once

#include <string_view>

namespace sonant {

// The pen's path for a printable ASCII character, or for '?' in place of any other.
//
// A path is points "x,y" with y up from the baseline: capitals reach 10, small letters 7 and descenders -3. A point
// after ~ bends the line towards itself as a quadratic curve's control point, and | lifts the pen.
std::string_view glyph_path(char letter);

}  // namespace sonant
