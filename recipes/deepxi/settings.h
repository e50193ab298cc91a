#pragma once

#include "io/schema.h"

namespace sonant::deepxi {

enum class Target { xi, mask };
enum class InputKind { normalized, magnitude };
enum class NetworkKind { resnet, mhanet, reslstm };

struct AugmentSettings {
  double min_level = 0, max_level = 0;  // dB
  Index max_noises = 1;
  fs::path impulse_responses;
  double reverb_share = 0.5;
  double band_limit_probability = 0.2;

  void declare(Schema& schema);
};

// Both keep nearly clean mixtures from driving the mask to 1 everywhere, where it would stop learning.
struct MaskLossSettings {
  double error_floor = 0.05, cross_entropy_weight = 0.3;
};

struct Settings {
  // Each is Deep Xi's folder under data.root unless it is set.
  fs::path speech, noise, noisy, valid_speech, valid_noise, test_speech, test_noisy;
  double crop_seconds = 4, min_seconds = 0.1;
  double min_snr = -10, max_snr = 20;
  bool remix = false, crop_held_out = false;
  Index valid_speakers = 0;
  AugmentSettings augment;

  Index sample_rate = 16'000, window = 512, hop = 256;

  InputKind input = InputKind::normalized;
  Target target = Target::xi;
  NetworkKind network = NetworkKind::resnet;
  Index blocks = 40, width = 256, bottleneck = 64, taps = 3, max_dilation = 16;
  Index heads = 8, feed_forward = 1024, positions = 2048;
  bool causal = true;

  MaskLossSettings loss;

  void declare(Schema& schema);

  Index bins() const;
  Index crop_samples() const;
  Index frames_for(Index samples) const;
};

}  // namespace sonant::deepxi
