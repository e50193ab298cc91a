#pragma once

#include "core/fast_math.h"
#include "core/lanes.h"
#include "core/tape.h"
#include "ops/rows.h"
#include "ops/sequence.h"
#include "ops/team.h"

// The kernels of one decoder step. Unless it says otherwise, a kernel's row is one token of one item.
namespace sonant::tacotron2 {

// What the location filter sees at each token.
template <class T>
struct Neighbourhoods {
  Rows<float> seen;
  Index tokens, width;
  Rows<T> result;

  SONANT_SHARED void operator()(Index row, Lanes lanes) const {
    const float* first = seen[row / tokens] + row % tokens * 2;
    lanes.map(width, [&](Index i) { return first[i]; }, [&](Index i, float value) { result[row][i] = value; });
  }

  // That, and the filter, for some rows.
  SONANT_SHARED void filter(Index first, Index count, const Panels<T>& weights, Rows<float> locations,
                            Team team) const {
    team.rows(count, [&](Index row, Lanes lanes) { (*this)(first + row, lanes); });
    team.multiply(result[first], result.stride, count, weights, locations[first], locations.stride);
  }
};

// Recomputed for the backward pass, which is cheaper than keeping [steps, batch, tokens, attention].
struct Activation {
  Rows<float> queries, keys, locations;
  SONANT_SHARED float operator()(Index item, Index row, Index i) const {
    return fast::tanh(queries[item][i] + keys[row][i] + locations[row][i]);
  }
};

struct Energies {
  Activation activation;
  const float* score;
  Positions tokens;
  Index size;
  float* energies;

  SONANT_SHARED void operator()(Index row, Lanes lanes) const {
    const Index item = row / tokens.frames;
    const float energy =
        lanes.sum(tokens.is_real(row) ? size : 0, [&](Index i) { return score[i] * activation(item, row, i); });
    lanes.once([&] { energies[row] = energy; });
  }
};

// A row is an item. `seen_after` may be `seen`.
struct Align {
  Rows<float> energies, seen, seen_after, alignment;
  Positions tokens;
  Index margin, behind, ahead;
  Index* position;

  SONANT_SHARED void operator()(Index item, Lanes lanes) const {
    Index begin = 0, end = tokens.lengths[item];
    if (ahead > 0) {
      begin = position[item] > behind ? position[item] - behind : 0;
      end = position[item] + ahead < end ? position[item] + ahead + 1 : end;
    }
    const float* energy = energies[item] + begin;
    float* weights = alignment[item];
    const float top = lanes.max(end - begin, [&](Index i) { return energy[i]; });
    const float total = lanes.sum(end - begin, [&](Index i) { return fast::exp(energy[i] - top); });
    lanes.each(tokens.frames, [&](Index token) { weights[token] = 0; });
    lanes.each(end - begin, [&](Index i) { weights[begin + i] = fast::exp(energy[i] - top) / total; });
    lanes.each(tokens.frames, [&](Index token) {
      const Index at = 2 * (margin + token);
      const float summed = seen[item][at + 1] + weights[token];
      seen_after[item][at] = weights[token];
      seen_after[item][at + 1] = summed;
    });
    if (ahead == 0) return;
    const float best = lanes.max(end - begin, [&](Index i) { return energy[i] == top ? static_cast<float>(i) : 0; });
    lanes.once([&] { position[item] = begin + (best > 0 ? static_cast<Index>(best) : 0); });
  }
};

// A row is a block of one item's channels.
struct TokenSums {
  const Index* lengths;
  Index channels, block;

  SONANT_SHARED Index blocks() const { return divide_up(channels, block); }

  // put(item, channel, the sum over the item's tokens of term(item, token, channel))
  template <class Term, class Put>
  SONANT_SHARED void run(Index task, Lanes lanes, Term term, Put put) const {
    const Index item = task / blocks(), first = task % blocks() * block;
    lanes.column_sums(
        lengths[item], channels - first < block ? channels - first : block,
        [&](Index token, Index i) { return term(item, token, first + i); },
        [&](Index i, float total) { put(item, first + i, total); });
  }
};

template <class T>
struct Context {
  TokenSums sums;
  Rows<float> alignment, memory, context;
  Rows<T> feedback;

  SONANT_SHARED void operator()(Index task, Lanes lanes) const {
    sums.run(
        task, lanes,
        [&](Index item, Index token, Index i) {
          return alignment[item][token] * memory[item][token * sums.channels + i];
        },
        [&](Index item, Index i, float total) { feedback[item][i] = context[item][i] = total; });
  }
};

// Each weight's gradient: through the context, from outside, and through the next step's location filter, where it
// counts both as the last weight and in every later sum.
template <class T>
struct WeightGradients {
  Rows<float> dcontext_output, dcontext_feedback, memory, dalignment, dneighbourhoods;
  Positions tokens;
  Index channels, taps;
  float *dsummed, *dweights;
  Rows<T> dcontext;

