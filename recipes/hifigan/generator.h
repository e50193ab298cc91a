#pragma once

#include <optional>
#include <vector>

#include "data/column_statistics.h"
#include "hifigan/inverse_stft.h"
#include "hifigan/normed_convolution.h"
#include "hifigan/settings.h"

namespace sonant::hifigan {

// Frames at the ends of a mel that are there only to be looked at.
struct Margins {
  Index before = 0, after = 0;
};

// Kong, Kim and Bae, 2020: transposed convolutions, each followed by the mean of three residual blocks.
class Generator {
 public:
  Generator(const Scope& scope, const GeneratorSettings& settings, Index bands);

  // Mels [batch, frames, bands] give waveforms [batch, frames * hop]. Margins, which need a batch of one, give no
  // samples, and are dropped as soon as they cease to matter.
  Tensor operator()(const Tensor& mels, Margins margins = {}) const;

  // It standardises each band first, which makes it learn sooner. Until this is called, it leaves them as they are.
  void set_statistics(const ColumnStatistics& bands) const;

  // How many frames to either side a frame's samples depend on.
  Index reach() const { return reach_; }

 private:
  struct Unit {
    NormedConvolution dilated;
    std::optional<NormedConvolution> plain;
  };
  using Block = std::vector<Unit>;
  struct Stage {
    Index stride;
    NormedConvolution upsample;
    std::vector<Block> blocks;
    Index reach = 0;  // of the blocks and all that follows, in this stage's frames
  };

  static std::vector<Stage> make_stages(const Scope& scope, const GeneratorSettings& settings);
  static Sequence refine(const Block& block, Sequence x);

  const Tensor &mel_scale_, &mel_shift_;
  NormedConvolution first_;
  std::vector<Stage> stages_;
  std::optional<InverseStft> ending_;
  NormedConvolution last_;
  Index reach_;
};

}  // namespace sonant::hifigan
