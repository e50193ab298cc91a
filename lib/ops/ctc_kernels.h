#pragma once

#include "core/tape.h"
#include "ops/log_sums.h"

// An item of n labels has 2 n + 1 states: its labels, with a blank on either side of each.
namespace sonant {

struct CtcLattice {
  const float* logits;
  const Index *frame_counts, *label_counts;
  const Id* labels;
  Index batch, frames, most_labels, symbols;
  Id blank;
  float* norms;   // [batch, frames]
  double* paths;  // [2, batch, frames, states]: the paths up to a state and those from it on, both with its emission

  SONANT_SHARED Index states_of(Index item) const { return 2 * label_counts[item] + 1; }
  SONANT_SHARED Id symbol_at(Index item, Index state) const {
    return state % 2 == 0 ? blank : labels[item * most_labels + state / 2];
  }
  SONANT_SHARED float emission(Index item, Index frame, Index state) const {
    const Index row = item * frames + frame;
    return logits[row * symbols + symbol_at(item, state)] - norms[row];
  }
  SONANT_SHARED double* paths_at(bool is_reversed, Index item, Index frame) const {
    return paths + (((is_reversed ? batch : 0) + item) * frames + frame) * (2 * most_labels + 1);
  }

  // Zero or `log_of_zero` for an item without frames.
  SONANT_SHARED double log_likelihood(Index item) const {
    if (frame_counts[item] == 0) return label_counts[item] == 0 ? 0 : log_of_zero;
    const double* first = paths_at(true, item, 0);
    return label_counts[item] == 0 ? first[0] : log_add(first[0], first[1]);
  }
  SONANT_SHARED static bool is_impossible(double log_likelihood) { return log_likelihood < log_of_zero / 2; }
};

// A row is a frame.
struct CtcNorms {
  CtcLattice lattice;

  SONANT_SHARED void operator()(Index row, Lanes lanes) const {
    const float* logits = lattice.logits + row * lattice.symbols;
    const float norm = log_sum_exp(lanes, lattice.symbols, [&](Index i) { return logits[i]; });
    lanes.once([&] { lattice.norms[row] = norm; });
  }
};

// A row is an item in one direction. The reversed one is the same recursion from the other corner.
struct CtcPaths {
  CtcLattice lattice;

  SONANT_SHARED void operator()(Index row, Lanes lanes) const {
    const bool is_reversed = row % 2 == 1;
    const Index item = row / 2, frames = lattice.frame_counts[item], states = lattice.states_of(item);
    const Index onward = is_reversed ? -1 : 1;
    const auto state_at = [&](Index place) { return is_reversed ? states - 1 - place : place; };
    for (Index step = 0; step < frames; ++step) {
      const Index frame = is_reversed ? frames - 1 - step : step;
      const double* before = lattice.paths_at(is_reversed, item, step == 0 ? frame : frame - onward);
      const auto arriving = [&](Index place) {
        if (step == 0) return place < 2 ? 0 : log_of_zero;
        const Index state = state_at(place);
        const double adjacent = place == 0 ? before[state] : log_add(before[state], before[state - onward]);
        const bool may_skip =
            place >= 2 && lattice.symbol_at(item, state) != lattice.symbol_at(item, state - 2 * onward);
        return may_skip ? log_add(adjacent, before[state - 2 * onward]) : adjacent;
      };
      double* paths = lattice.paths_at(is_reversed, item, frame);
      lanes.map(
          states, [&](Index place) { return arriving(place) + lattice.emission(item, frame, state_at(place)); },
          [&](Index place, double sum) { paths[state_at(place)] = sum; });
    }
  }
};

struct CtcLosses {
  CtcLattice lattice;
  float* losses;

  SONANT_SHARED void operator()(Index item) const {
    const double total = lattice.log_likelihood(item);
    losses[item] = CtcLattice::is_impossible(total) ? 0 : static_cast<float>(-total);
  }
};

// A row is a frame. Its gradient is the softmax, less each symbol's share of the paths.
struct CtcBackward {
  CtcLattice lattice;
  const float* dloss;
  Sink dlogits;

  SONANT_SHARED void operator()(Index row, Lanes lanes) const {
    const Index item = row / lattice.frames, frame = row % lattice.frames;
    const Sink slopes = dlogits + row * lattice.symbols;
    const double total = lattice.log_likelihood(item);
    if (frame >= lattice.frame_counts[item] || CtcLattice::is_impossible(total))
      return put_row(lanes, lattice.symbols, slopes, [](Index) { return 0.0F; });
    const float *logits = lattice.logits + row * lattice.symbols, norm = lattice.norms[row], scale = *dloss;
    put_row(lanes, lattice.symbols, slopes, [&](Index i) { return scale * fast::exp(logits[i] - norm); });
    const double *into = lattice.paths_at(false, item, frame), *from = lattice.paths_at(true, item, frame);
    lanes.once([&] {  // in turn, since states share symbols
      for (Index state = 0; state < lattice.states_of(item); ++state) {
        const double through = into[state] + from[state] - lattice.emission(item, frame, state);
        slopes.data[lattice.symbol_at(item, state)] -= scale * fast::exp(static_cast<float>(through - total));
      }
    });
  }
};

}  // namespace sonant
