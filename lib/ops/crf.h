#pragma once

#include <vector>

#include "ops/sequence.h"

// A linear-chain conditional random field over emissions [batch, frames, tags]. Padded cells may hold anything.
//
// `limits` narrows the paths. It is either tags [batch, frames] from make_tags, or a mask [batch, frames, tags] that is
// zero where a tag is not allowed.
namespace sonant {

constexpr Id any_tag = -1;

// Both are [tags + 1, tags + 1], from row to column. The last row holds the start scores, and the last column the end
// scores.
struct Crf {
  Tensor transitions;
  Tensor forbidden;  // not zero for a move that no path takes; may be absent
};

// From [batch * frames] tags, as 32-bit or 64-bit integers. Checks the lengths and the real tags, since no kernel can.
template <class Integer>
Sequence make_tags(const std::vector<Integer>& tags, const std::vector<Integer>& lengths, Index tag_count,
                   Device device);

// The sum [1] over the items of minus the log-likelihood of the paths within `limits`; infinite if there is none.
Tensor crf_loss(const Sequence& emissions, const Crf& crf, const Tensor& limits);

// The rest pass no gradient.

// [batch]: the logarithm of the sum over paths of the exponential of their score; zero for an empty item.
Tensor crf_log_norm(const Sequence& emissions, const Crf& crf, const Tensor& limits = {});

// [batch, frames, tags]: the probability of each tag.
Tensor crf_marginals(const Sequence& emissions, const Crf& crf, const Tensor& limits = {});

struct BestPaths {
  Tensor tags;    // [batch, frames] ids; zero in the padding
  Tensor scores;  // [batch]; minus infinity if there is no path
};

// By Viterbi's algorithm. Ties go to the lower tag.
BestPaths crf_decode(const Sequence& emissions, const Crf& crf, const Tensor& limits = {});

}  // namespace sonant
