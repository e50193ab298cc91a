#include "transducer/search.h"

#include <algorithm>
#include <cmath>

#include "ops/elementwise.h"
#include "ops/labels.h"
#include "support/op_check.h"

namespace sonant::transducer {
namespace {

using Text = std::vector<Id>;

SUITE_ON_EACH_DEVICE(Search);

constexpr Index symbols = 3, channels = 8;

// Untrained, with weights large enough that it has opinions.
struct TinyModel {
  TinyModel(PredictorKind kind, Index context, Index seed, Device device)
      : network(
            Scope(parameters),
            {.encoder = 2, .layers = 0, .predictor_kind = kind, .predictor = 8, .context = context, .joint = channels},
            2, symbols) {
    parameters.allocate(device);
    parameters.weights().copy_from(test::random_tensor(parameters.weights().shape(), static_cast<int>(seed)));
  }

  Sequence frames(const std::vector<Index>& lengths, Index first_item = 0) const {
    const Tensor values =
        test::random_tensor({8, 12, channels}, 7, -2, 2).slice(first_item, first_item + std::ssize(lengths));
    return {values.to(parameters.device()), make_lengths(lengths, 12, parameters.device())};
  }

  // As in training, from the whole text at once.
  Tensor predicted(Text text) const {
    text.insert(text.begin(), blank);
    return network.predictor(whole_sequence(Tensor::from(text, {1, std::ssize(text)}, parameters.device())), nullptr);
  }

  double log_probability(const Sequence& encoded, const Text& text) const {
    return -joint_loss(encoded, predicted(text),
                       make_labels({text}, std::ssize(text), symbols, blank, encoded.device()),
                       {network.joint.weight, network.joint.bias}, blank)
                .values()[0];
  }

  Parameters parameters;
  Network network;
};

const std::pair<PredictorKind, Index> predictors[] = {
    {PredictorKind::stateless, 1}, {PredictorKind::stateless, 3}, {PredictorKind::lstm, 1}};

TEST_P(Search, AWideBeamIsExhaustive) {
  constexpr std::size_t longest = 4;
  std::vector<Text> texts{{}};
  for (std::size_t place = 0; texts[place].size() < longest; ++place)
    for (Id symbol = 1; symbol < symbols; ++symbol) texts.emplace_back(Text(texts[place])).push_back(symbol);

  const double tolerance = GetParam().precision == Precision::bf16 ? 5e-2 : 1e-4;
  for (Index seed = 0; const auto& [kind, context] : predictors) {
    const TinyModel model(kind, context, ++seed, GetParam());
    const Sequence encoded = model.frames({seed + 1});
    const double penalty = static_cast<double>(seed - 1);
    const auto rank_of = [&](const Text& text) {
      return model.log_probability(encoded, text) / std::pow((5.0 + static_cast<double>(text.size())) / 6, penalty);
    };
    const std::vector<Transcript> found = search(model.network, encoded, {longest}, {100, penalty})[0];
    std::vector<Text> found_texts;
    for (const Transcript& transcript : found) {
      EXPECT_NEAR(transcript.log_probability, model.log_probability(encoded, transcript.symbols), tolerance);
      if (!found_texts.empty()) {
        EXPECT_GT(rank_of(found_texts.back()) + tolerance, rank_of(transcript.symbols));
      }
      found_texts.push_back(transcript.symbols);
    }
    EXPECT_TRUE(std::ranges::is_permutation(found_texts, texts));
  }
}

TEST_P(Search, ABeamOfOneIsGreedy) {
  for (Index seed = 10; const auto& [kind, context] : predictors) {
    const TinyModel model(kind, context, ++seed, GetParam());
    const Sequence encoded = model.frames({12});
    Text text;
    for (Index frame = 0; frame < 12;) {
      const Tensor predicted = model.predicted(text).part(std::ssize(text) * channels, {1, channels});
      const std::vector<float> logits =
          model.network.joint(tanh(add(encoded.values.part(frame * channels, {1, channels}), predicted))).values();
      const auto best = static_cast<Id>(std::ranges::max_element(logits) - logits.begin());
      if (best == blank || text.size() == 20) {
        ++frame;
      } else {
        text.push_back(best);
      }
    }
    EXPECT_FALSE(text.empty());
    EXPECT_EQ(search(model.network, encoded, {20}, {.beam = 1})[0][0].symbols, text);
  }
}

TEST_P(Search, GivesTheSameAloneInABatchAndOnTheCpu) {
  const std::vector<Index> lengths{5, 0, 12, 1, 9};
  for (const auto& [kind, context] : predictors) {
    const TinyModel model(kind, context, 5, GetParam());
    const TinyModel other(kind, context, 5, GetParam().precision == Precision::bf16 ? GetParam() : cpu);
    const auto together = search(model.network, model.frames(lengths), std::vector<Index>(5, 9), {4, 0.5});
    for (Index item = 0; item < 5; ++item) {
      const std::vector<Transcript> alone =
          search(other.network, other.frames({lengths[item]}, item), {9}, {4, 0.5})[0];
      ASSERT_EQ(alone.size(), lengths[item] == 0 ? 1 : 4);
      for (std::size_t beam = 0; beam < alone.size(); ++beam)
        EXPECT_EQ(together[item].at(beam).symbols, alone[beam].symbols);
    }
  }
}

TEST_P(Search, AModelThatNeverTakesTheBlankIsStoppedAndSaysSo) {
  const TinyModel model(PredictorKind::lstm, 1, 1, GetParam());
  for (const float bias : {-100.0F, 100.0F}) {
    model.network.joint.bias.upload<float>(std::vector{bias, 0.0F, 0.0F});
    for (const Index beam : {1, 3}) {
      const auto found = search(model.network, model.frames({2, 2}), {10, 1000}, {beam});
      EXPECT_EQ(found[0][0].is_capped, bias < 0);
      EXPECT_EQ(found[0][0].symbols.size(), bias < 0 ? 10 : 0);
      EXPECT_EQ(found[1][0].symbols.size(), bias < 0 ? 2 * Beam::most_symbols_in_frame : 0);
    }
  }
}

}  // namespace
}  // namespace sonant::transducer
