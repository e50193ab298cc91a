#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "io/canvas.h"

namespace sonant {

struct Tick {
  double value;
  std::string label;
};

// A range of values with ticks at round numbers. A range without width is widened.
class Axis {
 public:
  // There are at most `intervals` steps from tick to tick, and none is below `smallest_step`.
  Axis(double low, double high, int intervals, double smallest_step = 0);

  // 0 at the low end and 1 at the high end, and no further. NaN stays NaN.
  double share(double value) const { return std::clamp((value - low_) / (high_ - low_), 0.0, 1.0); }
  const std::vector<Tick>& ticks() const { return ticks_; }
  int label_width() const;

 private:
  double low_, high_;
  std::vector<Tick> ticks_;
};

inline constexpr Colour text_colour{45, 48, 56};

// The area where one panel shows its data, and what is drawn around it.
struct Axes {
  Box box;
  Axis x, y;

  Point place(double x_value, double y_value) const;
  void draw_grid(Canvas& canvas) const;
  void draw_frame(Canvas& canvas, const std::string& title, const std::string& x_label,
                  const std::string& y_label) const;

  // An outline with the ticks of `y` on its right, as a colour bar has.
  void draw_scale(Canvas& canvas) const;
};

// Panels stand one above another. They share their margins, so that they line up.
Canvas canvas_for_panels(std::size_t count);
Box panel_box(std::size_t place, int left_margin, int right_margin);

}  // namespace sonant
