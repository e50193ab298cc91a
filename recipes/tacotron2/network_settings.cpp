#include "tacotron2/network_settings.h"

#include <fmt/core.h>

namespace sonant::tacotron2 {

void NetworkSettings::declare(Schema& schema) {
  const auto size = [&](const std::string& name, Index& field, Index most, const std::string& documentation) {
    schema.add("model." + name, field, documentation).at_least(1).at_most(static_cast<double>(most)).fixed();
  };
  const auto share = [&](const std::string& name, double& field, const std::string& documentation) {
    schema.add("model." + name, field, documentation).at_least(0).at_most(0.95);
  };
  size("encoder", encoder, 8192, "Channels of the symbol embedding, the encoder's convolutions and its two-way LSTM.");
  size("encoder_layers", encoder_layers, 32, "The encoder's convolutions.");
  size("encoder_taps", encoder_taps, 63, "Their width.");
  size("prenet", prenet, 8192, "Channels of both prenet layers.");
  size("attention_lstm", attention_lstm, 8192, "Units of the LSTM that drives the attention.");
  size("decoder_lstm", decoder_lstm, 8192, "Units of the LSTM after it.");
  size("attention", attention, 8192, "Channels in which queries, keys and location features meet.");
  size("location_filters", location_filters, 1024, "Filters over the earlier attention weights.");
  size("location_taps", location_taps, 255, "Their width, which is odd.");
  size("postnet", postnet, 8192, "Channels of the postnet.");
  size("postnet_layers", postnet_layers, 32, "Its convolutions.");
  size("postnet_taps", postnet_taps, 63, "Their width.");
  size("reduction", reduction, 32,
       "Frames per decoder step. More trains faster and aligns sooner, but blurs the sound.");
  share("convolution_dropout", convolution_dropout, "After each convolution of the encoder and the postnet.");
  share("prenet_dropout", prenet_dropout, "In the prenet; in synthesis too.");
  share("lstm_dropout", lstm_dropout, "Of the hidden states of both decoder LSTMs.");

  schema.add_rule({"model.encoder"}, [this] {
    return encoder % 2 == 0 ? ""
                            : fmt::format("model.encoder is {}, but must be even: half of it reads each way", encoder);
  });
  schema.add_rule({"model.location_taps"}, [this] {
    return location_taps % 2 == 1
               ? ""
               : fmt::format("model.location_taps is {}, but must be odd, to have a centre", location_taps);
  });
}

void LossSettings::declare(Schema& schema) {
  schema.add("loss.mel", mel, {{"l1", MelLoss::l1}, {"l2", MelLoss::l2}},
             "The error of the mels before and after the postnet.");
  schema.add("loss.stop_weight", stop_weight, "How much more the one step that should stop counts than the others.")
      .above(0);
  schema
      .add("loss.guided_weight", guided_weight,
           "Of the loss that draws attention to the diagonal; 0 for none. Near 1, attention follows the clock and not "
           "the text.")
      .at_least(0);
  schema
      .add("loss.guided_width", guided_width,
           "How far from the diagonal attention may lie, as a share of the sentence.")
      .at_least(0.01);
}

}  // namespace sonant::tacotron2
