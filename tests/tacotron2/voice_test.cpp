#include "tacotron2/voice.h"

#include <algorithm>
#include <cmath>

#include "support/op_check.h"

namespace sonant::tacotron2 {
namespace {

using namespace test;

constexpr Index symbols = 12, bands = 6, reduction = 2;

// Untrained, with two speakers and every dropout.
struct TinyVoice {
  explicit TinyVoice(Device device) {
    parameters.allocate(device);
    parameters.initialize(1);
    voice.read_statistics();
  }

  const Tensor& weight(const std::string& name) const {
    return std::ranges::find(parameters.entries(), name, &Parameters::Entry::name)->tensor;
  }

  Settings settings{.mel = {.sample_rate = 8000, .hop = 400, .n_mels = bands},
                    .network = {.encoder = 16,
                                .prenet = 8,
                                .attention_lstm = 16,
                                .decoder_lstm = 16,
                                .attention = 8,
                                .location_filters = 4,
                                .location_taps = 7,
                                .postnet = 8,
                                .reduction = reduction}};
  Parameters parameters;
  Voice voice{parameters, settings, {symbols, bands, 2}};
};

struct Learned {
  std::vector<float> losses, gradients, statistics;
};

Learned learn_from(Batch batch, Device device) {
  TinyVoice model(device);
  for (Tensor& tensor : batch.tensors) tensor = tensor.to(device);
  const TeacherTensors tensors(batch.tensors);
  const Mode mode{true, Draws::for_step(Random(7), 0, device)};
  model.parameters.track_gradients("");
  Tape tape;
  Learned learned;
  for (const Tensor& sum : model.voice.loss_sums(tensors, model.voice.predict(tensors, mode))) {
    learned.losses.push_back(sum.values()[0]);
    Gradient(sum).adopt(Tensor::from(std::vector{1.0F}, device));
  }
  tape.backward();
  learned.gradients = model.parameters.gradients().values();
  learned.statistics = model.parameters.buffers().values();
  return learned;
}

// Texts of 3 and 5 tokens. An odd count of frames ends within a decoder step.
Batch two_items(Padding padding) {
  const std::vector<float> mel = random_tensor({21, bands}, 1).values();
  const Item first{{.tokens = {4, 9, 1}}, 1, 7, std::span(mel).first(7 * bands)};
  const Item second{{.tokens = {2, 11, 3, 3, 1}}, 0, 14, std::span(mel).last(14 * bands)};
  return TinyVoice(cpu).voice.collate(std::vector{&first, &second}, padding);
}

template <class T>
void fill_padding(const Sequence& sequence, T value) {
  const Index frames = sequence.frames(), width = sequence.values.count() / (sequence.batch() * frames);
  for (Index row = 0; row < sequence.batch(); ++row) {
    T* values = sequence.values.data<T>() + row * frames * width;
    std::fill(values + sequence.lengths.data<Index>()[row] * width, values + frames * width, value);
  }
}

SUITE_ON_EACH_DEVICE(Voices);

TEST_P(Voices, PaddingChangesNoLossOrGradientWhateverItHolds) {
  const Learned expected = learn_from(two_items({5, 7}), GetParam());
  // Another shape changes the order of sums. What the padding holds may change nothing at all.
  const double tolerance = GetParam().precision == Precision::bf16 ? 2e-2 : 1e-4;
  for (const Padding padding : {Padding{62, 7}, Padding{5, 19}, Padding{62, 19}}) {
    SCOPED_TRACE(testing::Message() << padding.tokens << " tokens, " << padding.steps << " steps");
    const Batch batch = two_items(padding);
    const TeacherTensors tensors(batch.tensors);
    fill_padding<Id>(tensors.text.symbols, -100);
    fill_padding<Id>(tensors.text.symbols.with(tensors.text.speakers), 1'000'000);
    for (const Sequence& frames : {tensors.mel, tensors.previous, tensors.previous.with(tensors.stop)})
      fill_padding<float>(frames, NAN);
    const Learned found = learn_from(batch, GetParam());
    if (!GetParam().is_cuda()) {
      EXPECT_TRUE(found.gradients == learn_from(two_items(padding), GetParam()).gradients);
    }
    for (std::size_t term = 0; term < expected.losses.size(); ++term)
      EXPECT_NEAR(found.losses[term] / expected.losses[term], 1, tolerance) << term;
    EXPECT_LT(relative_error(found.gradients, expected.gradients), tolerance);
    EXPECT_LT(relative_error(found.statistics, expected.statistics), tolerance);
  }
}

TEST_P(Voices, SayASentenceAlikeAloneAndInABatch) {
  const TinyVoice model(GetParam());
  // Each sentence then runs to its own limit, so they end at different steps.
  model.weight("decoder.stop.bias").upload<float>(std::vector{-30.0F});
  const std::vector<std::vector<Id>> texts{{4, 9, 1}, {2, 11, 3, 3, 5, 6, 7, 8, 1}, {1}, {5, 5, 10, 2, 1}};
  std::vector<Sentence> sentences;
  for (const std::vector<Id>& text : texts) sentences.push_back({text, static_cast<Id>(sentences.size() % 2)});
  const auto speak = [&](std::span<const Sentence> some, Index seed) {
    std::vector<Speech> speeches(some.size());
    model.voice.speak(some, seed, [&](Index place, Speech speech) { speeches[place] = std::move(speech); });
    return speeches;
  };

  const double tolerance = GetParam().is_cpu() ? 0 : GetParam().precision == Precision::bf16 ? 2e-2 : 1e-4;
  const std::vector<Speech> together = speak(sentences, 1);
  for (std::size_t place = 0; place < sentences.size(); ++place) {
    const Speech alone = speak(std::span(sentences).subspan(place, 1), 1)[0];
    EXPECT_FALSE(alone.stopped);
    EXPECT_EQ(alone.frames, round_up(model.voice.frame_limit(alone.tokens), reduction));
    EXPECT_LE(relative_error(together[place].mel, alone.mel), tolerance) << place;
    EXPECT_LE(relative_error(together[place].weights, alone.weights), tolerance) << place;
  }
  EXPECT_NE(speak(sentences, 2)[0].mel, together[0].mel);

  // It is long enough for other devices to replay its steps twice.
  ASSERT_GT(together[1].steps, 32);
  const TinyVoice on_cpu(cpu);
  on_cpu.weight("decoder.stop.bias").upload<float>(std::vector{-30.0F});
  on_cpu.voice.speak(std::span(sentences).subspan(1, 1), 1, [&](Index /*place*/, const Speech& expected) {
    EXPECT_LE(relative_error(together[1].mel, expected.mel), tolerance);
  });
}

}  // namespace
}  // namespace sonant::tacotron2
