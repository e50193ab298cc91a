#include <nlohmann/json.hpp>

#include <cmath>
#include <deque>
#include <numeric>

#include "core/tape.h"
#include "hifigan/objective.h"
#include "hifigan/published_weights.h"
#include "support/files.h"
#include "support/op_check.h"
#include "support/source_tree.h"

// Against PyTorch in double precision; scripts/hifigan_reference.py wrote the expected values.
namespace sonant::hifigan {
namespace {

using Json = nlohmann::json;
using test::relative_error;

constexpr Index bands = 8, hop = 12, frames = 11, batch = 2, probe_seeds = 5000;

std::vector<float> pattern(Index count, Index seed, double centre = 0, double spread = 1) {
  std::vector<float> values;
  for (Index i = 0; i < count; ++i) {
    std::uint32_t x = static_cast<std::uint32_t>(i + 1 + seed * 100003) * 0x3C6EF35FU;
    x = (x ^ (x >> 15)) * 0x2C1B3C6DU;
    values.push_back(static_cast<float>(centre + spread * ((x ^ (x >> 13)) / 0x1p31 - 1)));
  }
  return values;
}

struct Model {
  // make(number, tensor) gives the values of each of PyTorch's tensors.
  template <class Make>
  Model(const Json& reference, Device device, const Make& make) {
    Schema schema;
    settings.declare(schema);
    schema.read(Config::from_text(
        "{audio: {sample_rate: 16000, fft_size: 64, window: 64, hop: 12, n_mels: 8}, model.channels: 16, "
        "model.strides: [4, 3], " +
            reference["settings"].get<std::string>() + "}",
        "reference"));
    generator.emplace(Scope(parameters) / "generator", settings.generator, bands);
    discriminators.emplace(Scope(parameters) / "discriminator", settings.discriminator);
    parameters.allocate(device);

    std::deque<std::vector<float>> values;
    StoredTensors tensors;
    for (const Json& tensor : reference["tensors"]) {
      values.push_back(make(std::ssize(values), tensor));
      tensors[tensor["name"]] = {"F32", tensor["shape"], bytes_of(std::span(values.back()))};
    }
    ForeignWeights weights = published_weights(tensors);
    load_published(weights, parameters);
    generator->set_statistics(take_statistics(weights, bands));
    EXPECT_TRUE(weights.unused().empty());
  }

  Settings settings;
  Parameters parameters;
  std::optional<Generator> generator;
  std::optional<Discriminators> discriminators;
};

Index count_in(const Json& tensor) { return count_of(tensor["shape"]); }

// Each of our weights' gradients, against that of the PyTorch tensor that it was imported from.
void expect_gradients(Model& model, const Json& reference) {
  const Model numbers(reference, cpu, [](Index number, const Json& tensor) {
    return std::vector(count_in(tensor), static_cast<float>(number));
  });
  const Model probes(reference, cpu,
                     [](Index number, const Json& tensor) { return pattern(count_in(tensor), probe_seeds + number); });
  const std::vector<float> gradients = model.parameters.gradients().values();
  for (const Parameters::Entry& entry : model.parameters.entries()) {
    if (entry.is_buffer) continue;
    const Json& expected =
        reference["tensors"][static_cast<Index>(numbers.parameters.weights().data()[entry.offset])]["gradient"];
    const std::span gradient = std::span(gradients).subspan(entry.offset, count_of(entry.shape));
    const auto times = [&](const float* other) {
      return std::inner_product(gradient.begin(), gradient.end(), other, 0.0);
    };
    const double norm = expected[0];
    EXPECT_NEAR(std::sqrt(times(gradient.data())), norm, 1e-4 * norm) << entry.name;
    // A uniform probe shrinks an error by the root of 3.
    EXPECT_NEAR(times(probes.parameters.weights().data() + entry.offset), expected[1].get<double>(),
                1e-4 * norm / std::sqrt(3))
        << entry.name;
  }
}

void expect_spectral_loss(const SpectralLosses& losses, const Tensor& real, const Json& expected) {
  Tensor other = Tensor::from(pattern(real.count(), 9003), real.shape(), real.device());
  const Gradient gradient = Gradient::attach(other);
  Tape tape;
  const Tensor sum = losses.spectral(other, real);
  EXPECT_LT(relative_error({sum.values()[0] / batch}, std::vector{expected[0].get<float>()}), 1e-4);
  Gradient(sum).zeroed().upload<float>(std::vector{1.0F / batch});
  tape.backward();
  EXPECT_LT(relative_error(gradient.take().values(), expected[1]), 1e-4);
}

SUITE_ON_EACH_DEVICE(PyTorch);

TEST_P(PyTorch, GivesTheSameOutputsLossesAndGradients) {
  const Device device{GetParam().kind, Precision::fp32};
  for (const Json& reference : Json::parse(test::read_bytes(test::in_source_tree("tests/hifigan/reference.json")))) {
    Model model(reference, device, [](Index number, const Json& tensor) {
      return pattern(count_in(tensor), number, tensor["centre"], tensor["spread"]);
    });
    const StepInput input{{Tensor::from(pattern(batch * frames * bands, 9001), {batch, frames, bands}, device),
                           Tensor::from(pattern(batch * frames * hop, 9002, 0, 0.5), {batch, frames * hop}, device)}};
    const Tensor first_buffers = model.parameters.buffers().clone();
    EXPECT_LT(relative_error((*model.generator)(input.tensors[0]).values(), reference["waveforms"]), 1e-4);
    for (std::size_t number = 0; const Judgement& judgement : (*model.discriminators)(input.tensors[1]))
      EXPECT_LT(relative_error(judgement.scores.values(), reference["scores"][number++]), 1e-4);

    const SpectralLosses spectral(model.settings.mel, device);
    std::size_t term = 0;
    for (const Phase& phase :
         training_phases(*model.generator, &*model.discriminators, spectral, model.settings.loss)) {
      model.parameters.buffers().copy_from(first_buffers);
      model.parameters.track_gradients(phase.prefix);
      Tape tape;
      const std::vector<Tensor> sums = phase.sums(input);
      for (std::size_t place = 0; place < sums.size(); ++place) {
        const double expected = reference["losses"][term++];
        EXPECT_NEAR(sums[place].values()[0] / batch, expected, 1e-4 * expected) << phase.terms[place].name;
        Gradient(sums[place])
            .zeroed()
            .upload<float>(std::vector{static_cast<float>(phase.terms[place].weight / batch)});
      }
      tape.backward();
    }
    expect_gradients(model, reference);
    expect_spectral_loss(spectral, input.tensors[1], reference["spectral"]);
  }
}

}  // namespace
}  // namespace sonant::hifigan
