#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace sonant {

struct Colour {
  std::uint8_t red, green, blue;
  bool operator==(const Colour&) const = default;
};

Colour blend(Colour from, Colour to, double share);

// In pixels from the top left. Whole numbers are the centres of pixels.
struct Point {
  double x, y;
};

Point between(Point from, Point to, double share);

using Polyline = std::vector<Point>;

// `right` and `bottom` are inside it.
struct Box {
  int left, top, right, bottom;
  int width() const { return right - left + 1; }
  int height() const { return bottom - top + 1; }
};

// A white picture. What is drawn outside it is cut off.
class Canvas {
 public:
  Canvas(int width, int height);

  void fill(Box box, Colour colour);

  // Anti-aliased, with round ends and joins. A line of one point is a dot.
  void stroke(const std::vector<Polyline>& lines, double thickness, Colour colour);

  std::string to_png() const;

 private:
  void cover_segment(Point from, Point to, double thickness);

  int width_, height_;
  std::vector<Colour> pixels_;

  // A stroke gathers its coverage before it paints, so that pixels at its joins are not painted twice.
  std::vector<std::uint8_t> coverage_;
  std::vector<int> covered_;
};

}  // namespace sonant
