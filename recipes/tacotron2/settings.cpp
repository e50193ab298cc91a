#include "tacotron2/settings.h"

#include <fmt/core.h>

#include <algorithm>

namespace sonant::tacotron2 {

void Settings::declare(Schema& schema) {
  corpus.declare(schema);
  text.declare(schema);
  mel.declare(schema);
  schema
      .add("audio.standardize", standardize,
           "Whether the model sees each band with zero mean and unit variance over the training frames.")
      .fixed();
  network.declare(schema);
  loss.declare(schema);
  schema
      .add("synthesis.window", window,
           "How many tokens ahead attention may move in one step, and half as many back; 0 for no limit.")
      .at_least(0)
      .at_most(1000);
  // No tensor depends on these, so a tiny model could otherwise ask for gigabytes to say one sentence.
  schema.add_rule({"audio.hop", "audio.fft_size", "audio.sample_rate"}, [this] {
    const Index least =
        std::max(divide_up(mel.sample_rate, 1000), divide_up(mel.sample_rate * mel.fft_size, 2'000'000));
    if (mel.hop >= least) return std::string();
    return fmt::format("audio.hop is {}, but must be at least {} at this rate and audio.fft_size; 12 ms is usual",
                       mel.hop, least);
  });
}

}  // namespace sonant::tacotron2
