#pragma once

#include "ops/log_sums.h"
#include "ops/rows.h"

// A cell is an item's frame and a place in its transcript: how many labels have been emitted. A path leaves a cell by
// the blank, to the next frame, or by the next label, to the next place.
namespace sonant::transducer {

struct Point {
  Index item, frame, place;
};

struct Lattice {
  const Index *frame_counts, *label_counts;
  const Id* labels;
  Index batch, frames, places;
  Id blank;
  // Each is [batch, frames, places].
  float* norms;  // of the softmax
  // The log-probabilities of a cell's two moves. Flows replaces them with the share of all paths that take them.
  float *by_blank, *by_label;

  SONANT_SHARED Index at(Point cell) const { return (cell.item * frames + cell.frame) * places + cell.place; }
  SONANT_SHARED bool is_real(Point cell) const {
    return cell.frame < frame_counts[cell.item] && cell.place <= label_counts[cell.item];
  }
  // At the last place, the blank; no path takes that move.
  SONANT_SHARED Id label_after(Point cell) const {
    return cell.place < label_counts[cell.item] ? labels[cell.item * (places - 1) + cell.place] : blank;
  }
};

// A box of cells, which are the rows of the joint's matrices.
struct Tile {
  static constexpr int chunk = 8;  // frames whose gradients one worker adds up

  Point first;
  Index items, frames, places;

  SONANT_SHARED Index cells() const { return items * frames * places; }
  SONANT_SHARED Index chunks() const { return divide_up(frames, chunk); }

  SONANT_SHARED Point cell(Index row) const {
    // A tile is small, and a card is slow to divide 64 bits.
    const auto line = static_cast<unsigned>(row) / static_cast<unsigned>(places);
    const auto item = line / static_cast<unsigned>(frames);
    return {first.item + item, first.frame + line - item * frames, first.place + row - line * places};
  }
};

// The two sides of the joint, or their gradients.
struct Sides {
  float *encoded, *predicted;
  Index frames, places, channels;

  SONANT_SHARED float* of_frame(Point cell) const { return encoded + (cell.item * frames + cell.frame) * channels; }
  SONANT_SHARED float* of_place(Point cell) const { return predicted + (cell.item * places + cell.place) * channels; }
};

// The symbols are padded to whole vectors with ones that never occur.
struct PadBias {
  const float* bias;
  Index symbols;
  float* padded;

  SONANT_SHARED void operator()(Index i) const { padded[i] = i < symbols ? bias[i] : static_cast<float>(log_of_zero); }
};

template <class T>
struct Activate {
  Tile tile;
  Sides sides;
  Rows<T> hidden;

  SONANT_SHARED void operator()(Index row, Lanes lanes) const {
    const Point cell = tile.cell(row);
    const float *encoded = sides.of_frame(cell), *predicted = sides.of_place(cell);
    T* result = hidden[row];
    lanes.map(
        sides.channels, [&](Index i) { return fast::tanh(encoded[i] + predicted[i]); },
        [&](Index i, float value) { result[i] = value; });
  }
};

// A tile's products, which still lack the bias.
struct Logits {
  const float *products, *bias;
  Index symbols;

  SONANT_SHARED auto of(Index row) const {
    return [own = products + row * symbols, added = bias](Index i) { return own[i] + added[i]; };
  }
};

struct ScoreMoves {
  Tile tile;
  Lattice lattice;
  Logits logits;

  SONANT_SHARED void operator()(Index row, Lanes lanes) const {
    const Point cell = tile.cell(row);
    if (!lattice.is_real(cell)) return;
    const auto logit = logits.of(row);
    const float norm = log_sum_exp(lanes, logits.symbols, logit);
    lanes.once([&] {
      lattice.norms[lattice.at(cell)] = norm;
      lattice.by_blank[lattice.at(cell)] = logit(lattice.blank) - norm;
      lattice.by_label[lattice.at(cell)] = logit(lattice.label_after(cell)) - norm;
    });
  }
};

// A row is an item in one direction. The cells of a diagonal depend only on the diagonal before.
struct SumPaths {
  Lattice lattice;
  double *into, *from;  // [batch, frames, places]: the paths up to a cell, and those from it to the end
  Index directions;     // 1 leaves `into` out
  float* losses;

