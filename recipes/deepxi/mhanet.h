#pragma once

#include <vector>

#include "deepxi/network.h"
#include "nn/layers.h"
#include "ops/self_attention.h"

namespace sonant::deepxi {

struct AttentionBlock {
  AttentionBlock(const Scope& scope, const Settings& settings);
  Tensor operator()(const Tensor& x, AttentionCache* cache) const;

  Index heads;
  Linear queries_keys_values, mix;
  LayerNorm first_norm;
  Linear widen, narrow;
  LayerNorm second_norm;
};

// MHANet-1.1c (Nicolson and Paliwal, 2020).
//
// It has learned only the positions of a training crop. So a longer recording goes through in segments of that length,
// each of which starts with the later half of the one before.
class MhaNet final : public Network {
 public:
  MhaNet(const Scope& scope, const Settings& settings);
  Sequence operator()(const Sequence& magnitudes, NetworkState* state) const override;

 private:
  struct Segment {
    Tensor magnitudes;  // [frames, bins], as far as the caches have come
    std::vector<AttentionCache> caches;
  };

  Tensor run(const Tensor& magnitudes, std::vector<AttentionCache>* caches) const;
  void stream(const Tensor& magnitudes, const Tensor& logits, Segment& segment) const;

  Index segment_frames_;
  Linear stem_;
  LayerNorm stem_norm_;
  const Tensor& positions_;
  std::vector<AttentionBlock> blocks_;
  Linear output_;
};

}  // namespace sonant::deepxi
