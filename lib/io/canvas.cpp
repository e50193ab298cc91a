#include "io/canvas.h"

#include <fmt/core.h>
#include <png.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/error.h"

namespace sonant {

Point between(Point from, Point to, double share) {
  return {from.x + (to.x - from.x) * share, from.y + (to.y - from.y) * share};
}

Colour blend(Colour from, Colour to, double share) {
  const auto mix = [share](int start, int end) {
    return static_cast<std::uint8_t>(std::lround(start + (end - start) * share));
  };
  return {mix(from.red, to.red), mix(from.green, to.green), mix(from.blue, to.blue)};
}

Canvas::Canvas(int width, int height)
    : width_(width),
      height_(height),
      pixels_(static_cast<std::size_t>(width) * height, {255, 255, 255}),
      coverage_(pixels_.size()) {}

void Canvas::fill(Box box, Colour colour) {
  for (int y = std::max(box.top, 0); y <= std::min(box.bottom, height_ - 1); ++y) {
    for (int x = std::max(box.left, 0); x <= std::min(box.right, width_ - 1); ++x) pixels_[y * width_ + x] = colour;
  }
}

void Canvas::cover_segment(Point from, Point to, double thickness) {
  const double reach = (thickness + 1) / 2;
  const auto first = [reach](double a, double b) {
    return std::max(0, static_cast<int>(std::ceil(std::min(a, b) - reach)));
  };
  const auto last = [reach](double a, double b, int size) {
    return std::min(size - 1, static_cast<int>(std::max(a, b) + reach));
  };
  const Box near{first(from.x, to.x), first(from.y, to.y), last(from.x, to.x, width_), last(from.y, to.y, height_)};
  const double run = to.x - from.x, rise = to.y - from.y;
  const double inverse_square = 1 / std::max(run * run + rise * rise, 1e-12);
  for (int y = near.top; y <= near.bottom; ++y) {
    for (int x = near.left; x <= near.right; ++x) {
      std::uint8_t& coverage = coverage_[y * width_ + x];
      if (coverage == 255) continue;
      const double along = ((x - from.x) * run + (y - from.y) * rise) * inverse_square;
      const Point nearest = between(from, to, std::clamp(along, 0.0, 1.0));
      const double distance = std::sqrt((x - nearest.x) * (x - nearest.x) + (y - nearest.y) * (y - nearest.y));
      const auto share = static_cast<std::uint8_t>(255 * std::clamp(reach - distance, 0.0, 1.0));
      if (coverage == 0 && share > 0) covered_.push_back(y * width_ + x);
      coverage = std::max(coverage, share);
    }
  }
}

void Canvas::stroke(const std::vector<Polyline>& lines, double thickness, Colour colour) {
  for (const Polyline& line : lines) {
    for (std::size_t at = 0; at < line.size(); ++at) {
      const Point from = line[at == 0 ? 0 : at - 1], to = line[at];
      // A long diagonal goes in pieces, since most of the box around it is far from it.
      const int pieces = 1 + static_cast<int>(std::min(std::abs(to.x - from.x), std::abs(to.y - from.y)) / 4);
      for (int piece = 0; piece < pieces; ++piece) {
        cover_segment(between(from, to, 1.0 * piece / pieces), between(from, to, (piece + 1.0) / pieces), thickness);
      }
    }
  }
  for (const int pixel : covered_)
    pixels_[pixel] = blend(pixels_[pixel], colour, std::exchange(coverage_[pixel], 0) / 255.0);
  covered_.clear();
}

std::string Canvas::to_png() const {
  png_image image{};
  image.version = PNG_IMAGE_VERSION;
  image.width = width_;
  image.height = height_;
  image.format = PNG_FORMAT_RGB;
  image.flags = PNG_IMAGE_FLAG_FAST;
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
  std::string bytes(size, '\0');
  if (png_image_write_to_memory(&image, bytes.data(), &size, 0, pixels_.data(), 0, nullptr) == 0) {
    throw Error(fmt::format("cannot encode a plot as PNG: {}", image.message));
  }
  return bytes.substr(0, size);
}

}  // namespace sonant
