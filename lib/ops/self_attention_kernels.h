#pragma once

#include "core/fast_math.h"
#include "core/lanes.h"
#include "core/tape.h"
#include "ops/rows.h"

namespace sonant {

// Between [batch, frames, parts, heads, size] and rows of [parts, batch, heads, capacity], from frame `offset` on.
struct HeadLayout {
  Index batch, frames, parts, heads, size, capacity, offset;

  // Calls use(first element, row) for each head of one frame.
  template <class Use>
  SONANT_SHARED void each_head(Index frame_row, Use use) const {
    const Index item = frame_row / frames, frame = frame_row % frames;
    for (Index part = 0; part < parts; ++part) {
      for (Index head = 0; head < heads; ++head) {
        use(((frame_row * parts + part) * heads + head) * size,
            ((part * batch + item) * heads + head) * capacity + offset + frame);
      }
    }
  }
};

template <class T>
struct SplitHeads {
  HeadLayout layout;
  const float* x;
  Rows<T> heads;

  SONANT_SHARED void operator()(Index frame_row, Lanes lanes) const {
    layout.each_head(frame_row, [&](Index first, Index row) {
      lanes.each(layout.size, [&](Index i) { heads[row][i] = x[first + i]; });
    });
  }
};

struct JoinHeads {
  HeadLayout layout;
  Rows<float> heads;
  Sink y;

  SONANT_SHARED void operator()(Index frame_row, Lanes lanes) const {
    layout.each_head(frame_row, [&](Index first, Index row) {
      lanes.each(layout.size, [&](Index i) { y.put(first + i, heads[row][i]); });
    });
  }
};

// A kernel's row is one of a block's queries, of one of some heads.
struct QueryBlock {
  Index first_head, first_query, queries, keys, frames;
  float scale;

  SONANT_SHARED Index visible(Index row) const { return keys - queries + row % queries + 1; }
  SONANT_SHARED Index place(Index row) const {
    return (first_head + row / queries) * frames + first_query + row % queries;
  }
};

template <class T>
struct CausalSoftmax {
  QueryBlock block;
  Rows<float> scores;
  Rows<T> weights;
  float* log_totals;

  SONANT_SHARED void operator()(Index row, Lanes lanes) const {
    const Index count = block.visible(row);
    float* score = scores[row];
    const float top = lanes.max(count, [&](Index i) { return score[i]; });
    const float total = lanes.sum(count, [&](Index i) { return score[i] = fast::exp((score[i] - top) * block.scale); });
    const float share = 1 / total;
    lanes.each(count, [&](Index i) { weights[row][i] = score[i] * share; });
    lanes.each(block.keys - count, [&](Index i) { weights[row][count + i] = 0.0F; });
    lanes.once([&] { log_totals[block.place(row)] = top * block.scale + fast::log(total); });
  }
};

template <class T>
struct CausalSoftmaxBackward {
  QueryBlock block;
  Rows<float> scores, dweights, output;
  Rows<T> doutput;
  const float* log_totals;
  Index size;
  Rows<T> weights, dscores;

  SONANT_SHARED void operator()(Index row, Lanes lanes) const {
    const Index count = block.visible(row), place = block.place(row);
    const float expected = lanes.sum(size, [&](Index i) { return output[place][i] * doutput[place][i]; });
    const float log_total = log_totals[place];
    lanes.each(count, [&](Index i) {
      const float weight = fast::exp(scores[row][i] * block.scale - log_total), slope = dweights[row][i] - expected;
      weights[row][i] = weight;
      dscores[row][i] = weight * slope * block.scale;
    });
    lanes.each(block.keys - count, [&](Index i) { weights[row][count + i] = dscores[row][count + i] = 0.0F; });
  }
};

}  // namespace sonant
