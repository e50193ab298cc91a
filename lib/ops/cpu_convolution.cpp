#include <algorithm>
#include <array>

#include "core/backend.h"
#include "core/memory_pool.h"
#include "ops/convolution_passes.h"
#include "ops/cpu_tiles.h"
#include "ops/reduce.h"

namespace sonant {
namespace {

// A thread packs this much of the right side at once, so that it stays in the core's own cache.
constexpr Index packed_floats = 1 << 16;

// Some rows of each item of an operand, counted as if they lay end to end.
struct RowRange {
  Index first, count, rows_per_item, stride;

  void find(Index row, Index rows, Index* offsets) const {
    for (Index item = row / count, place = row % count; rows > 0; --rows) {
      *offsets++ = (item * rows_per_item + first + place) * stride;
      if (++place == count) place = 0, ++item;
    }
  }
};

float* scratch_floats(Index count) { return reinterpret_cast<float*>(thread_scratch(count * 4, false)); }

// Tiles read their rows where they lie, tap after tap, so no frame is copied per tap and no padding is multiplied.
class CpuPasses : public ConvolutionPasses {
 public:
  explicit CpuPasses(ConvolutionPlan plan) : plan_(std::move(plan)) {}

  Packing gradient_packing() const override { return plan_.outputs_in(plan_.frames + 2 * plan_.span(), plan_.span()); }

  PackedResult forward(const Matrix& x) const override {
    const Index filter = plan_.filter();
    const auto pack = [&](Index group, Index column, Index columns, float* panel) {
      pack_panel({filters_of(group) + column * filter, filter, true}, filter, columns, panel);
      return TileSegments{0, segments(), filter / segments()};
    };
    return {slide(x, input_rows(), plan_.out, filter, pack), plan_.outputs_in(plan_.frames)};
  }

  // The same over `dy`, with the taps reversed.
  PackedResult input_gradient(const Matrix& dy) const override {
    const Packing& input = plan_.input;
    const Index filter = plan_.filter(), out = plan_.out, lead = input.before % input.fold;
    const RowRange rows{input.before / input.fold, divide_up(lead + plan_.input_frames, input.fold),
                        gradient_packing().rows, out};
    const auto pack = [&](Index group, Index column, Index columns, float* panel) {
      const Index taps = std::max<Index>(divide_up(filter - column, plan_.in), 0);  // the others are zero here
      for (Index tap = taps - 1; tap >= 0; --tap, panel += out * panel_width) {
        const Index first = tap * plan_.in + column;
        pack_panel({filters_of(group) + first, filter, false}, out, std::min(columns, filter - first), panel);
      }
      return TileSegments{plan_.taps - taps, taps, out};
    };
    return {slide(dy, rows, plan_.in, plan_.taps * out, pack), {input.groups, input.fold, lead, rows.count}};
  }

  // Where the weights are few, the frames are shared out too, in parts that do not depend on the threads.
  void weight_gradient(const Matrix& dy, const Matrix& x, Sink dweight) const override {
    constexpr Index wanted_tasks = 16;
    const Index rows = plan_.batch * plan_.frames, size = plan_.weight.count();
    const Index chunks = divide_up(rows, most_frames), blocks = divide_up(plan_.out, most_filters);
    const Index parts = std::min(chunks, divide_up(wanted_tasks, plan_.groups() * blocks));
    const Tensor partial = parts > 1 ? Tensor::empty({parts, size}, cpu) : Tensor();
    const auto work = [&](Index task) {
      const Index part = task / blocks / plan_.groups(), group = task / blocks % plan_.groups();
      Sink sums = partial ? Sink{partial.data() + part * size} : dweight;
      for (Index chunk = part * chunks / parts; chunk < (part + 1) * chunks / parts; ++chunk, sums.adds = true) {
        const Index first = chunk * rows / chunks;
        add_frames(of_group(dy, group), of_group(x, group), first, (chunk + 1) * rows / chunks - first,
                   task % blocks * most_filters, sums + group * plan_.out * plan_.filter());
      }
    };
    submit_on_host(cpu, [&] { parallel_items(parts * plan_.groups() * blocks, work); });
    if (partial) sum_columns(partial, dweight);
  }

 private:
  static constexpr Index most_frames = 512, most_filters = packed_floats / most_frames;

  struct TileSegments {
    Index first, count, depth;
  };

