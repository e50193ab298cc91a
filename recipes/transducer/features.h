#pragma once

#include "audio/mel_extractor.h"
#include "transducer/settings.h"

namespace sonant::transducer {

// Log-mels that do not depend on how loud a recording is, nor much on how much of it is silence. Many threads may share
// one.
class FeatureExtractor {
 public:
  explicit FeatureExtractor(const Settings& settings)
      : mel_(settings.mel), centring_(settings.centring), extractor_(settings.mel) {}

  // Everything that decides the result.
  std::string text() const;

  // [frames, bands], in natural logarithms.
  std::vector<float> operator()(std::span<const float> samples) const;

  // Whether those are of hum, hiss or a quiet room. Centring makes them as loud as speech, and a model hears words.
  bool are_steady(std::span<const float> features) const;

 private:
  MelDefinition mel_;
  Centring centring_;
  MelExtractor extractor_;
};

}  // namespace sonant::transducer
