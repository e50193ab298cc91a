#include "io/font.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <sstream>

#include "io/glyphs.h"

namespace sonant {
namespace {

constexpr int half_capital_height = 5;
constexpr int letter_gap = 3;

struct Glyph {
  std::vector<Polyline> strokes;
  int width = 0;
};

struct PathPoint {
  Point place;
  bool is_control;
};

void add_curve(Polyline& line, Point control, Point end) {
  constexpr int pieces = 6;
  const Point start = line.back();
  for (int piece = 1; piece <= pieces; ++piece) {
    const double share = 1.0 * piece / pieces;
    line.push_back(between(between(start, control, share), between(control, end, share), share));
  }
}

Polyline parse_stroke(const std::string& text) {
  std::vector<PathPoint> points;
  std::istringstream words(text);
  for (std::string word; words >> word;) {
    const bool is_control = word.starts_with('~');
    points.push_back(
        {{std::stod(word.substr(is_control ? 1 : 0)), std::stod(word.substr(word.find(',') + 1))}, is_control});
  }
  Polyline line;
  for (std::size_t at = 0; at < points.size(); ++at) {
    const Point place = points[at].place;
    if (points[at].is_control) {
      // Between two control points the curve passes through their midpoint.
      const PathPoint& next = points.at(at + 1);
      add_curve(line, place, next.is_control ? between(place, next.place, 0.5) : next.place);
    } else {
      line.push_back(place);
    }
  }
  return line;
}

Glyph parse_glyph(std::string_view path) {
  Glyph glyph{{}, path.empty() ? 2 : 0};
  std::istringstream strokes{std::string(path)};
  for (std::string stroke; std::getline(strokes, stroke, '|');) {
    for (const Point point : glyph.strokes.emplace_back(parse_stroke(stroke))) {
      glyph.width = std::max(glyph.width, static_cast<int>(std::lround(point.x)));
    }
  }
  return glyph;
}

std::vector<const Glyph*> glyphs_of(std::string_view text) {
  static const std::array<Glyph, 256> font = [] {
    std::array<Glyph, 256> glyphs;
    for (std::size_t code = 0; code < glyphs.size(); ++code)
      glyphs[code] = parse_glyph(glyph_path(static_cast<char>(code)));
    return glyphs;
  }();
  std::vector<const Glyph*> glyphs;
  for (const unsigned char byte : text) {
    const bool continues_character = (byte & 0xc0) == 0x80;
    if (!continues_character) glyphs.push_back(&font[byte]);
  }
  return glyphs;
}

int gap_after_letter(bool bold) { return letter_gap + (bold ? 1 : 0); }

}  // namespace

int text_width(std::string_view text, bool bold) {
  int width = 0;
  for (const Glyph* glyph : glyphs_of(text)) width += glyph->width + gap_after_letter(bold);
  return std::max(0, width - gap_after_letter(bold));
}

void draw_text(Canvas& canvas, std::string_view text, Point anchor, Colour colour, TextStyle style) {
  const int width = text_width(text, style.bold);
  int pen = style.align == Align::start ? 0 : style.align == Align::middle ? -width / 2 : -width;
  // Stems are sharp when their edges fall between pixels: on a centre for a thin pen, and off it for a bold one.
  const double shift = style.bold ? 0.5 : 0;
  const Point origin{std::round(anchor.x) + shift, std::round(anchor.y) + shift};
  std::vector<Polyline> lines;
  for (const Glyph* glyph : glyphs_of(text)) {
    for (const Polyline& stroke : glyph->strokes) {
      for (Point& point : lines.emplace_back(stroke)) {
        const double along = pen + point.x, up = point.y - half_capital_height;
        point = style.upward ? Point{origin.x - up, origin.y - along} : Point{origin.x + along, origin.y - up};
      }
    }
    pen += glyph->width + gap_after_letter(style.bold);
  }
  canvas.stroke(lines, style.bold ? 1.9 : 1.2, colour);
}

}  // namespace sonant
