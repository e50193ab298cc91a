#pragma once

#include <cmath>

#include "core/lanes.h"
#include "core/tape.h"
#include "ops/sequence.h"

namespace sonant {

constexpr float batch_norm_epsilon = 1e-5F, batch_norm_momentum = 0.1F;

struct CountFrames {
  const Index* lengths;
  Index batch;
  float* count;

  SONANT_SHARED void operator()(Index /*row*/, Lanes lanes) const {
    const float total = lanes.sum(batch, [&](Index item) { return static_cast<float>(lengths[item]); });
    lanes.once([&] { *count = total < 1 ? 1 : total; });
  }
};

// Each frame's weight in a mean over real frames. Finding it takes divisions, too dear to repeat for every cell.
struct FrameShares {
  Positions positions;
  const float* count;
  float* shares;
  SONANT_SHARED void operator()(Index row) const { shares[row] = positions.is_real(row) ? 1 / *count : 0; }
};

struct MeanShare {
  const float *x, *shares;
  Index channels;
  SONANT_SHARED float operator()(Index row, Index column) const { return x[row * channels + column] * shares[row]; }
};

struct VarianceShare {
  MeanShare cells;
  const float* mean;

  SONANT_SHARED float operator()(Index row, Index column) const {
    const float offset = cells.x[row * cells.channels + column] - mean[column];
    return offset * cells.shares[row] * offset;
  }
};

struct TrackStatistics {
  const float *mean, *variance, *count;
  float *running_mean, *running_variance;

  SONANT_SHARED void operator()(Index i) const {
    const float unbiased = variance[i] * *count / (*count > 1 ? *count - 1 : 1);
    running_mean[i] += batch_norm_momentum * (mean[i] - running_mean[i]);
    running_variance[i] += batch_norm_momentum * (unbiased - running_variance[i]);
  }
};

struct InverseDeviation {
  const float* variance;
  float* result;
  SONANT_SHARED void operator()(Index i) const { result[i] = 1 / std::sqrt(variance[i] + batch_norm_epsilon); }
};

struct Standardized {
  const float *x, *mean, *inverse_deviation;
  Index channels;
  SONANT_SHARED float operator()(Index row, Index i) const {
    return (x[row * channels + i] - mean[i]) * inverse_deviation[i];
  }
};

struct NormalizeFrames {
  Standardized standardized;
  const float *scale, *shift;
  float* y;

  SONANT_SHARED void operator()(Index row, Lanes lanes) const {
    const Index channels = standardized.channels;
    lanes.map(
        channels, [&](Index i) { return standardized(row, i) * scale[i] + shift[i]; },
        [&](Index i, float value) { y[row * channels + i] = value; });
  }
};

struct ScaleSlope {
  Standardized standardized;
  const float* dy;
  SONANT_SHARED float operator()(Index row, Index i) const {
    return dy[row * standardized.channels + i] * standardized(row, i);
  }
};

struct NormalizeFramesBackward {
  Standardized standardized;
  const float *dy, *scale, *dscale, *dshift, *shares;
  Sink dx;

  SONANT_SHARED void operator()(Index row, Lanes lanes) const {
    const Index first = row * standardized.channels;
    const float share = shares[row];
    put_row(lanes, standardized.channels, dx + first, [&](Index i) {
      const float through_statistics = share * dshift[i] + share * standardized(row, i) * dscale[i];
      return (dy[first + i] - through_statistics) * scale[i] * standardized.inverse_deviation[i];
    });
  }
};

}  // namespace sonant