  SONANT_SHARED void operator()(Index row, Lanes lanes) const {
    const Index item = row / directions, last_frame = lattice.frame_counts[item] - 1;
    const Index last_place = lattice.label_counts[item], down = lattice.places;
    const bool is_onward = row % directions == 1;
    const auto paths_into = [&](Index frame, Index place, Index at) {
      const double start = place == 0 ? 0 : log_of_zero;
      return log_add(frame > 0 ? into[at - down] + lattice.by_blank[at - down] : start,
                     place > 0 ? into[at - 1] + lattice.by_label[at - 1] : log_of_zero);
    };
    const auto paths_from = [&](Index frame, Index place, Index at) {
      const double end = place == last_place ? 0 : log_of_zero;
      return log_add((frame < last_frame ? from[at + down] : end) + lattice.by_blank[at],
                     place < last_place ? from[at + 1] + lattice.by_label[at] : log_of_zero);
    };
    for (Index step = 0; step <= last_frame + last_place && last_frame >= 0; ++step) {
      const Index diagonal = is_onward ? step : last_frame + last_place - step;
      const Index first = diagonal > last_frame ? diagonal - last_frame : 0;
      const auto at = [&](Index i) { return lattice.at({item, diagonal - first - i, first + i}); };
      lanes.map((diagonal < last_place ? diagonal : last_place) + 1 - first,
                [&](Index i) {
                  return is_onward ? paths_into(diagonal - first - i, first + i, at(i))
                                   : paths_from(diagonal - first - i, first + i, at(i));
                },
                [&](Index i, double sum) { (is_onward ? into : from)[at(i)] = sum; });
    }
    if (is_onward) return;
    const float without_frames = last_place == 0 ? 0 : INFINITY;
    lanes.once(
        [&] { losses[item] = last_frame < 0 ? without_frames : static_cast<float>(-from[lattice.at({item, 0, 0})]); });
  }
};

// A row is a frame.
struct Flows {
  Lattice lattice;
  const double *into, *from;

  SONANT_SHARED void operator()(Index row, Lanes lanes) const {
    const Index item = row / lattice.frames, frame = row % lattice.frames, first = row * lattice.places;
    const Index last_frame = lattice.frame_counts[item] - 1, last_place = lattice.label_counts[item];
    if (frame > last_frame) return;
    const double total = from[lattice.at({item, 0, 0})];
    const auto flow = [&](float* moves, Index at, double after) {
      moves[at] = fast::exp(static_cast<float>(into[at] + moves[at] + after - total));
    };
    if (frame < last_frame) {
      lanes.each(last_place + 1, [&](Index i) { flow(lattice.by_blank, first + i, from[first + i + lattice.places]); });
    } else {
      lanes.each(last_place + 1,
                 [&](Index i) { flow(lattice.by_blank, first + i, i == last_place ? 0 : log_of_zero); });
    }
    lanes.each(last_place, [&](Index i) { flow(lattice.by_label, first + i, from[first + i + 1]); });
    lanes.once([&] { lattice.by_label[first + last_place] = 0; });
  }
};

// A cell's gradient is its softmax times its share of the paths, less the flow of each move. `dlogits` may be the
// products.
template <class T>
struct LogitSlopes {
  Tile tile;
  Lattice lattice;
  Logits logits;
  const float* dloss;
  Rows<T> dlogits;

  SONANT_SHARED void operator()(Index row, Lanes lanes) const {
    const Point cell = tile.cell(row);
    T* slopes = dlogits[row];
    if (!lattice.is_real(cell)) return lanes.each(logits.symbols, [&](Index i) { slopes[i] = 0.0F; });
    const Index at = lattice.at(cell);
    const float norm = lattice.norms[at], by_blank = *dloss * lattice.by_blank[at];
    const float by_label = *dloss * lattice.by_label[at];
    const Id blank = lattice.blank, label = lattice.label_after(cell);
    const auto logit = logits.of(row);
    lanes.map(
        logits.symbols,
        [&](Index i) {
          const auto symbol = static_cast<Id>(i);
          return (by_blank + by_label) * fast::exp(logit(i) - norm) - (symbol == blank ? by_blank : 0) -
                 (symbol == label ? by_label : 0);
        },
        [&](Index i, float slope) { slopes[i] = slope; });
  }
};

// Takes the gradient of the hidden layer through the tanh, and sums it over places and over a chunk of frames, in one
// reading. A task is one block of the channels of one chunk.
template <class T>
struct SpreadSlopes {
  static constexpr int block = Lanes::warp;
#ifdef __CUDA_ARCH__
  static constexpr int channels_held = 1;  // of a block, by one worker
#else
  static constexpr int channels_held = block;
#endif

