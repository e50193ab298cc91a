#include "ops/crf.h"

#include <fmt/core.h>

#include "ops/crf_kernels.h"
#include "ops/reduce.h"

namespace sonant {
namespace {

enum class Paths { limited, free_and_limited };

// The memory of a lattice, and the passes over it.
class Lattice {
 public:
  Lattice(const Sequence& emissions, const Crf& crf, const Tensor& limits, Paths paths)
      : emissions_(emissions), limits_(limits), rows_(emissions.batch() * (paths == Paths::limited ? 1 : 2)) {
    const Index batch = emissions.batch(), frames = emissions.frames(), states = emissions.values.columns() + 1;
    const bool has_tags = limits && limits.type() == ElementType::id;
    expect_shapes(emissions.values.rank() == 3 && states > 1 && emissions.lengths.count() == batch &&
                      crf.transitions.shape() == Shape{states, states} &&
                      (!crf.forbidden || crf.forbidden.shape() == crf.transitions.shape()) &&
                      (!limits || limits.shape() == (has_tags ? Shape{batch, frames} : emissions.values.shape())),
                  "crf",
                  "it takes emissions [batch, frames, tags], lengths [batch], transitions [tags + 1, tags + 1], and "
                  "tags [batch, frames] or a mask like the emissions",
                  {emissions.values, emissions.lengths, crf.transitions, limits});
    const Index width = round_up(states, 16);
    const auto allocate = [&](Shape shape) {
      return memory_.emplace_back(Tensor::empty(std::move(shape), device())).data();
    };
    const CrfMoves moves{crf.transitions.data(),    crf.forbidden.data(),     states, width,
                         allocate({states, width}), allocate({states, width})};
    launch(device(), states, width, moves);
    const Shape cells{rows_, frames + 2, width};
    view_ = {emissions.values.data(),
             emissions.lengths.data<Index>(),
             has_tags ? limits.data<Id>() : nullptr,
             has_tags ? nullptr : limits.data(),
             moves.onward,
             moves.back,
             batch,
             frames,
             states,
             width,
             rows_ - batch,
             allocate(cells),
             allocate(cells),
             allocate(cells),
             allocate({rows_, frames + 2})};
  }

  const CrfLattice& view() const { return view_; }
  Device device() const { return emissions_.device(); }

  template <bool sums_paths>
  Tensor forward() const {
    Tensor scores = Tensor::empty({rows_}, device());
    launch(device(), rows_, row_cost(), CrfForward<sums_paths>{view_, scores.data()});
    return scores;
  }

  // Puts the marginals, or with `dloss` the gradient of the emissions.
  void backward(const float* dloss, Sink result) const {
    launch(device(), rows_, row_cost(), CrfShares{view_});
    if (result.data != nullptr)
      launch(device(), view_.batch * view_.frames, view_.states, CrfTokenShares{view_, dloss, result});
  }

 private:
  Index row_cost() const { return view_.frames * view_.states * view_.width; }

  Sequence emissions_;
  Tensor limits_;
  Index rows_;
  std::vector<Tensor> memory_;
  CrfLattice view_{};
};

}  // namespace

template <class Integer>
Sequence make_tags(const std::vector<Integer>& tags, const std::vector<Integer>& lengths, Index tag_count,
                   Device device) {
  const Index batch = std::ssize(lengths), frames = std::ssize(tags) / std::max<Index>(batch, 1);
  if (batch * frames != std::ssize(tags))
    throw Error(fmt::format("{} tags do not fill {} equal rows", tags.size(), batch));
  const Tensor checked_lengths = make_lengths({lengths.begin(), lengths.end()}, frames, device);
  std::vector<Id> ids(tags.size(), any_tag);
  for (Index row = 0; row < batch; ++row) {
    for (Index token = 0; token < lengths[row]; ++token) {
      const Integer tag = tags[row * frames + token];
      if (tag < any_tag || tag >= tag_count)
        throw Error(fmt::format("row {} has tag {} at token {}, but there are {} tags", row, tag, token, tag_count));
      ids[row * frames + token] = static_cast<Id>(tag);
    }
  }
  return {Tensor::from(ids, {batch, frames}, device), checked_lengths};
}

template Sequence make_tags(const std::vector<Id>&, const std::vector<Id>&, Index, Device);
template Sequence make_tags(const std::vector<Index>&, const std::vector<Index>&, Index, Device);

Tensor crf_loss(const Sequence& emissions, const Crf& crf, const Tensor& limits) {
  const Lattice lattice(emissions, crf, limits, Paths::free_and_limited);
  lattice.forward<true>();
  const Tensor losses = Tensor::empty({emissions.batch()}, emissions.device());
  launch(emissions.device(), emissions.batch(), emissions.frames(), CrfLosses{lattice.view(), losses.data()});
  Tensor total = sum_all(losses);
  if (tracked(emissions.values, crf.transitions)) {
    record(total, [lattice, demissions = Gradient(emissions.values),
                   dtransitions = Gradient(crf.transitions)](const Tensor& dtotal) {
      lattice.backward(dtotal.data(), demissions.sink());
      const CrfLattice& view = lattice.view();
      const Tensor slopes = Tensor::empty({view.batch, view.states * view.states}, lattice.device());
      launch(lattice.device(), view.batch * view.states, view.frames * view.width,
             CrfMoveSlopes{view, dtotal.data(), slopes.data()});
      sum_columns(slopes, dtransitions.sink());
    });
  }
  return total;
}

Tensor crf_log_norm(const Sequence& emissions, const Crf& crf, const Tensor& limits) {
  return Lattice(emissions, crf, limits, Paths::limited).forward<true>();
}

Tensor crf_marginals(const Sequence& emissions, const Crf& crf, const Tensor& limits) {
  const Lattice lattice(emissions, crf, limits, Paths::limited);
  lattice.forward<true>();
  Tensor marginals = empty_like(emissions.values);
  lattice.backward(nullptr, {marginals.data()});
  return marginals;
}

BestPaths crf_decode(const Sequence& emissions, const Crf& crf, const Tensor& limits) {
  const Lattice lattice(emissions, crf, limits, Paths::limited);
  BestPaths paths{Tensor::empty({emissions.batch(), emissions.frames()}, emissions.device(), ElementType::id),
                  lattice.forward<false>()};
  launch(emissions.device(), emissions.batch(), emissions.frames() * emissions.values.columns(),
         CrfBacktrace{lattice.view(), paths.tags.data<Id>()});
  return paths;
}

}  // namespace sonant
