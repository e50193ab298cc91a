#include "transducer/network.h"

#include <cmath>

#include "ops/elementwise.h"
#include "ops/embedding.h"
#include "ops/layer_norm.h"
#include "ops/linear.h"

namespace sonant::transducer {
namespace {

// Large, since a masked frame is all zeros, and normalising it would blow its gradient up.
constexpr float norm_epsilon = 1e-2F;

Tensor dropped(const Tensor& x, const Draws* draws, const std::string& site, double rate) {
  return draws == nullptr ? x : drop(x, draws->dropout(site, rate));
}

std::variant<Convolution, Lstm> predictor_core(const Scope& scope, const NetworkSettings& settings) {
  if (settings.predictor_kind == PredictorKind::lstm)
    return Lstm(scope / "lstm", settings.predictor, settings.predictor);
  return Convolution(scope / "context", settings.predictor, settings.predictor, settings.context, {.is_causal = true});
}

}  // namespace

Encoder::Encoder(const Scope& scope, const NetworkSettings& settings, Index bands)
    : last_norm_(scope / "norm", settings.encoder, norm_epsilon), dropout_(settings.dropout) {
  const Index width = settings.encoder;
  for (Index layer = 0; layer < settings.convolutions; ++layer) {
    const ConvolutionForm form{.is_causal = !settings.is_two_way,
                               .stride = (settings.subsampling >> layer) > 1 ? 2 : 1};
    convolutions_.emplace_back(scope / "convolutions" / layer, layer == 0 ? bands : width, width, settings.taps, form);
  }
  for (Index layer = 0; layer < settings.layers; ++layer) {
    const Scope place = scope / "layers" / layer;
    const LayerNorm norm(place / "norm", width, norm_epsilon);
    layers_.push_back(settings.is_two_way ? RecurrentLayer{norm, TwoWayLstm(place / "lstm", width, width / 2)}
                                          : RecurrentLayer{norm, Lstm(place / "lstm", width, width)});
  }
}

Sequence Encoder::operator()(const Sequence& features, const Draws* draws) const {
  Sequence x = features;
  Index site = 0;
  const auto add_branch = [&](const Tensor& branch) {
    x.values = add(x.values, dropped(branch, draws, "encoder " + std::to_string(site++), dropout_));
  };
  for (const Convolution& convolution : convolutions_) {
    Sequence y = convolution(x);
    y.values = rectified_layer_norm(y.values, norm_epsilon);
    if (&convolution == convolutions_.data() || convolution.form.stride > 1) {
      x = y;
    } else {
      add_branch(y.values);
    }
  }
  x.values = dropped(x.values, draws, "convolutions", dropout_);
  for (const RecurrentLayer& layer : layers_)
    add_branch(std::visit([&](const auto& lstm) { return lstm(x.with(layer.norm(x.values))).values; }, layer.lstm));
  return x.with(dropped(last_norm_(x.values), draws, "encoded", dropout_));
}

Predictor::Predictor(const Scope& scope, const NetworkSettings& settings, Index symbols)
    : embedding_(scope.table("embedding", symbols_table, {symbols, settings.predictor}, Initializer::uniform(1))),
      core_(predictor_core(scope, settings)),
      projection_(scope / "projection", settings.predictor, settings.joint),
      dropout_(settings.dropout) {}

Tensor Predictor::operator()(const Sequence& symbols, const Draws* draws) const {
  const Sequence x = symbols.with(dropped(embed(symbols, embedding_).values, draws, "symbols", dropout_));
  const auto* context = std::get_if<Convolution>(&core_);
  const Tensor y = context != nullptr ? relu((*context)(x).values) : std::get<Lstm>(core_)(x).values;
  return projection_(dropped(y, draws, "predicted", dropout_));
}

Tensor Predictor::advance(const Sequence& symbols, PredictorState& state) const {
  const Sequence x = embed(symbols, embedding_);
  const Index batch = x.batch(), width = embedding_.columns();
  if (const auto* context = std::get_if<Convolution>(&core_)) {
    const Index remembered = context->weight.size(1) - 1;
    Tensor history = state.empty() ? Tensor() : state[0].reshaped({batch, remembered, width});
    const Tensor y = (*context)(x, remembered > 0 ? &history : nullptr).values;
    if (remembered > 0) state = {history.reshaped({batch, remembered * width})};
    return projection_(relu(y).reshaped({batch, width}));
  }
  LstmState carried = state.empty() ? LstmState() : LstmState{operand(state[0]), state[1]};
  const Tensor hidden = std::get<Lstm>(core_)(x, {}, &carried).values.reshaped({batch, width});
  state = {hidden, carried.cell};
  return projection_(hidden);
}

SymbolLayer::SymbolLayer(const Scope& scope, Index in, Index symbols)
    : weight(scope.table("weight", symbols_table, {symbols, in},
                         Initializer::uniform(1 / std::sqrt(static_cast<double>(in))))),
      bias(scope.table("bias", symbols_table, {symbols, 1}, {})) {}

Tensor SymbolLayer::operator()(const Tensor& x) const { return linear(x, weight, bias); }

Network::Network(const Scope& scope, const NetworkSettings& settings, Index bands, Index symbols)
    : encoder(scope / "encoder", settings, bands),
      projection(scope / "projection", settings.encoder, settings.joint),
      predictor(scope / "predictor", settings, symbols),
      joint(scope / "joint", settings.joint, symbols),
      ctc(scope / "ctc", settings.encoder, symbols) {}

}  // namespace sonant::transducer
