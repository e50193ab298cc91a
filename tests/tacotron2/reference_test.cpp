#include <gmock/gmock.h>

#include "io/hash.h"
#include "ops/elementwise.h"
#include "ops/losses.h"
#include "support/files.h"
#include "support/op_check.h"
#include "tacotron2/network.h"
#include "tacotron2/torch_weights.h"

namespace sonant::tacotron2 {
namespace {

using namespace test;

constexpr Index batch = 2, tokens = 9, frames = 14, bands = 8;

const NetworkSettings tiny{.encoder = 16,
                           .prenet = 10,
                           .attention_lstm = 32,
                           .decoder_lstm = 24,
                           .attention = 12,
                           .location_filters = 4,
                           .location_taps = 7,
                           .postnet = 16,
                           .convolution_dropout = 0,
                           .prenet_dropout = 0,
                           .lstm_dropout = 0};

struct Tiny {
  Tiny(const StoredTensors& tensors, Device device) {
    parameters.allocate(device);
    load_torch_weights(tensors, parameters);
  }
  Parameters parameters;
  Network network{Scope(parameters), tiny, {20, bands}};
};

// Our LSTMs have one bias where PyTorch adds two, so either's gradient is ours.
StoredTensors gradients_in(const StoredTensors& tensors) {
  static const std::vector<float> zeros(1000);
  StoredTensors gradients = tensors;
  for (auto& [name, tensor] : gradients) {
    if (tensors.contains("grad." + name)) tensor = tensors.at("grad." + name);
    if (name.find("bias_hh") != std::string::npos) tensor.bytes = bytes_of(std::span(zeros).first(tensor.shape[0]));
  }
  return gradients;
}

SUITE_ON_EACH_DEVICE(Torchaudio);

TEST_P(Torchaudio, OutputsAndEveryGradientMatch) {
  SKIP_WITHOUT_TEST_DATA();
  const Device device = GetParam();
  const SafetensorsFile file(test_data() / "reference/tacotron2_tiny.safetensors");
  const auto stored = [&](const std::string& name) { return file.tensors().at(name).floats(); };
  const std::vector<float> text = stored("input.text"), mel_values = stored("input.mel");
  std::vector<float> previous(mel_values.size()), stop(batch * frames);
  for (Index item = 0; item < batch; ++item) {
    std::copy_n(mel_values.begin() + item * frames * bands, (frames - 1) * bands,
                previous.begin() + (item * frames + 1) * bands);
    stop[item * frames + frames - 1] = 1;
  }
  const Sequence mel = whole_sequence(Tensor::from(mel_values, {batch, frames, bands}, device));

  Tiny model(file.tensors(), device);
  model.parameters.track_gradients("");
  Tape tape;
  const Prediction prediction = model.network.teacher_forced(
      {whole_sequence(Tensor::from(std::vector<Id>(text.begin(), text.end()), {batch, tokens}, device))},
      mel.with(Tensor::from(previous, {batch, frames, bands}, device)), mel.lengths,
      {true, Draws::shared(Random(0), device)});
  const Tensor mel_loss =
      add(squared_error(prediction.before_postnet, mel.values), squared_error(prediction.mel, mel.values));
  const Tensor stop_loss =
      binary_cross_entropy(prediction.decoded.stop_logits, Tensor::from(stop, {batch, frames, 1}, device));
  const float per_cell = 1.0F / (batch * frames * bands), per_step = 1.0F / (batch * frames);
  Gradient(mel_loss).adopt(Tensor::from(std::vector{per_cell}, device));
  Gradient(stop_loss).adopt(Tensor::from(std::vector{per_step}, device));
  tape.backward();

  const bool is_exact = device.precision == Precision::fp32;
  const auto expect_near = [&](const std::vector<float>& found, const std::vector<float>& expected,
                               const std::string& name) {
    if (is_exact) {
      EXPECT_THAT(found, testing::Pointwise(testing::FloatNear(1e-4F), expected)) << name;
    } else {
      EXPECT_LT(relative_error(found, expected), 0.1)
          << name;  // eight batch norms over 28 frames magnify bf16's rounding
    }
  };
  expect_near(prediction.before_postnet.values.values(), stored("output.mel"), "mel");
  expect_near(prediction.mel.values.values(), stored("output.mel_postnet"), "postnet");
  expect_near(prediction.decoded.stop_logits.values.values(), stored("output.stop_logits"), "stop");
  expect_near(prediction.decoded.alignment.values(), stored("output.alignment"), "alignment");
  expect_near({mel_loss.values()[0] * per_cell + stop_loss.values()[0] * per_step}, stored("output.loss"), "loss");

  const Tiny expected(gradients_in(file.tensors()), cpu);
  for (const Parameters::Entry& entry : expected.parameters.entries()) {
    if (entry.is_buffer) continue;
    const std::vector<float> gradient = model.parameters.gradients().part(entry.offset, entry.shape).values();
    // Batch norm leaves the bias before it no gradient, but for rounding. Others are far smaller than 1e-4.
    const bool is_zero = entry.name.ends_with("convolution.bias");
    if (is_exact || !is_zero) expect_near(gradient, entry.tensor.values(), entry.name);
    if (is_exact && !is_zero) {
      EXPECT_LT(relative_error(gradient, entry.tensor.values()), 1e-4) << entry.name;
    }
  }
}

}  // namespace
}  // namespace sonant::tacotron2
