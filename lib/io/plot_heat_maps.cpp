#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/error.h"
#include "io/axes.h"
#include "io/plot.h"

namespace sonant {
namespace {

// Lightness rises in even steps, so that the order survives grey printing and colour blindness.
constexpr Colour ramp[] = {{8, 8, 28},     {42, 24, 92},   {96, 34, 128},   {152, 48, 124}, {204, 68, 102},
                           {238, 108, 72}, {250, 158, 66}, {252, 206, 104}, {252, 250, 196}};
constexpr Colour missing_colour{150, 150, 150};
constexpr int bar_gap = 18;
constexpr int bar_width = 14;

Colour colour_at(double share) {
  if (std::isnan(share)) return missing_colour;
  constexpr int steps = std::size(ramp) - 1;
  const int step = std::min(static_cast<int>(share * steps), steps - 1);
  return blend(ramp[step], ramp[step + 1], share * steps - step);
}

// Cuts `cells` into `pixels` equal stretches, and calls add(cell, weight) for each cell's part in one of them.
template <class Add>
void for_cells_under(Index pixel, Index pixels, Index cells, const Add& add) {
  const Index start = pixel * cells, end = start + cells;
  for (Index cell = start / pixels; cell * pixels < end; ++cell) {
    const Index overlap = std::min(end, (cell + 1) * pixels) - std::max(start, cell * pixels);
    add(cell, static_cast<double>(overlap) / static_cast<double>(cells));
  }
}

void draw_cells(Canvas& canvas, Box box, const HeatMap& map, const Axis& scale) {
  if (map.values.empty()) return;
  if (map.rows <= 0 || std::ssize(map.values) % map.rows != 0) {
    throw Error(
        fmt::format("the map '{}' has {} values, which do not fill {} rows", map.title, map.values.size(), map.rows));
  }
  std::vector<double> shares(map.rows);
  for (int x = 0; x < box.width(); ++x) {
    std::fill(shares.begin(), shares.end(), 0);
    for_cells_under(x, box.width(), std::ssize(map.values) / map.rows, [&](Index column, double weight) {
      for (Index row = 0; row < map.rows; ++row)
        shares[row] += weight * scale.share(map.values[column * map.rows + row]);
    });
    for (int y = 0; y < box.height(); ++y) {
      double share = 0;
      for_cells_under(y, box.height(), map.rows, [&](Index row, double weight) { share += weight * shares[row]; });
      canvas.fill({box.left + x, box.bottom - y, box.left + x, box.bottom - y}, colour_at(share));
    }
  }
}

void draw_colour_bar(Canvas& canvas, Box beside, const Axis& scale) {
  const Box bar{beside.right + bar_gap, beside.top, beside.right + bar_gap + bar_width - 1, beside.bottom};
  for (int y = 0; y < bar.height(); ++y) {
    canvas.fill({bar.left, bar.bottom - y, bar.right, bar.bottom - y}, colour_at(y / (bar.height() - 1.0)));
  }
  Axes{bar, scale, scale}.draw_scale(canvas);
}

// Without an end, the axis counts cells.
Axis axis_to(double end, Index cells, int intervals) {
  return end > 0 ? Axis(0, end, intervals) : Axis(0, static_cast<double>(std::max<Index>(cells, 1)), intervals, 1);
}

Axis x_axis_of(const HeatMap& map) {
  return axis_to(map.x_end, std::ssize(map.values) / std::max<Index>(map.rows, 1), 10);
}
Axis y_axis_of(const HeatMap& map) { return axis_to(map.y_end, map.rows, 8); }
Axis scale_of(const HeatMap& map) { return {map.low, map.high, 8}; }

}  // namespace

std::string plot_heat_maps(const std::vector<HeatMap>& maps) {
  int label_width = 0, scale_width = 0;
  for (const HeatMap& map : maps) {
    label_width = std::max(label_width, y_axis_of(map).label_width());
    scale_width = std::max(scale_width, scale_of(map).label_width());
  }
  Canvas canvas = canvas_for_panels(maps.size());
  for (std::size_t panel = 0; panel < maps.size(); ++panel) {
    const HeatMap& map = maps[panel];
    const Box box = panel_box(panel, label_width + 46, bar_gap + bar_width + scale_width + 24);
    draw_cells(canvas, box, map, scale_of(map));
    Axes{box, x_axis_of(map), y_axis_of(map)}.draw_frame(canvas, map.title, map.x_label, map.y_label);
    draw_colour_bar(canvas, box, scale_of(map));
  }
  return canvas.to_png();
}

}  // namespace sonant
