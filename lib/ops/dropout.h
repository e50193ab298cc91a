#pragma once

#include <string_view>

#include "core/random.h"
#include "core/tensor.h"

namespace sonant {

// What each channel of one frame is multiplied by: zero, or the inverse of the share that is kept.
struct FrameMask {
  std::uint32_t key, threshold;
  float scale;

  SONANT_SHARED float operator()(Index channel) const {
    // A 32-bit hash, since those vectorise.
    std::uint32_t bits = key + static_cast<std::uint32_t>(channel) * 0x9e3779b9U;
    bits = (bits ^ (bits >> 16)) * 0x85ebca6bU;
    bits = (bits ^ (bits >> 13)) * 0xc2b2ae35U;
    return static_cast<std::int32_t>(bits >> 8) >= static_cast<std::int32_t>(threshold) ? scale : 0;
  }
};

// One place in a model that drops values. The default drops none.
struct Dropout {
  const Index* draws = nullptr;  // on the device
  Index site = 0;
  float rate = 0;
  const Index* first_frame = nullptr;  // on the device, for a piece of a longer sequence

  SONANT_SHARED FrameMask mask(Index item, Index frame) const {
    if (rate == 0) return {0, 0, 1};
    if (first_frame != nullptr) frame += *first_frame;
    Random random = Random(draws[0]).fork(site).fork(draws[1] + draws[2] * item).fork(frame);
    return {static_cast<std::uint32_t>(random.bits()), static_cast<std::uint32_t>(rate * 0x1p24F), 1 / (1 - rate)};
  }
};

// The randomness of a step, as device data, so that a replayed step draws anew. A mask depends on the step, the site's
// name, the item's place in the whole batch, the frame and the channel, and never on padding.
struct Draws {
  Tensor values;

  static Draws for_step(Random random, Index first_place, Device device);

  // Every item gets the same masks, so that it is the same alone and in any batch.
  static Draws shared(Random random, Device device);

  // It must not outlive these draws, or `first_frame` [1].
  Dropout dropout(std::string_view site, double rate, const Tensor& first_frame = {}) const;
};

// x [batch, frames, channels]
Tensor drop(const Tensor& x, const Dropout& dropout);

}  // namespace sonant
