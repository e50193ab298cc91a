#pragma once

#include <vector>

#include "nn/layers.h"
#include "tacotron2/attention.h"
#include "tacotron2/network_settings.h"

// Tacotron 2 (Shen and others, 2018). Its mels are standardised.
namespace sonant::tacotron2 {

// The sizes that come from the corpus and the features.
struct Dimensions {
  Index symbols = 0, bands = 0;
  Index speakers = 0;  // one or none needs no embedding
};

struct Mode {
  bool is_training = false;
  Draws draws;

  Dropout in_training(std::string_view site, double rate) const {
    return is_training ? draws.dropout(site, rate) : Dropout{};
  }
};

struct Text {
  Sequence symbols;  // ids [batch, tokens]
  Tensor speakers;   // the same shape: each item's speaker, at every token
};

// A convolution, batch norm, an activation and dropout.
struct ConvolutionBlock {
  ConvolutionBlock(const Scope& scope, Index in, Index out, Index taps, double dropout);
  Sequence operator()(const Sequence& x, Tensor (*activation)(const Tensor&), const Mode& mode) const;

  Convolution convolution;
  BatchNorm norm;
  std::string name;
  double dropout_rate;
};

struct Encoder {
  Encoder(const Scope& scope, const NetworkSettings& settings, const Dimensions& dimensions);
  Sequence operator()(const Text& text, const Mode& mode) const;

  const Tensor& embedding;
  std::vector<ConvolutionBlock> blocks;
  TwoWayLstm lstm;
  const Tensor* speaker_embedding = nullptr;
};

struct DecoderState {
  AttentionState attention;
  LstmState lstm;
  Tensor steps_done;  // [1]: the caller counts them, on the device
};

struct Decoded {
  Sequence frames;       // [batch, steps, reduction * bands]
  Sequence stop_logits;  // [batch, steps, 1]
  Tensor alignment;      // [batch, steps, tokens]
};

class Decoder {
 public:
  // What stays the same from step to step.
  struct Prepared {
    Memory memory;
    AttentionWeights weights;
  };

  Decoder(const Scope& scope, const NetworkSettings& settings, const Dimensions& dimensions);

  Prepared prepare(const Sequence& encoded) const;

  // `previous` [batch, steps, bands] has the frame before each step: all of them under teacher forcing, and otherwise
  // one.
  Decoded operator()(const Sequence& previous, const Prepared& prepared, const Mode& mode, AttentionWindow window = {},
                     DecoderState* state = nullptr) const;

 private:
  const NetworkSettings& settings_;
  Linear first_prenet_, second_prenet_;
  Lstm attention_lstm_;
  Linear keys_, query_, location_filters_, location_dense_, score_;
  Lstm lstm_;
  Linear frames_, stop_;
};

struct Postnet {
  Postnet(const Scope& scope, const NetworkSettings& settings, const Dimensions& dimensions);
  Sequence operator()(const Sequence& mel, const Mode& mode) const;

  std::vector<ConvolutionBlock> blocks;
};

struct Prediction {
  Decoded decoded;
  Sequence before_postnet, mel;  // [batch, steps * reduction, bands]
};

struct Network {
  Network(const Scope& scope, const NetworkSettings& settings, const Dimensions& dimensions);

  Prediction teacher_forced(const Text& text, const Sequence& previous, const Tensor& frame_counts,
                            const Mode& mode) const;

  Encoder encoder;
  Decoder decoder;
  Postnet postnet;
};

}  // namespace sonant::tacotron2
