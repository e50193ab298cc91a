#pragma once

#include <vector>

#include "audio/mel_definition.h"
#include "data/transcribed_corpus.h"

namespace sonant::hifigan {

enum class Size { v1, v2, v3 };

struct BlockShape {
  Index taps;
  std::vector<Index> dilations;
};

// Reading the settings replaces what is left to the size with its numbers.
struct GeneratorSettings {
  Size size = Size::v1;
  Index channels = 0;
  std::vector<Index> strides, upsampling_taps;
  Index stft_hop = 1;

  std::vector<BlockShape> blocks() const;
  // Whether a plain convolution follows each dilated one.
  bool has_pairs() const { return size != Size::v3; }
};

struct DiscriminatorSettings {
  std::vector<Index> periods{2, 3, 5, 7, 11};
  Index scales = 3;
  Index channels = 1024;

  bool has_any() const { return !periods.empty() || scales > 0; }
};

struct LossSettings {
  double mel_weight = 45, feature_weight = 2, spectral_weight = 300;
  Index spectral_steps = 0;
};

struct Settings {
  CorpusSettings corpus{.format = CorpusFormat::automatic};
  double min_seconds = 0.1;
  Index segment_frames = 32;
  MelDefinition mel;
  GeneratorSettings generator;
  DiscriminatorSettings discriminator;
  LossSettings loss;

  void declare(Schema& schema);
  Index segment_samples() const { return segment_frames * mel.hop; }
};

}  // namespace sonant::hifigan
