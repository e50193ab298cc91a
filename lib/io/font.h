#pragma once

#include <string_view>

#include "io/canvas.h"

namespace sonant {

// Which part of the text lies at its anchor.
enum class Align { start, middle, end };

struct TextStyle {
  Align align = Align::start;
  bool bold = false;
  bool upward = false;  // turned to read from bottom to top
};

int text_width(std::string_view text, bool bold = false);

// The anchor is level with the middle of a capital. Each character outside printable ASCII is drawn as '?'.
void draw_text(Canvas& canvas, std::string_view text, Point anchor, Colour colour, TextStyle style = {});

}  // namespace sonant
