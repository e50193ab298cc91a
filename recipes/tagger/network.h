#pragma once

#include <deque>
#include <optional>

#include "nn/layers.h"
#include "ops/crf.h"
#include "tagger/features.h"
#include "tagger/tag_set.h"

namespace sonant::tagger {

// The tensors of a batch, by name.
struct Tokens {
  explicit Tokens(const std::vector<Tensor>& tensors)
      : features{tensors[0], tensors[3]}, vectors(tensors[1]), tags(tensors[2]) {}

  Sequence features;  // [batch, tokens, slots]
  Tensor vectors;     // [batch, tokens]
  Tensor tags;        // [batch, tokens]
};

// Those tensors on the CPU, padded to `tokens`.
std::vector<Tensor> collate(std::span<const Item> items, Index tokens, Index slots, Index tag_count);

// Summed feature embeddings, two-way LSTMs and a CRF.
class Network {
 public:
  Network(const Scope& scope, const NetworkSettings& settings, const Features& features, const TagSet& tags);

  void on_device(const TagSet& tags);
  void set_vectors(const std::vector<float>& rows) const;

  // [batch, tokens, tags]. Without `draws`, nothing is dropped.
  Sequence emissions(const Tokens& tokens, const Draws* draws = nullptr) const;
  Crf crf() const { return {transitions_, forbidden_}; }
  Device device() const { return transitions_.device(); }

 private:
  struct Pretrained {
    const Tensor& vectors;
    Linear projection;
  };

  double dropout_;
  const Tensor& embedding_;
  std::optional<Pretrained> pretrained_;
  std::deque<TwoWayLstm> layers_;
  Linear output_;
  const Tensor& transitions_;
  Tensor forbidden_;
};

}  // namespace sonant::tagger
