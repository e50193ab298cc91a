#pragma once

#include "core/fast_math.h"
#include "core/lanes.h"
#include "core/tape.h"

// The states are the tags and one more, the boundary, which every path is in before its first token and after its
// last. So starting and ending are moves like any other, and token t is at place t + 1.
namespace sonant {

// Finite, so that differences of such scores are not NaN.
constexpr float impossible_score = -1e30F;

SONANT_SHARED float or_minus_infinity(float score) { return score < impossible_score / 2 ? -INFINITY : score; }

// A row is one state. Rows are padded to whole vectors.
struct CrfMoves {
  const float *transitions, *forbidden;
  Index states, width;
  float *onward, *back;  // [from, to] and [to, from]

  SONANT_SHARED float score(Index from, Index to) const {
    if (from >= states || to >= states) return impossible_score;
    if (from == states - 1 && to == states - 1) return 0;
    if (forbidden != nullptr && forbidden[from * states + to] != 0) return impossible_score;
    return fast::at_least(transitions[from * states + to], impossible_score);
  }

  SONANT_SHARED void operator()(Index state, Lanes lanes) const {
    lanes.each(width, [&](Index other) {
      onward[state * width + other] = score(state, other);
      back[state * width + other] = score(other, state);
    });
  }
};

// Row r is of item r % batch. The rows from `first_limited` on keep to the limits.
struct CrfLattice {
  const float* emissions;
  const Index* lengths;
  const Id* given_tags;
  const float *allowed, *onward, *back;
  Index batch, frames, states, width, first_limited;
  // Each is [rows, frames + 2, width].
  float* arrivals;  // the score of the paths into a state
  float* totals;    // with its emission, less the place's shift
  float* shares;    // the probability of a state
  float* shifts;    // [rows, frames + 2]: they keep the totals near zero, and add up to the row's score

  SONANT_SHARED Index boundary() const { return states - 1; }
  SONANT_SHARED Index last_place(Index row) const { return lengths[row % batch] + 1; }
  SONANT_SHARED Index at(Index row, Index place) const { return (row * (frames + 2) + place) * width; }
  SONANT_SHARED float& shift(Index row, Index place) const { return shifts[row * (frames + 2) + place]; }

  SONANT_SHARED void put_boundary(float* values, float inside, float outside, Lanes lanes) const {
    lanes.each(width, [&](Index state) { values[state] = state == boundary() ? inside : outside; });
  }

  SONANT_SHARED void put_emissions(Index row, Index place, float* scores, Lanes lanes) const {
    put_boundary(scores, place == last_place(row) ? 0 : impossible_score, impossible_score, lanes);
    if (place == last_place(row)) return;
    const Index token = row % batch * frames + place - 1, tags = boundary();
    lanes.each(tags, [&](Index tag) { scores[tag] = fast::at_least(emissions[token * tags + tag], impossible_score); });
    if (row < first_limited) return;
    if (allowed != nullptr)
      lanes.each(tags,
                 [&](Index tag) { scores[tag] = allowed[token * tags + tag] != 0 ? scores[tag] : impossible_score; });
    if (given_tags != nullptr && given_tags[token] >= 0)
      lanes.each(tags, [&](Index tag) { scores[tag] = tag == given_tags[token] ? scores[tag] : impossible_score; });
  }

  SONANT_SHARED float score(Index row, Lanes lanes) const {
    return or_minus_infinity(lanes.sum(last_place(row), [&](Index i) { return shift(row, i + 1); }));
  }
};

// Sums over the paths, or keeps the best.
template <bool sums_paths>
struct CrfForward {
  CrfLattice lattice;
  float* scores;  // [rows]

  SONANT_SHARED void operator()(Index row, Lanes lanes) const {
    const Index states = lattice.states, width = lattice.width;
    const float* moves = lattice.onward;
    lattice.put_boundary(lattice.totals + lattice.at(row, 0), 0, impossible_score, lanes);
    for (Index place = 1; place <= lattice.last_place(row); ++place) {
      float *arrivals = lattice.arrivals + lattice.at(row, place), *totals = lattice.totals + lattice.at(row, place);
      const float* before = totals - width;
      lanes.each(width, [&](Index to) {
        float best = -INFINITY;
        Index from = 0;
        do {  // g++ vectorises around a loop only if it is sure to be entered
          best = fast::at_least(before[from] + moves[from * width + to], best);
        } while (++from < states);
        arrivals[to] = best;
      });
      if constexpr (sums_paths) {
        lanes.column_sums(
            states, width,
            [&](Index from, Index to) { return fast::exp(before[from] + moves[from * width + to] - arrivals[to]); },
            [&](Index to, float sum) { arrivals[to] += fast::log(sum); });
      }
      lattice.put_emissions(row, place, totals, lanes);
      const float shift = lanes.max(states, [&](Index state) { return totals[state] + arrivals[state]; });
      lanes.each(width, [&](Index state) { totals[state] = totals[state] + arrivals[state] - shift; });
      lanes.once([&] { lattice.shift(row, place) = shift; });
    }
    const float score = lattice.score(row, lanes);
    lanes.once([&] { scores[row] = score; });
  }
};

// Hands each state's probability back to the states before it, by their part in its arrivals.
struct CrfShares {
  CrfLattice lattice;

