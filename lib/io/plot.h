#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/types.h"

namespace sonant {

// Both functions return the bytes of a PNG file, with a title, labelled axes and ticks.

struct Curve {
  std::string name;
  std::vector<double> x, y;
};

struct CurvePanel {
  std::string title, x_label;
  std::vector<Curve> curves;
};

// Panels one above another, each with a legend. Points that are not finite are left out.
std::string plot_curves(const std::vector<CurvePanel>& panels);

struct HeatMap {
  std::string title, x_label, y_label;
  std::span<const float> values;  // [columns, rows]: time first, and row 0 is drawn at the bottom
  Index rows = 0;
  double x_end = 0, y_end = 0;  // both axes start at zero; without an end, an axis counts cells
  float low = 0, high = 1;      // the ends of the colour bar
};

// Maps one above another, each with a colour bar. A pixel shows the mean of the cells under it; NaN is grey.
std::string plot_heat_maps(const std::vector<HeatMap>& maps);

}  // namespace sonant