  SONANT_SHARED void operator()(Index row, Lanes lanes) const {
    const Index item = row / tokens.frames, token = row % tokens.frames, margin = taps / 2;
    const auto context_slope = [&](Index i) { return dcontext_output[item][i] + dcontext_feedback[item][i]; };
    // An item's tokens share this copy out, since a GPU would wait for one that did it all.
    const Index length = tokens.lengths[item], copiers = length > 0 ? length : 1;
    for (Index start = token * Lanes::warp; token < copiers && start < channels; start += copiers * Lanes::warp) {
      lanes.each(channels - start < Lanes::warp ? channels - start : Lanes::warp,
                 [&](Index i) { dcontext[item][start + i] = context_slope(start + i); });
    }
    if (token >= length) return;
    const float in_later_sums = dsummed[row], from_outside = dalignment.data == nullptr ? 0 : dalignment[item][token];
    // The neighbourhood of token `token + margin - tap` holds this token at `tap`.
    const Index first_tap = token + margin < tokens.frames ? 0 : token + margin - tokens.frames + 1;
    const Index count = (token + margin < taps ? token + margin + 1 : taps) - first_tap;
    const float* first = dneighbourhoods[row + margin - first_tap] + 2 * first_tap;
    const Index stride = 2 - dneighbourhoods.stride;
    const float as_last = lanes.sum(count, [&](Index i) { return first[i * stride]; });
    const float as_summed = in_later_sums + lanes.sum(count, [&](Index i) { return first[i * stride + 1]; });
    const float in_context = lanes.sum(channels, [&](Index i) { return context_slope(i) * memory[row][i]; });
    lanes.once([&] {
      dsummed[row] = as_summed;
      dweights[row] = in_context + as_last + as_summed + from_outside;
    });
  }
};

// Back through the softmax and the tanh. `dscores` sums over steps.
template <class T>
struct ActivationGradients {
  Activation activation;
  Rows<float> alignment, dweights, dkeys, dscores;
  const float* score;
  Positions tokens;
  Index size;
  Rows<T> dsums;

  SONANT_SHARED void operator()(Index row, Lanes lanes) const {
    const Index item = row / tokens.frames, token = row % tokens.frames;
    if (token >= tokens.lengths[item]) return lanes.each(size, [&](Index i) { dsums[row][i] = 0.0F; });
    const float expected =
        lanes.sum(tokens.lengths[item], [&](Index other) { return alignment[item][other] * dweights[item][other]; });
    const float denergy = alignment[item][token] * (dweights[item][token] - expected);
    struct Slopes {
      float sum, key, score;
    };
    lanes.map(
        size,
        [&](Index i) {
          const float value = activation(item, row, i), dsum = denergy * score[i] * (1 - value * value);
          return Slopes{dsum, dkeys[row][i] + dsum, dscores[row][i] + denergy * value};
        },
        [&](Index i, const Slopes& slopes) {
          dsums[row][i] = slopes.sum;
          dkeys[row][i] = slopes.key;
          dscores[row][i] = slopes.score;
        });
  }
};

template <class T>
struct QueryGradient {
  TokenSums sums;
  Rows<T> dsums, dquery;
  Index tokens;

  SONANT_SHARED void operator()(Index task, Lanes lanes) const {
    sums.run(
        task, lanes,
        [&](Index item, Index token, Index i) { return static_cast<float>(dsums[item * tokens + token][i]); },
        [&](Index item, Index i, float total) { dquery[item][i] = total; });
  }
};

// All of one step's attention, for one item: the CPU's fused kernel, and the list of kernels that a GPU launches.
template <class T>
struct AttentionStep {
  Neighbourhoods<T> neighbourhoods;
  Energies energies;
  Align align;
  Context<T> context;
  Panels<T> location;

  SONANT_SHARED void operator()(Index item, Team team) const {
    const Index first = item * energies.tokens.frames, count = energies.tokens.lengths[item],
                blocks = context.sums.blocks();
    neighbourhoods.filter(first, count, location, energies.activation.locations, team);
    team.rows(count, [&](Index token, Lanes lanes) { energies(first + token, lanes); });
    team.rows(1, [&](Index /*row*/, Lanes lanes) { align(item, lanes); });
    team.rows(blocks, [&](Index block, Lanes lanes) { context(item * blocks + block, lanes); });
  }
};

template <class T>
struct AttentionStepBackward {
  WeightGradients<T> weights;
  Neighbourhoods<T> neighbourhoods;
  ActivationGradients<T> activations;
  QueryGradient<T> query;
  Panels<T> location, location_backward;

  SONANT_SHARED void operator()(Index item, Team team) const {
    const Index first = item * weights.tokens.frames, count = weights.tokens.lengths[item],
                blocks = query.sums.blocks();
    team.rows(count > 0 ? count : 1, [&](Index token, Lanes lanes) { weights(first + token, lanes); });
    neighbourhoods.filter(first, count, location, activations.activation.locations, team);
    team.rows(count, [&](Index token, Lanes lanes) { activations(first + token, lanes); });
    team.multiply(activations.dsums[first], activations.dsums.stride, count, location_backward,
                  weights.dneighbourhoods[first], weights.dneighbourhoods.stride);
    team.rows(blocks, [&](Index block, Lanes lanes) { query(item * blocks + block, lanes); });
  }
};

}  // namespace sonant::tacotron2
