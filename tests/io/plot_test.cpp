#include "io/plot.h"

#include <png.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "io/axes.h"
#include "io/font.h"
#include "message_of.h"

namespace sonant::test {
namespace {

struct Picture {
  int width, height;
  std::vector<Colour> pixels;

  explicit Picture(const std::string& png) {
    png_image image{};
    image.version = PNG_IMAGE_VERSION;
    EXPECT_TRUE(png_image_begin_read_from_memory(&image, png.data(), png.size()));
    width = static_cast<int>(image.width);
    height = static_cast<int>(image.height);
    pixels.resize(static_cast<std::size_t>(width) * height);
    EXPECT_TRUE(png_image_finish_read(&image, nullptr, pixels.data(), 0, nullptr));
  }

  Colour at(int x, int y) const { return pixels.at(y * width + x); }
  double lightness(int x, int y) const { return 0.21 * at(x, y).red + 0.72 * at(x, y).green + 0.07 * at(x, y).blue; }

  // Only a curve is far from grey.
  Index coloured_pixels() const {
    return std::count_if(pixels.begin(), pixels.end(), [](Colour pixel) { return pixel.blue - pixel.red > 60; });
  }
};

std::string one_curve(const std::vector<double>& x, const std::vector<double>& y) {
  return plot_curves({{"Loss", "step", {{"", x, y}}}});
}

std::string one_map(const std::vector<float>& values, Index rows) {
  return plot_heat_maps({{"Mask", "time", "band", values, rows, 1, 1, 0, 1}});
}

std::string labels(const Axis& axis) {
  std::string text;
  for (const Tick& tick : axis.ticks()) text += (text.empty() ? "" : " ") + tick.label;
  return text;
}

TEST(Axis, PutsTicksAtRoundNumbers) {
  EXPECT_EQ(labels({-0.23, 0.61, 5}), "-0.2 0.0 0.2 0.4 0.6");
  EXPECT_EQ(labels({0, 100'000, 2}), "0 50,000 100,000");
  EXPECT_EQ(labels({0, 3e-5, 3}), "0 1e-05 2e-05 3e-05");
  EXPECT_EQ(labels({1, 3, 8, 1}), "1 2 3");
  EXPECT_EQ(labels({5, 5, 2}), "4.5 5.0 5.5");
  EXPECT_EQ(labels({0, 0, 2}), "-1 0 1");
}

TEST(Canvas, SmoothsEdgesAndCutsOffWhatIsOutside) {
  Canvas canvas(8, 4);
  canvas.stroke({Polyline{{-20, 1}, {4, 1}, {20, 1}}}, 2, {0, 0, 0});
  const Picture picture(canvas.to_png());
  for (int x = 0; x < 8; ++x) {
    EXPECT_EQ(picture.at(x, 1).red, 0);
    EXPECT_NEAR(picture.at(x, 2).red, 128, 1);
    EXPECT_EQ(picture.at(x, 3).red, 255);
  }
}

TEST(Font, DrawsEachPrintableCharacterDifferently) {
  const auto drawn = [](const std::string& text) {
    Canvas canvas(32, 24);
    draw_text(canvas, text, {4, 10}, text_colour);
    return canvas.to_png();
  };
  std::set<std::string> pictures;
  for (char letter = ' '; letter <= '~'; ++letter) pictures.insert(drawn({letter}));
  EXPECT_EQ(pictures.size(), 95);
  EXPECT_EQ(drawn("语"), drawn("?"));
}

TEST(PlotCurves, StacksPanels) {
  EXPECT_EQ(Picture(plot_curves({{}, {}, {}})).height, 3 * Picture(plot_curves({})).height);
}

TEST(PlotCurves, ShowsWhateverFinitePointsThereAre) {
  EXPECT_EQ(Picture(one_curve({}, {})).coloured_pixels(), 0);
  EXPECT_GT(Picture(one_curve({5}, {0})).coloured_pixels(), 10);
  EXPECT_GT(Picture(one_curve({1, 2}, {0.1, 0.1})).coloured_pixels(), 800);
  EXPECT_GT(Picture(one_curve({1, 2}, {-1.7e308, 1.7e308})).coloured_pixels(), 800);
  EXPECT_GT(Picture(one_curve({1, 2}, {0, 5e-324})).coloured_pixels(), 800);
  EXPECT_EQ(one_curve({1, 2, INFINITY, 4}, {1, NAN, 9, 2}), one_curve({1, 4}, {1, 2}));
}

TEST(PlotCurves, KeepsOneSpikeAmongManyPoints) {
  std::vector<double> x, y;
  for (int step = 0; step < 100'000; ++step) {
    x.push_back(step);
    y.push_back(step == 50'021 ? 1 : 0);
  }
  const Picture picture(one_curve(x, y));
  int marked = 0;
  for (int column = 100; column < 900; ++column) marked += picture.lightness(column, 70) < 180 ? 1 : 0;
  EXPECT_THAT(marked, testing::AllOf(testing::Ge(1), testing::Le(3)));
}

TEST(PlotHeatMaps, GrowsLighterWithTheValueAndPutsRowZeroAtTheBottom) {
  std::vector<float> rising;
  for (int row = 0; row < 1000; ++row) rising.push_back(static_cast<float>(row) / 1000);
  const Picture picture(one_map(rising, 1000));
  for (int y = 45; y < 255; y += 3) EXPECT_GT(picture.lightness(500, y), picture.lightness(500, y + 3));
}

TEST(PlotHeatMaps, PutsTimeFromLeftToRight) {
  const Picture picture(one_map({0, 0, 1, 1}, 2));
  EXPECT_LT(picture.lightness(200, 100) + 200, picture.lightness(800, 100));
}

TEST(PlotHeatMaps, AveragesColumnsThatShareAPixel) {
  std::vector<float> stripes;
  for (int column = 0; column < 100'000; ++column) stripes.push_back(static_cast<float>(column % 2));
  const Picture picture(one_map(stripes, 1)), half(one_map({0.5}, 1));
  for (int x = 100; x < 900; ++x) ASSERT_NEAR(picture.lightness(x, 100), half.lightness(x, 100), 2);
}

TEST(PlotHeatMaps, ClipsExtremesAndShowsNanAsGrey) {
  EXPECT_EQ(one_map({-INFINITY, 7}, 1), one_map({0, 1}, 1));
  EXPECT_EQ(Picture(one_map({NAN}, 1)).at(500, 100), (Colour{150, 150, 150}));
  EXPECT_EQ(Picture(one_map({}, 0)).at(500, 100), (Colour{255, 255, 255}));
}

TEST(Plot, RefusesMismatchedSizes) {
  EXPECT_CONTAINS(message_of<Error>([] { one_curve({1, 2}, {1}); }), "2 x values but 1 y values");
  EXPECT_CONTAINS(message_of<Error>([] { one_map({1, 2, 3}, 2); }), "do not fill 2 rows");
}

}  // namespace
}  // namespace sonant::test
