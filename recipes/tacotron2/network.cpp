#include "tacotron2/network.h"

#include "ops/elementwise.h"
#include "ops/embedding.h"

namespace sonant::tacotron2 {
namespace {

constexpr double plain_gain = 1, tanh_gain = 5.0 / 3;

Tensor unchanged(const Tensor& x) { return x; }

// From `ends` channels through `inner` and back.
std::vector<ConvolutionBlock> stack(const Scope& scope, Index layers, Index ends, Index inner, Index taps,
                                    double dropout) {
  std::vector<ConvolutionBlock> blocks;
  for (Index layer = 0; layer < layers; ++layer) {
    blocks.emplace_back(scope / layer, layer == 0 ? ends : inner, layer + 1 == layers ? ends : inner, taps, dropout);
  }
  return blocks;
}

}  // namespace

ConvolutionBlock::ConvolutionBlock(const Scope& scope, Index in, Index out, Index taps, double dropout)
    : convolution(scope / "convolution", in, out, taps, {}),
      norm(scope / "norm", out),
      name(scope.name()),
      dropout_rate(dropout) {}

Sequence ConvolutionBlock::operator()(const Sequence& x, Tensor (*activation)(const Tensor&), const Mode& mode) const {
  return x.with(drop(activation(norm(convolution(x), mode.is_training).values), mode.in_training(name, dropout_rate)));
}

Encoder::Encoder(const Scope& scope, const NetworkSettings& settings, const Dimensions& dimensions)
    : embedding(scope.table("embedding", "symbols", {dimensions.symbols, settings.encoder}, Initializer::uniform(0.1))),
      blocks(stack(scope / "blocks", settings.encoder_layers, settings.encoder, settings.encoder, settings.encoder_taps,
                   settings.convolution_dropout)),
      lstm(scope / "lstm", settings.encoder, settings.encoder / 2) {
  // Zeros, so that a one-speaker model that is given more starts as it was.
  if (dimensions.speakers > 1)
    speaker_embedding = &scope.table("speaker_embedding", "speakers", {dimensions.speakers, settings.encoder}, {});
}

Sequence Encoder::operator()(const Text& text, const Mode& mode) const {
  Sequence x = embed(text.symbols, embedding);  // [batch, tokens, encoder]
  for (const ConvolutionBlock& block : blocks) x = block(x, relu, mode);
  x = lstm(x);
  return speaker_embedding == nullptr ? x
                                      : x.with(add(x.values, embed(x.with(text.speakers), *speaker_embedding).values));
}

Decoder::Decoder(const Scope& scope, const NetworkSettings& settings, const Dimensions& dimensions)
    : settings_(settings),
      first_prenet_(scope / "prenet" / 0, dimensions.bands, settings.prenet, plain_gain),
      second_prenet_(scope / "prenet" / 1, settings.prenet, settings.prenet, plain_gain),
      attention_lstm_(scope / "attention" / "lstm", settings.prenet, settings.attention_lstm, settings.encoder),
      keys_(scope / "attention" / "keys", settings.encoder, settings.attention, tanh_gain),
      query_(scope / "attention" / "query", settings.attention_lstm, settings.attention, tanh_gain),
      location_filters_(scope / "attention" / "location_filters", settings.location_filters, 2 * settings.location_taps,
                        plain_gain),
      location_dense_(scope / "attention" / "location_dense", settings.location_filters, settings.attention, tanh_gain),
      score_(scope / "attention" / "score", settings.attention, 1, plain_gain),
      lstm_(scope / "lstm", settings.attention_lstm + settings.encoder, settings.decoder_lstm),
      frames_(scope / "frames", settings.decoder_lstm + settings.encoder, settings.reduction * dimensions.bands),
      stop_(scope / "stop", settings.decoder_lstm + settings.encoder, 1) {}

Decoder::Prepared Decoder::prepare(const Sequence& encoded) const {
  // The location convolution and the dense layer after it are both linear, so they fold into one filter.
  const Tensor location = location_filters_(location_dense_.weight);  // [attention, taps * 2]
  return {{encoded, keys_(encoded.values)}, {attention_lstm_.weights(), query_.weight, location, score_.weight}};
}

Decoded Decoder::operator()(const Sequence& previous, const Prepared& prepared, const Mode& mode,
                            AttentionWindow window, DecoderState* state) const {
  const Tensor first_step = state == nullptr ? Tensor() : state->steps_done;
  Tensor fed = drop(relu(first_prenet_(previous.values)),
                    mode.draws.dropout("first prenet", settings_.prenet_dropout, first_step));
  fed = drop(relu(second_prenet_(fed)), mode.draws.dropout("second prenet", settings_.prenet_dropout, first_step));

  const Attended attended = attend(previous.with(fed), prepared.memory, prepared.weights,
                                   {mode.in_training("attention lstm", settings_.lstm_dropout), window},
                                   state == nullptr ? nullptr : &state->attention);
  const Sequence hidden =
      lstm_(attended.features, {.dropout = mode.in_training("decoder lstm", settings_.lstm_dropout)},
            state == nullptr ? nullptr : &state->lstm);
  const Tensor context = take_channels(attended.features.values, settings_.attention_lstm, settings_.encoder);
  const Tensor both = join_channels(hidden.values, context);  // [batch, steps, decoder_lstm + encoder]
  return {previous.with(frames_(both)), previous.with(stop_(both)), attended.alignment};
}

Postnet::Postnet(const Scope& scope, const NetworkSettings& settings, const Dimensions& dimensions)
    : blocks(stack(scope / "blocks", settings.postnet_layers, dimensions.bands, settings.postnet, settings.postnet_taps,
                   settings.convolution_dropout)) {}

Sequence Postnet::operator()(const Sequence& mel, const Mode& mode) const {
  Sequence x = mel;
  for (const ConvolutionBlock& block : blocks) x = block(x, &block == &blocks.back() ? unchanged : sonant::tanh, mode);
  return mel.with(add(mel.values, x.values));
}

Network::Network(const Scope& scope, const NetworkSettings& settings, const Dimensions& dimensions)
    : encoder(scope / "encoder", settings, dimensions),
      decoder(scope / "decoder", settings, dimensions),
      postnet(scope / "postnet", settings, dimensions) {}

Prediction Network::teacher_forced(const Text& text, const Sequence& previous, const Tensor& frame_counts,
                                   const Mode& mode) const {
  const Decoded decoded = decoder(previous, decoder.prepare(encoder(text, mode)), mode);
  const Index bands = previous.values.columns(), frames = previous.frames() * decoded.frames.values.columns() / bands;
  const Sequence before{decoded.frames.values.reshaped({previous.batch(), frames, bands}), frame_counts};
  return {decoded, before, postnet(before, mode)};
}

}  // namespace sonant::tacotron2