  // Without a dilation a row's taps lie side by side.
  Index segments() const { return plan_.dilation == 1 ? 1 : plan_.taps; }
  RowRange input_rows() const { return {0, plan_.frames, plan_.padded_frames(), plan_.in}; }
  const float* filters_of(Index group) const { return plan_.weight.data() + group * plan_.out * plan_.filter(); }
  const float* of_group(const Matrix& x, Index group) const {
    return x.data<float>() + group * x.rows / plan_.groups() * x.stride;
  }

  // Multiplies the rows of each group, and those that follow them tap by tap, by the panels that `pack` makes.
  template <class Pack>
  Tensor slide(const Matrix& x, const RowRange& range, Index columns, Index depth, const Pack& pack) const {
    constexpr Index block_rows = 64, most_panels = 16, multiplies_per_thread = 1 << 17;
    const Index rows = plan_.batch * range.count, blocks = divide_up(rows, block_rows);
    const Index panel_floats = depth * panel_width, tap_stride = plan_.dilation * range.stride;
    const Index set_columns = panel_width * std::clamp<Index>(packed_floats / panel_floats, 1,
                                                              std::min(most_panels, divide_up(columns, panel_width)));
    const Index sets = divide_up(columns, set_columns);
    Tensor result = Tensor::empty({plan_.groups() * rows, columns}, cpu);
    const Index grain = multiplies_per_thread / (std::min(rows, block_rows) * depth * set_columns);
    const auto work = [&](Index begin, Index end) {
      float* panels = scratch_floats(depth * set_columns);
      std::array<TileSegments, most_panels> parts{};
      std::array<Index, block_rows> offsets{};
      for (Index task = begin; task < end; ++task) {
        const Index group = task / blocks / sets, left = task / blocks % sets * set_columns;
        const Index top = task % blocks * block_rows, height = std::min(block_rows, rows - top);
        range.find(top, height, offsets.data());
        for (Index column = left; column < std::min(left + set_columns, columns); column += panel_width) {
          const Index which = (column - left) / panel_width, width = std::min(panel_width, columns - column);
          float* panel = panels + which * panel_floats;
          if (task == begin || top == 0) parts[which] = pack(group, column, width, panel);
          multiply_tiles({.a = of_group(x, group) + parts[which].first * tap_stride,
                          .a_depth_stride = 1,
                          .b = panel,
                          .b_depth_stride = panel_width,
                          .rows = height,
                          .columns = width,
                          .depth = parts[which].depth,
                          .c = {result.data() + (group * rows + top) * columns + column},
                          .c_stride = columns,
                          .a_rows = offsets.data(),
                          .segments = parts[which].count,
                          .a_segment_stride = tap_stride});
        }
      }
    };
    submit_on_host(cpu, [&] { parallel_ranges(plan_.groups() * sets * blocks, grain, work); });
    return result;
  }

  // What `count` frames from `first` give to the gradient of one block of a group's filters.
  void add_frames(const float* dy, const float* x, Index first, Index count, Index top, Sink sums) const {
    const Index filters = std::min(most_filters, plan_.out - top), length = plan_.filter() / segments();
    float* x_panel = scratch_floats(packed_floats + most_frames * panel_width);
    float* dy_panels = x_panel + most_frames * panel_width;
    std::array<Index, most_frames> offsets{};
    RowRange{plan_.span(), plan_.frames, gradient_packing().rows, plan_.out}.find(first, count, offsets.data());
    for (Index row = 0; row < filters; row += panel_width)
      gather_panel(dy + top + row, offsets.data(), count, std::min(panel_width, filters - row),
                   dy_panels + row * count);
    input_rows().find(first, count, offsets.data());
    for (Index segment = 0; segment < segments(); ++segment) {
      for (Index column = 0; column < length; column += panel_width) {
        const Index width = std::min(panel_width, length - column);
        gather_panel(x + segment * plan_.dilation * plan_.in + column, offsets.data(), count, width, x_panel);
        for (Index row = 0; row < filters; row += panel_width) {
          multiply_tiles({dy_panels + row * count, 1, panel_width, x_panel, panel_width, 0,
                          std::min(panel_width, filters - row), width, count,
                          sums + (top + row) * plan_.filter() + segment * length + column, plan_.filter()});
        }
      }
    }
  }

  ConvolutionPlan plan_;
};

}  // namespace

std::shared_ptr<const ConvolutionPasses> cpu_passes(const ConvolutionPlan& plan) {
  return std::make_shared<CpuPasses>(plan);
}

}  // namespace sonant
