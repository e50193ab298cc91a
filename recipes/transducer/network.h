#pragma once

#include <variant>
#include <vector>

#include "nn/layers.h"
#include "transducer/joint_loss.h"

namespace sonant::transducer {

constexpr Id blank = 0;
inline constexpr const char* symbols_table = "symbols";

enum class PredictorKind { stateless, lstm };

struct NetworkSettings {
  Index subsampling = 4, convolutions = 2, taps = 3;
  Index encoder = 512, layers = 4;
  bool is_two_way = true;
  PredictorKind predictor_kind = PredictorKind::stateless;
  Index predictor = 256, context = 4;
  Index joint = 256;
  double dropout = 0.1;
};

// Strided convolutions, then residual convolutions and residual LSTMs.
class Encoder {
 public:
  Encoder(const Scope& scope, const NetworkSettings& settings, Index bands);

  // [batch, frames, bands] to [batch, frames / subsampling, encoder]. Dropout is on if there are `draws`.
  Sequence operator()(const Sequence& features, const Draws* draws) const;

 private:
  struct RecurrentLayer {
    LayerNorm norm;
    std::variant<Lstm, TwoWayLstm> lstm;
  };

  std::vector<Convolution> convolutions_;
  std::vector<RecurrentLayer> layers_;
  LayerNorm last_norm_;
  double dropout_;
};

// What a predictor remembers of the symbols so far. Each tensor is [batch, values], so a search can reorder its rows.
using PredictorState = std::vector<Tensor>;

// The model of the text so far: an LSTM, or a convolution over the last few symbols.
class Predictor {
 public:
  Predictor(const Scope& scope, const NetworkSettings& settings, Index symbols);

  // Ids [batch, places] to [batch, places, joint]. Every text starts with the blank.
  Tensor operator()(const Sequence& symbols, const Draws* draws) const;

  // The same for one more symbol [batch, 1] of each text, as [batch, joint]. The state starts empty.
  Tensor advance(const Sequence& symbols, PredictorState& state) const;

 private:
  const Tensor& embedding_;
  std::variant<Convolution, Lstm> core_;
  Linear projection_;
  double dropout_;
};

// A linear layer with a row for each symbol, which fine-tuning matches by name.
struct SymbolLayer {
  SymbolLayer(const Scope& scope, Index in, Index symbols);
  Tensor operator()(const Tensor& x) const;

  const Tensor &weight, &bias;
};

struct Network {
  Network(const Scope& scope, const NetworkSettings& settings, Index bands, Index symbols);

  Index symbols() const { return joint.bias.count(); }

  Encoder encoder;
  Linear projection;  // from the encoder to the joint
  Predictor predictor;
  SymbolLayer joint;
  SymbolLayer ctc;  // for training alone
};

}  // namespace sonant::transducer
