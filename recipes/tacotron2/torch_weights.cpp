#include "tacotron2/torch_weights.h"

#include <algorithm>
#include <functional>

#include "train/foreign_weights.h"

namespace sonant::tacotron2 {
namespace {

using Values = std::vector<float>;

ForeignWeights::Source source() {
  return {"the state_dict of an NVIDIA or torchaudio Tacotron 2",
          [](const std::string& name) -> std::string {
            if (name.ends_with("num_batches_tracked")) return "";
            // NVIDIA wraps each layer, and its distributed training wraps the model.
            return replaced(replaced(name.starts_with("module.") ? name.substr(7) : name, ".linear_layer.", "."),
                            ".conv.", ".");
          },
          [](const std::string& name) {
            return name == "embedding.weight" ? "text.symbols and model.encoder" : "the model.* sizes and audio.n_mels";
          }};
}

// Appends columns [first, first + count) of a row.
void append_columns(Values& to, const Values& matrix, Index width, Index row, Index first, Index count) {
  to.insert(to.end(), matrix.begin() + row * width + first, matrix.begin() + row * width + first + count);
}

class Importer {
 public:
  Importer(ForeignWeights& weights, const Parameters& parameters) : weights_(weights), parameters_(parameters) {}

  Values values_for(const Parameters::Entry& entry) {
    const std::string& name = entry.name;
    const Shape& shape = entry.shape;
    if (name.starts_with("mel.")) return Values(count_of(shape), entry.initializer.centre);
    if (name.starts_with("decoder.attention.lstm.") && !name.ends_with("bias"))
      return attention_lstm(name.ends_with("input"));
    if (name.ends_with("convolution.weight"))
      return weights_.take(theirs(name), {shape[0], shape[2], shape[1]}, {0, 2, 1});
    if (name.ends_with("location_filters.weight"))
      return weights_.take(theirs(name), {shape[1], 2, shape[0] / 2}, {2, 1, 0});
    if (name.find("lstm.") == std::string::npos || !name.ends_with("bias")) return weights_.take(theirs(name), shape);
    Values bias = weights_.take(theirs(name + "_ih"), shape);
    std::ranges::transform(bias, weights_.take(theirs(name + "_hh"), shape), bias.begin(), std::plus());
    return bias;
  }

 private:
  static std::string theirs(std::string name) {
    static constexpr std::pair<std::string_view, std::string_view> renamings[] = {
        {"encoder.embedding", "embedding.weight"},
        {".blocks.", ".convolutions."},
        {".convolution.", ".0."},
        {".norm.scale", ".1.weight"},
        {".norm.shift", ".1.bias"},
        {".norm.running_mean", ".1.running_mean"},
        {".norm.running_variance", ".1.running_var"},
        {".prenet.", ".prenet.layers."},
        {".attention.lstm.", ".attention_rnn."},
        {"decoder.lstm.", "decoder.decoder_rnn."},
        {".attention.keys.", ".attention_layer.memory_layer."},
        {".attention.query.", ".attention_layer.query_layer."},
        {".attention.score.", ".attention_layer.v."},
        {".attention.location_filters.", ".attention_layer.location_layer.location_conv."},
        {".attention.location_dense.", ".attention_layer.location_layer.location_dense."},
        {".frames.", ".linear_projection."},
        {".stop.", ".gate_layer."},
        {".input", ".weight_ih"},
        {".recurrent", ".weight_hh"}};
    for (const auto& [ours, other] : renamings) name = replaced(name, ours, other);
    if (name.starts_with("encoder.lstm.forward.")) return replaced(name, "forward.", "") + "_l0";
    if (name.starts_with("encoder.lstm.backward.")) return replaced(name, "backward.", "") + "_l0_reverse";
    return name;
  }

  const Shape& shape_of(const std::string& name) const {
    return std::ranges::find(parameters_.entries(), name, &Parameters::Entry::name)->shape;
  }

  // Theirs takes the context as an input after the prenet; ours feeds it back after the hidden state.
  Values attention_lstm(bool is_input) {
    const Index gates = shape_of("decoder.attention.lstm.input")[0], units = gates / 4,
                prenet = shape_of("decoder.attention.lstm.input")[1];
    const Index context = shape_of("decoder.attention.lstm.recurrent")[1] - units;
    const Values input = weights_.take("decoder.attention_rnn.weight_ih", {gates, prenet + context}),
                 hidden = weights_.take("decoder.attention_rnn.weight_hh", {gates, units});
    Values result;
    for (Index row = 0; row < gates; ++row) {
      if (!is_input) append_columns(result, hidden, units, row, 0, units);
      append_columns(result, input, prenet + context, row, is_input ? 0 : prenet, is_input ? prenet : context);
    }
    return result;
  }

  ForeignWeights& weights_;
  const Parameters& parameters_;
};

}  // namespace

std::set<std::string> load_torch_weights(const StoredTensors& tensors, const Parameters& parameters) {
  ForeignWeights weights(tensors, source());
  Importer importer(weights, parameters);
  for (const Parameters::Entry& entry : parameters.entries()) entry.tensor.upload<float>(importer.values_for(entry));
  return weights.unused();
}

}  // namespace sonant::tacotron2
