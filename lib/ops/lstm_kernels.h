#pragma once

#include "core/fast_math.h"
#include "core/lanes.h"
#include "ops/dropout.h"
#include "ops/rows.h"

namespace sonant {

// A task is one block of one item's units.
struct LstmTasks {
  Index units, block, frame;
  const Index* lengths;
  Dropout dropout;

  SONANT_SHARED Index blocks() const { return divide_up(units, block); }

  // Calls real(item, unit, kept), or padded(item, unit) past the item's length.
  template <class Real, class Padded>
  SONANT_SHARED void run(Index task, Lanes lanes, Real real, Padded padded) const {
    const Index item = task / blocks(), first = task % blocks() * block,
                count = units - first < block ? units - first : block;
    if (frame >= lengths[item]) return lanes.each(count, [&](Index i) { padded(item, first + i); });
    const FrameMask mask = dropout.mask(item, frame);
    lanes.each(count, [&](Index i) { real(item, first + i, mask(first + i)); });
  }
};

// Turns the gates' sums into their values, in place. A padded frame hands the state on unchanged.
template <class T>
struct LstmCell {
  LstmTasks tasks;
  const float* bias;
  Rows<float> gates, cell_before, cell, cell_copy, output;
  Rows<T> hidden_before, hidden;

  SONANT_SHARED void operator()(Index task, Lanes lanes) const {
    const Index units = tasks.units;
    const auto real = [&](Index item, Index unit, float kept) {
      float* gate = gates[item] + unit;
      const float input = fast::sigmoid(gate[0] + bias[unit]);
      const float forget = fast::sigmoid(gate[units] + bias[units + unit]);
      const float candidate = fast::tanh(gate[2 * units] + bias[2 * units + unit]);
      const float exit = fast::sigmoid(gate[3 * units] + bias[3 * units + unit]);
      const float state = forget * cell_before[item][unit] + input * candidate;
      const float result = exit * fast::tanh(state) * kept;
      gate[0] = input;
      gate[units] = forget;
      gate[2 * units] = candidate;
      gate[3 * units] = exit;
      cell[item][unit] = cell_copy[item][unit] = state;
      hidden[item][unit] = output[item][unit] = result;
    };
    tasks.run(task, lanes, real, [&](Index item, Index unit) {
      cell[item][unit] = cell_copy[item][unit] = cell_before[item][unit];
      hidden[item][unit] = static_cast<float>(hidden_before[item][unit]);
      output[item][unit] = 0;
    });
  }
};

// `dgates` may be `gates`.
template <class T>
struct LstmCellBackward {
  LstmTasks tasks;
  Rows<float> gates, cell_before, cell, doutput, dhidden, dcell;
  Rows<T> dgates;

  SONANT_SHARED void operator()(Index task, Lanes lanes) const {
    const Index units = tasks.units;
    const auto real = [&](Index item, Index unit, float kept) {
      const float* gate = gates[item] + unit;
      const float input = gate[0], forget = gate[units], candidate = gate[2 * units], exit = gate[3 * units];
      const float squashed = fast::tanh(cell[item][unit]), before = cell_before[item][unit];
      const float dresult = (doutput[item][unit] + dhidden[item][unit]) * kept;
      const float dstate = dcell[item][unit] + dresult * exit * (1 - squashed * squashed);
      T* slope = dgates[item] + unit;
      slope[0] = dstate * candidate * input * (1 - input);
      slope[units] = dstate * before * forget * (1 - forget);
      slope[2 * units] = dstate * input * (1 - candidate * candidate);
      slope[3 * units] = dresult * squashed * exit * (1 - exit);
      dcell[item][unit] = dstate * forget;
    };
    tasks.run(task, lanes, real, [&](Index item, Index unit) {
      T* slope = dgates[item] + unit;
      slope[0] = slope[units] = slope[2 * units] = slope[3 * units] = 0.0F;
    });
  }
};

}  // namespace sonant
