#include "ops/ctc.h"

#include <gmock/gmock.h>

#include <cmath>

#include "core/error.h"
#include "ops/labels.h"
#include "support/op_check.h"

namespace sonant::test {
namespace {

using Texts = std::vector<std::vector<Id>>;
using testing::HasSubstr;
using testing::ThrowsMessage;

SUITE_ON_EACH_DEVICE(Ctc);

double likelihood_of_every_path(const float* logits, Index frames, Index symbols, const std::vector<Id>& text,
                                Id blank) {
  double total = 0;
  for (Index number = 0; number < std::lround(std::pow(symbols, frames)); ++number) {
    std::vector<Id> spelled;
    double probability = 1;
    for (Index frame = 0, rest = number, before = blank; frame < frames;
         ++frame, before = rest % symbols, rest /= symbols) {
      double norm = 0;
      for (Index symbol = 0; symbol < symbols; ++symbol) norm += std::exp(logits[frame * symbols + symbol]);
      probability *= std::exp(logits[frame * symbols + rest % symbols]) / norm;
      if (rest % symbols != blank && rest % symbols != before) spelled.push_back(static_cast<Id>(rest % symbols));
    }
    if (spelled == text) total += probability;
  }
  return total;
}

TEST_P(Ctc, SumsEveryPathAndPassesOverAnItemWithNone) {
  const Tensor logits = random_tensor({1, 6, 3}, 1, -3, 3);
  for (const std::vector<Id>& text : Texts{{}, {0}, {0, 0}, {0, 2}, {2, 0, 0, 2}, {0, 0, 0, 0}}) {
    for (const Index frames : {0, 1, 2, 5, 6}) {
      const double likelihood = likelihood_of_every_path(logits.data(), frames, 3, text, 1);
      EXPECT_EQ(likelihood > 0, frames >= ctc_frames_needed(text));
      const Tensor loss = ctc_loss({logits.to(GetParam()), make_lengths({frames}, 6, GetParam())},
                                   make_labels({text}, 4, 3, 1, GetParam()), 1);
      EXPECT_NEAR(loss.values()[0], likelihood > 0 ? -std::log(likelihood) : 0, 1e-4) << text.size() << " " << frames;
    }
  }
}

TEST_P(Ctc, HasTheRightGradient) {
  const Sequence labels = make_labels({{1, 2, 2, 19}, {}, {3, 3, 3}, {4}, {}}, 5, 20, 0, cpu);
  check_op({.inputs = {random_tensor({5, 9, 20}, 2, -2, 2), make_lengths({9, 4, 4, 1, 0}, 9, cpu), labels.values,
                       labels.lengths},
            .op = [](const auto& in) { return std::vector{ctc_loss({in[0], in[1]}, {in[2], in[3]}, 0)}; },
            .differentiable = 1,
            .step = 2e-2F},
           GetParam());
}

TEST(Labels, AreNeitherTheBlankNorOutsideTheSymbolsNorLongerThanTheirTensor) {
  const auto labels_of = [](const Texts& texts) { return [=] { make_labels(texts, 2, 4, 3, cpu); }; };
  EXPECT_THAT(labels_of({{0}, {1, 3}}), ThrowsMessage<Error>(HasSubstr("row 1 has the blank (3) as label 1")));
  EXPECT_THAT(labels_of({{4}}), ThrowsMessage<Error>(HasSubstr("row 0 has 4 as label 0, but there are 4 symbols")));
  EXPECT_THAT(labels_of({{-1}}), ThrowsMessage<Error>(HasSubstr("has -1")));
  EXPECT_THAT(labels_of({{0, 1, 2}}), ThrowsMessage<Error>(HasSubstr("length 3, but its tensor is padded to 2")));
}

}  // namespace
}  // namespace sonant::test