  SONANT_SHARED void operator()(Index row, Lanes lanes) const {
    const Index width = lattice.width;
    lattice.put_boundary(lattice.shares + lattice.at(row, lattice.last_place(row)), 1, 0, lanes);
    for (Index place = lattice.last_place(row) - 1; place > 0; --place) {
      const Index here = lattice.at(row, place), next = here + width;
      lanes.column_sums(
          lattice.states, width,
          [&](Index to, Index from) {
            return lattice.shares[next + to] * fast::exp(lattice.totals[here + from] + lattice.back[to * width + from] -
                                                         lattice.arrivals[next + to]);
          },
          [&](Index from, float share) { lattice.shares[here + from] = share; });
    }
  }
};

struct CrfBacktrace {
  CrfLattice lattice;
  Id* tags;

  SONANT_SHARED void operator()(Index item, Lanes lanes) const {
    Id* path = tags + item * lattice.frames;
    lanes.each(lattice.frames, [&](Index token) { path[token] = 0; });
    lanes.once([&] {
      Index next = lattice.boundary();
      for (Index place = lattice.last_place(item) - 1; place > 0; --place) {
        const float *totals = lattice.totals + lattice.at(item, place), *moves = lattice.back + next * lattice.width;
        next = 0;
        for (Index tag = 1; tag < lattice.boundary(); ++tag)
          next = totals[tag] + moves[tag] > totals[next] + moves[next] ? tag : next;
        path[place - 1] = static_cast<Id>(next);
      }
    });
  }
};

// Of a lattice with a free and a limited row for each item. Subtracting place by place keeps a small loss exact.
struct CrfLosses {
  CrfLattice lattice;
  float* losses;

  SONANT_SHARED void operator()(Index item, Lanes lanes) const {
    const float loss = lanes.sum(lattice.last_place(item), [&](Index i) {
      return lattice.shift(item, i + 1) - lattice.shift(lattice.batch + item, i + 1);
    });
    const bool has_path = fast::is_finite(lattice.score(lattice.batch + item, lanes));
    lanes.once([&] { losses[item] = has_path ? fast::relu(loss) : INFINITY; });
  }
};

// A row is one token. With `dloss`, it puts the gradient of the emissions: the free shares less the limited ones.
struct CrfTokenShares {
  CrfLattice lattice;
  const float* dloss;
  Sink result;

  SONANT_SHARED void operator()(Index token, Lanes lanes) const {
    const Index item = token / lattice.frames, place = token % lattice.frames + 1, tags = lattice.boundary();
    const Sink row = result + token * tags;
    if (place >= lattice.last_place(item)) return lanes.each(tags, [&](Index tag) { row.put(tag, 0); });
    const float* shares = lattice.shares + lattice.at(item, place);
    if (dloss == nullptr) return lanes.each(tags, [&](Index tag) { row.put(tag, shares[tag]); });
    const float* limited = lattice.shares + lattice.at(lattice.batch + item, place);
    lanes.each(tags, [&](Index tag) { row.put(tag, *dloss * (shares[tag] - limited[tag])); });
  }
};

// A task is one state of one item: how much more often the free paths make each move from it than the limited ones.
struct CrfMoveSlopes {
  CrfLattice lattice;
  const float* dloss;
  float* slopes;  // [batch, states, states]

  SONANT_SHARED void operator()(Index task, Lanes lanes) const {
    const Index item = task / lattice.states, from = task % lattice.states, width = lattice.width;
    const float* moves = lattice.onward + from * width;
    const auto share = [&](Index here, Index to) {
      return lattice.shares[here + width + to] *
             fast::exp(lattice.totals[here + from] + moves[to] - lattice.arrivals[here + width + to]);
    };
    const Index free = lattice.at(item, 0), limited = lattice.at(lattice.batch + item, 0);
    lanes.column_sums(
        lattice.last_place(item), width,
        [&](Index place, Index to) { return share(free + place * width, to) - share(limited + place * width, to); },
        [&](Index to, float sum) {
          if (to < lattice.states) slopes[task * lattice.states + to] = *dloss * sum;
        });
  }
};

}  // namespace sonant
