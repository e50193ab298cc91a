#include "io/axes.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/wording.h"
#include "io/font.h"

namespace sonant {
namespace {

constexpr Colour frame_colour{130, 134, 142};
constexpr Colour grid_colour{232, 234, 238};
constexpr int plot_width = 1000;
constexpr int panel_height = 320;
constexpr int tick_length = 4;
constexpr int label_gap = 10;

// Keeps the difference of any two values finite.
double bounded(double value) { return std::isnan(value) ? 0 : std::clamp(value, -1e300, 1e300); }

int exponent_of(double value) { return static_cast<int>(std::floor(std::log10(value) + 1e-9)); }

double round_step(double least) {
  const double power = std::pow(10.0, exponent_of(least));
  for (const double multiple : {1, 2, 5}) {
    if (multiple * power >= least * (1 - 1e-9)) return multiple * power;
  }
  return 10 * power;
}

// With just the digits that tell one tick from the next.
std::string tick_label(double value, double step, double largest) {
  if (largest >= 1e8 || largest < 1e-3) {
    return value == 0 ? "0" : fmt::format("{:.{}e}", value, std::max(0, exponent_of(largest) - exponent_of(step)));
  }
  return step >= 1 ? with_commas(std::llround(value)) : fmt::format("{:.{}f}", value, -exponent_of(step));
}

int column_of(const Axes& axes, const Tick& tick) { return static_cast<int>(std::lround(axes.place(tick.value, 0).x)); }
int row_of(const Axes& axes, const Tick& tick) { return static_cast<int>(std::lround(axes.place(0, tick.value).y)); }

Point at(int x, int y) { return {static_cast<double>(x), static_cast<double>(y)}; }

void draw_outline(Canvas& canvas, Box box) {
  canvas.fill({box.left - 1, box.top - 1, box.right + 1, box.top - 1}, frame_colour);
  canvas.fill({box.left - 1, box.bottom + 1, box.right + 1, box.bottom + 1}, frame_colour);
  canvas.fill({box.left - 1, box.top, box.left - 1, box.bottom}, frame_colour);
  canvas.fill({box.right + 1, box.top, box.right + 1, box.bottom}, frame_colour);
}

}  // namespace

Axis::Axis(double low, double high, int intervals, double smallest_step) : low_(bounded(low)), high_(bounded(high)) {
  if (high_ - low_ <= std::max(1e-6 * std::abs(low_), 1e-300)) {
    const double margin = std::max(std::abs(low_) < 1e-290 ? 1 : 0.1 * std::abs(low_), smallest_step);
    high_ = low_ + margin;
    low_ -= margin;
  }
  const double step = round_step(std::max((high_ - low_) / intervals, smallest_step));
  const double largest = std::max(std::abs(low_), std::abs(high_));
  constexpr double slack = 1e-5;  // an end that was a float may fall just short of its tick
  for (auto count = static_cast<Index>(std::ceil(low_ / step - slack)); count <= high_ / step + slack; ++count) {
    const double value = static_cast<double>(count) * step;
    ticks_.push_back({value, tick_label(value, step, largest)});
  }
}

int Axis::label_width() const {
  int width = 0;
  for (const Tick& tick : ticks_) width = std::max(width, text_width(tick.label));
  return width;
}

Point Axes::place(double x_value, double y_value) const {
  return {box.left + x.share(x_value) * (box.right - box.left), box.bottom - y.share(y_value) * (box.bottom - box.top)};
}

void Axes::draw_grid(Canvas& canvas) const {
  for (const Tick& tick : x.ticks()) {
    const int column = column_of(*this, tick);
    canvas.fill({column, box.top, column, box.bottom}, grid_colour);
  }
  for (const Tick& tick : y.ticks()) {
    const int row = row_of(*this, tick);
    canvas.fill({box.left, row, box.right, row}, grid_colour);
  }
}

void Axes::draw_frame(Canvas& canvas, const std::string& title, const std::string& x_label,
                      const std::string& y_label) const {
  draw_outline(canvas, box);
  for (const Tick& tick : x.ticks()) {
    const int column = column_of(*this, tick);
    canvas.fill({column, box.bottom + 1, column, box.bottom + 1 + tick_length}, frame_colour);
    draw_text(canvas, tick.label, at(column, box.bottom + 17), text_colour, {.align = Align::middle});
  }
  for (const Tick& tick : y.ticks()) {
    const int row = row_of(*this, tick);
    canvas.fill({box.left - 1 - tick_length, row, box.left - 1, row}, frame_colour);
    draw_text(canvas, tick.label, at(box.left - label_gap, row), text_colour, {.align = Align::end});
  }
  draw_text(canvas, title, at(box.left, box.top - 17), text_colour, {.bold = true});
  draw_text(canvas, x_label, at((box.left + box.right) / 2, box.bottom + 37), text_colour, {.align = Align::middle});
  draw_text(canvas, y_label, at(18, (box.top + box.bottom) / 2), text_colour, {.align = Align::middle, .upward = true});
}

void Axes::draw_scale(Canvas& canvas) const {
  draw_outline(canvas, box);
  for (const Tick& tick : y.ticks()) {
    const int row = row_of(*this, tick);
    canvas.fill({box.right + 1, row, box.right + 1 + tick_length, row}, frame_colour);
    draw_text(canvas, tick.label, at(box.right + label_gap, row), text_colour);
  }
}

Canvas canvas_for_panels(std::size_t count) {
  return {plot_width, panel_height * std::max(1, static_cast<int>(count))};
}

Box panel_box(std::size_t place, int left_margin, int right_margin) {
  const int top = static_cast<int>(place) * panel_height;
  return {left_margin, top + 38, plot_width - 1 - right_margin, top + panel_height - 55};
}

}  // namespace sonant
