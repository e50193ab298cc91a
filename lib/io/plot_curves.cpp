#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/error.h"
#include "io/axes.h"
#include "io/font.h"
#include "io/plot.h"

namespace sonant {
namespace {

// Neighbours differ in lightness as well as hue, for readers who confuse red and green.
constexpr Colour palette[] = {{38, 108, 190},  {236, 128, 24}, {20, 140, 110}, {200, 50, 70},
                              {140, 100, 205}, {125, 85, 55},  {80, 185, 225}, {110, 114, 122}};
constexpr double line_thickness = 1.7;
constexpr std::size_t most_marked_points = 50;
constexpr int legend_text_offset = 44;
constexpr int widest_legend = 320;

Colour colour_of_curve(std::size_t place) { return palette[place % std::size(palette)]; }

Polyline finite_points(const Curve& curve) {
  if (curve.x.size() != curve.y.size()) {
    throw Error(
        fmt::format("the curve '{}' has {} x values but {} y values", curve.name, curve.x.size(), curve.y.size()));
  }
  Polyline points;
  for (std::size_t at = 0; at < curve.x.size(); ++at) {
    if (std::isfinite(curve.x[at]) && std::isfinite(curve.y[at])) points.push_back({curve.x[at], curve.y[at]});
  }
  return points;
}

Axis axis_around(const std::vector<Polyline>& lines, double Point::* coordinate, double padding, int intervals) {
  double low = INFINITY, high = -INFINITY;
  bool whole_numbers = true;
  for (const Polyline& line : lines) {
    for (const Point& point : line) {
      low = std::min(low, point.*coordinate);
      high = std::max(high, point.*coordinate);
      whole_numbers = whole_numbers && point.*coordinate == std::floor(point.*coordinate);
    }
  }
  if (low > high) return {0, 1, intervals};
  const double margin = padding * (high - low);
  return {low - margin, high + margin, intervals, whole_numbers ? 1.0 : 0.0};
}

// Of the points that follow one another in one pixel column, only the first, the extremes and the last show.
Polyline thinned(const Polyline& line) {
  Polyline kept;
  for (auto first = line.begin(); first != line.end();) {
    const auto end =
        std::find_if(first, line.end(), [&](Point point) { return std::floor(point.x) != std::floor(first->x); });
    const auto [top, bottom] = std::minmax_element(first, end, [](Point a, Point b) { return a.y < b.y; });
    kept.push_back(*first);
    if (end - first > 1) kept.insert(kept.end(), {*std::min(top, bottom), *std::max(top, bottom), *(end - 1)});
    first = end;
  }
  return kept;
}

void draw_curve(Canvas& canvas, const Axes& axes, Polyline line, Colour colour) {
  for (Point& point : line) point = axes.place(point.x, point.y);
  canvas.stroke({thinned(line)}, line_thickness, colour);
  if (line.size() > most_marked_points) return;
  for (const Point point : line) canvas.stroke({Polyline{point}}, 6, colour);
}

void draw_legend(Canvas& canvas, Box box, const std::vector<Curve>& curves) {
  const double spacing = std::min(20.0, 1.0 * box.height() / static_cast<double>(curves.size()));
  for (std::size_t place = 0; place < curves.size(); ++place) {
    if (curves[place].name.empty()) continue;
    const double left = box.right, row = std::round(box.top + 8 + spacing * static_cast<double>(place));
    canvas.stroke({Polyline{{left + 16, row}, {left + legend_text_offset - 10, row}}}, 3, colour_of_curve(place));
    draw_text(canvas, curves[place].name, {left + legend_text_offset, row}, text_colour);
  }
}

}  // namespace

std::string plot_curves(const std::vector<CurvePanel>& panels) {
  std::vector<std::vector<Polyline>> lines(panels.size());
  std::vector<Axis> y_axes;
  int label_width = 0, name_width = 0;
  for (std::size_t panel = 0; panel < panels.size(); ++panel) {
    for (const Curve& curve : panels[panel].curves) {
      lines[panel].push_back(finite_points(curve));
      name_width = std::max(name_width, text_width(curve.name));
    }
    y_axes.push_back(axis_around(lines[panel], &Point::y, 0.06, 8));
    label_width = std::max(label_width, y_axes.back().label_width());
  }
  const int legend_width = std::min(widest_legend, legend_text_offset + name_width + 16);

  Canvas canvas = canvas_for_panels(panels.size());
  for (std::size_t panel = 0; panel < panels.size(); ++panel) {
    const Axes axes{panel_box(panel, label_width + 28, legend_width), axis_around(lines[panel], &Point::x, 0.015, 9),
                    y_axes[panel]};
    axes.draw_grid(canvas);
    axes.draw_frame(canvas, panels[panel].title, panels[panel].x_label, "");
    for (std::size_t curve = 0; curve < lines[panel].size(); ++curve) {
      draw_curve(canvas, axes, std::move(lines[panel][curve]), colour_of_curve(curve));
    }
    draw_legend(canvas, axes.box, panels[panel].curves);
  }
  return canvas.to_png();
}

}  // namespace sonant
