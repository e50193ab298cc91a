#pragma once

#include "io/schema.h"

namespace sonant::tacotron2 {

// The defaults are the paper's, as NVIDIA built it.
struct NetworkSettings {
  Index encoder = 512, encoder_layers = 3, encoder_taps = 5;
  Index prenet = 256;
  Index attention_lstm = 1024, decoder_lstm = 1024;
  Index attention = 128, location_filters = 32, location_taps = 31;
  Index postnet = 512, postnet_layers = 5, postnet_taps = 5;
  Index reduction = 1;
  double convolution_dropout = 0.5, prenet_dropout = 0.5, lstm_dropout = 0.1;

  void declare(Schema& schema);
};

enum class MelLoss { l1, l2 };

struct LossSettings {
  MelLoss mel = MelLoss::l1;
  double stop_weight = 5;
  double guided_weight = 0.1, guided_width = 0.2;

  void declare(Schema& schema);
};

}  // namespace sonant::tacotron2