  Tile tile;
  Sides sides, dsides;
  Rows<T> hidden;
  const float* dhidden;
  float* chunk_sums;  // [items, chunks, places, channels]

  SONANT_SHARED void operator()(Index task, Lanes lanes) const {
    const Index blocks = divide_up(sides.channels, block), left = task % blocks * block;
    const Index item = task / blocks / tile.chunks(), first_frame = task / blocks % tile.chunks() * Tile::chunk;
    const Index first_row = (item * tile.frames + first_frame) * tile.places;
    const Point first = tile.cell(first_row);
    // Offsets within a tile fit 32 bits, and a card has no registers for more.
    const auto channels = static_cast<int>(sides.channels), places = static_cast<int>(tile.places);
    const auto width = static_cast<unsigned>(channels - left < block ? channels - left : block);
    // Frames past the tile's end repeat its last with no weight, since a branch would keep the loads apart.
    int offsets[Tile::chunk];
    float weights[Tile::chunk], frame_sums[Tile::chunk][channels_held] = {};
    unrolled([&](int frame) {
      const bool is_inside = first_frame + frame < tile.frames;
      offsets[frame] = static_cast<int>(is_inside ? frame : tile.frames - 1 - first_frame) * channels;
      weights[frame] = is_inside ? 1 : 0;
    });
    const auto frame_sum = [&](int frame, Index i) -> float& { return frame_sums[frame][channels_held == 1 ? 0 : i]; };

    const float *slopes = dhidden + first_row * channels + left, *encoded = sides.of_frame(first) + left;
    const float* predicted = sides.of_place(first) + left;
    const T* values = hidden[first_row] + left;
    float* place_sums = chunk_sums + task / blocks * places * channels + left;
    for (int start = 0; start < places * channels; start += channels) {
      each_channel(lanes, width, [&](Index i) {
        float sum = 0;
        unrolled([&](int frame) {
          const int cell = offsets[frame] * places + start;
          float value;
          if constexpr (sizeof(T) == sizeof(float)) {
            value = (values + i)[cell];
          } else {  // bf16 has lost the digits that the slope of a saturated tanh is made of
            value = fast::tanh((encoded + i)[offsets[frame]] + (predicted + i)[start]);
          }
          const float slope = (slopes + i)[cell] * (1 - value * value) * weights[frame];
          frame_sum(frame, i) += slope;
          sum += slope;
        });
        (place_sums + i)[start] = sum;
      });
    }
    float* dencoded = dsides.of_frame(first) + left;
    unrolled([&](int frame) {
      each_channel(lanes, width, [&](Index i) { (dencoded + i)[offsets[frame]] += frame_sum(frame, i); });
    });
  }

  // A thread of a card has one channel. A loop there would be unrolled, and spill its registers.
  template <class Work>
  SONANT_SHARED static void each_channel([[maybe_unused]] Lanes lanes, unsigned width, Work work) {
#ifdef __CUDA_ARCH__
    if (threadIdx.x % block < width) work(threadIdx.x % block);
#else
    lanes.each(width, work);
#endif
  }

  // So that the sums stay in registers.
  template <int frame = 0, class Work>
  SONANT_SHARED static void unrolled(Work work) {
    work(frame);
    if constexpr (frame + 1 < Tile::chunk) unrolled<frame + 1>(work);
  }
};

// A task is one block of the channels of one place.
struct AddChunkSums {
  Tile tile;
  Sides dsides;
  const float* chunk_sums;
  Index block;

  SONANT_SHARED void operator()(Index task, Lanes lanes) const {
    const Index channels = dsides.channels, blocks = divide_up(channels, block), left = task % blocks * block;
    const Index item = task / blocks / tile.places, place = task / blocks % tile.places;
    const float* sums = chunk_sums + (item * tile.chunks() * tile.places + place) * channels + left;
    float* dpredicted = dsides.of_place({tile.first.item + item, 0, tile.first.place + place}) + left;
    lanes.column_sums(
        tile.chunks(), channels - left < block ? channels - left : block,
        [&](Index chunk, Index i) { return sums[chunk * tile.places * channels + i]; },
        [&](Index i, float total) { dpredicted[i] += total; });
  }
};

}  // namespace sonant::transducer
