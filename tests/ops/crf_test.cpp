#include "ops/crf.h"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <cmath>

#include "core/error.h"
#include "support/files.h"
#include "support/op_check.h"

namespace sonant::test {
namespace {

using Tensors = std::vector<Tensor>;
using testing::FloatNear;
using testing::HasSubstr;
using testing::Pointwise;
using testing::ThrowsMessage;

SUITE_ON_EACH_DEVICE(CrfOps);

// Ones, with about this share of zeros, except in the first column, so that a path is left.
Tensor random_mask(Shape shape, int seed, float zeros) {
  const Tensor mask = random_tensor(std::move(shape), seed, 0, 1);
  for (Index i = 0; i < mask.count(); ++i) mask.data()[i] = mask.data()[i] >= zeros || i % mask.columns() == 0 ? 1 : 0;
  return mask;
}

Tensor random_forbidden(Index states, int seed) {
  const Tensor mask = random_mask({states, states}, seed, 0.3F);
  for (Index i = 0; i < mask.count(); ++i) mask.data()[i] = i < states ? 0 : 1 - mask.data()[i];
  return mask;
}

struct Enumeration {
  double sum = 0, best_score = -INFINITY;
  std::vector<Id> best;
  std::vector<double> shares;
};

Enumeration every_path(const Tensor& emissions, const Crf& crf, const Tensor& allowed, Index length) {
  const Index tags = emissions.columns();
  const auto move = [&](Index from, Index to) -> double {
    const Index at = from * (tags + 1) + to;
    return crf.forbidden.data()[at] != 0 ? -INFINITY : crf.transitions.data()[at];
  };
  Enumeration result{.shares = std::vector<double>(emissions.count())};
  for (Index number = 0; number < std::lround(std::pow(tags, length)); ++number) {
    std::vector<Id> path(emissions.rows());
    double score = 0;
    Index before = tags;
    for (Index token = 0, rest = number; token < length; before = path[token++], rest /= tags) {
      path[token] = static_cast<Id>(rest % tags);
      const Index at = token * tags + path[token];
      score += allowed && allowed.data()[at] == 0 ? -INFINITY : emissions.data()[at] + move(before, path[token]);
    }
    if (length > 0) score += move(before, tags);
    result.sum += std::exp(score);
    for (Index token = 0; token < length; ++token) result.shares[token * tags + path[token]] += std::exp(score);
    if (score > result.best_score) std::tie(result.best_score, result.best) = std::pair(score, path);
  }
  for (double& share : result.shares) share /= result.sum;
  return result;
}

TEST_P(CrfOps, AgreeWithEveryPathCountedOut) {
  const Device device = GetParam();
  for (int seed = 0; seed < 40; ++seed) {
    SCOPED_TRACE(seed);
    const Index tags = 1 + seed % 4, length = seed / 4 % 5;
    const float size = seed < 20 ? 2 : 60;
    const Tensor emissions = random_tensor({1, 4, tags}, seed, -size, size),
                 allowed = random_mask({1, 4, tags}, seed + 100, 0.4F);
    const Crf crf{random_tensor({tags + 1, tags + 1}, seed + 200, -size, size), random_forbidden(tags + 1, seed + 300)};
    const Enumeration all = every_path(emissions, crf, {}, length), some = every_path(emissions, crf, allowed, length);

    const Sequence x{emissions.to(device), make_lengths({length}, 4, device)};
    const Crf placed{crf.transitions.to(device), crf.forbidden.to(device)};
    EXPECT_NEAR(crf_loss(x, placed, allowed.to(device)).values()[0], std::log(all.sum / some.sum), 1e-5 * size);
    for (const auto& [limits, expected] : {std::pair(Tensor(), all), std::pair(allowed.to(device), some)}) {
      EXPECT_NEAR(crf_log_norm(x, placed, limits).values()[0], std::log(expected.sum), 1e-5 * size);
      EXPECT_THAT(crf_marginals(x, placed, limits).values(), Pointwise(FloatNear(1e-4), expected.shares));
      const BestPaths paths = crf_decode(x, placed, limits);
      EXPECT_EQ(paths.tags.values<Id>(), expected.best);
      EXPECT_NEAR(paths.scores.values()[0], expected.best_score, 1e-5 * size);
    }
  }
}

TEST_P(CrfOps, GradientsWithTagsAndWithAMask) {
  for (const Index tags : {3, 35}) {
    const Sequence given = make_tags<Id>({0, any_tag, 0, 0, 9, 9, 9, 9, 0, 9, 9, 9}, {4, 0, 1}, tags, cpu);
    for (const Tensor& limits : {given.values, random_mask({3, 4, tags}, 3, 0.6F)}) {
      check_op({{random_tensor({3, 4, tags}, 1), random_tensor({tags + 1, tags + 1}, 2), given.lengths, limits,
                 random_forbidden(tags + 1, 4)},
                [](const Tensors& in) { return Tensors{crf_loss({in[0], in[2]}, {in[1], in[4]}, in[3])}; },
                2,
                {},
                3e-2F},
               GetParam());
    }
  }
}

TEST_P(CrfOps, InferenceCanBeReplayed) {
  check_op({{random_tensor({3, 40, 35}, 1), random_tensor({36, 36}, 2), make_lengths({40, 0, 7}, 40, cpu)},
            [](const Tensors& in) {
              const Sequence x{in[0], in[2]};
              return Tensors{crf_log_norm(x, {in[1]}), crf_marginals(x, {in[1]}), crf_decode(x, {in[1]}).scores};
            }},
           GetParam());
}

TEST_P(CrfOps, EachItemIsAsIfAloneWhateverThePaddingHolds) {
  constexpr Index frames = 159, tags = 5;
  const std::vector<Id> lengths{0, 1, frames};
  const Tensor emissions = random_tensor({3, frames, tags}, 1, -5, 5),
               transitions = random_tensor({tags + 1, tags + 1}, 2);
  std::vector<Id> given(3 * frames, -100);
  for (Index token = 0; token < 3 * frames; ++token) {
    if (token % frames < lengths[token / frames]) given[token] = static_cast<Id>(token % tags);
    if (given[token] < 0) std::fill_n(emissions.data() + token * tags, tags, NAN);
  }
  const auto loss_and_gradients = [&](const Tensor& x, const Sequence& labels) {
    return run_op({{x, transitions, labels.lengths, labels.values},
                   [](const Tensors& in) { return Tensors{crf_loss({in[0], in[2]}, {in[1]}, in[3])}; },
                   2},
                  GetParam());
  };
  const auto together = loss_and_gradients(emissions, make_tags(given, lengths, tags, cpu));
  std::vector<float> loss(1), demissions, dtransitions(transitions.count());
  for (Index item = 0; item < 3; ++item) {
    const Index size = std::max(lengths[item], 1);
    const std::vector own(given.begin() + item * frames, given.begin() + item * frames + size);
    const auto alone = loss_and_gradients(emissions.part(item * frames * tags, {1, size, tags}),
                                          make_tags(own, {lengths[item]}, tags, cpu));
    loss[0] += alone[0][0];
    demissions.insert(demissions.end(), alone[1].begin(), alone[1].end());
    demissions.resize((item + 1) * frames * tags);
    for (Index move = 0; move < transitions.count(); ++move) dtransitions[move] += alone[2][move];
  }
  EXPECT_LT(relative_error(together[0], loss), 1e-6);
  EXPECT_EQ(together[1], demissions);
  EXPECT_LT(relative_error(together[2], dtransitions), 1e-6);
}

TEST_P(CrfOps, TheLossIsNeverNegativeAndIsInfiniteWithoutAPath) {
  const Device device = GetParam();
  const Crf crf{random_tensor({6, 6}, 2).to(device)};
  for (int seed = 0; seed < 10; ++seed) {
    const Sequence x = whole_sequence(random_tensor({1, 159, 5}, seed, -1e4, 1e4).to(device));
    EXPECT_GE(crf_loss(x, crf, crf_decode(x, crf).tags).values()[0], 0);
    const Tensor none = Tensor::zeros(x.values.shape(), device);
    EXPECT_EQ(crf_loss(x, crf, none).values()[0], INFINITY);
    EXPECT_EQ(crf_decode(x, crf, none).scores.values()[0], -INFINITY);
  }
}

TEST_P(CrfOps, TagsAndLengthsMayHave32Or64Bits) {
  const Device device = GetParam();
  const Tensor ones = Tensor::from(std::vector<float>(16 * 20 * 5, 1), {16, 20, 5}, device);
  const auto loss = [&]<class Integer>(Integer tag, Integer length) {
    const Sequence tags = make_tags(std::vector(16 * 20, tag), std::vector(16, length), 5, device);
    return crf_loss(tags.with(ones), {Tensor::zeros({6, 6}, device)}, tags.values).values()[0];
  };
  EXPECT_EQ(loss(Id{1}, Id{20}), loss(Index{1}, Index{20}));
  EXPECT_NEAR(loss(Id{1}, Id{20}), 16 * 20 * std::log(5), 1e-2);
  EXPECT_THAT([&] { loss((Index{1} << 32) + 1, Index{20}); }, ThrowsMessage<Error>(HasSubstr("tag 4294967297")));
  EXPECT_THAT([&] { loss(Id{1}, Id{21}); },
              ThrowsMessage<Error>(HasSubstr("length 21, but its tensor is padded to 20")));
}

using Json = nlohmann::json;

Tensor matrix_of(const Json& rows) {
  std::vector<float> values;
  for (const Json& row : rows) values.insert(values.end(), row.begin(), row.end());
  return Tensor::from(values, {1, std::ssize(rows), std::ssize(rows[0])}, cpu);
}

void check_reference_case(const Json& in, const Json& expected, Device device) {
  const Tensor emissions = matrix_of(in["emissions"]).to(device);
  const Index tags = emissions.columns(), length = in["length"];
  Json moves = in["transitions"];
  moves.push_back(in.value("start_scores", std::vector<float>(tags)));
  for (Index from = 0; from <= tags; ++from)
    moves[from].push_back(from < tags && in.contains("end_scores") ? in["end_scores"][from] : Json(0));
  const Crf crf{matrix_of(moves).reshaped({tags + 1, tags + 1}).to(device)};
  const Sequence x{emissions, make_lengths({length}, emissions.rows(), device)};
  const auto expect_score = [&](const Tensor& found, double wanted) { EXPECT_NEAR(found.values()[0], wanted, 1e-5); };
  const auto expect_best = [&](const Tensor& limits, const std::string& prefix) {
    const BestPaths paths = crf_decode(x, crf, limits);
    expect_score(paths.scores, expected[prefix + "best_score"]);
    EXPECT_EQ(Json(paths.tags.part(0, {length}).values<Id>()), expected[prefix + "best_paths_all_ties"][0]);
  };
  expect_score(crf_log_norm(x, crf), expected["log_norm"]);
  expect_best({}, "");
  if (in.contains("tags")) {
    const Tensor given = make_tags<Index>(in["tags"], {length}, tags, device).values;
    expect_score(crf_loss(x, crf, given), -expected["log_likelihood"].get<double>());
    expect_score(crf_log_norm(x, crf, given), expected["sequence_score"]);
    expect_score(crf_log_norm(x, {Tensor::zeros(crf.transitions.shape(), device)}, given), expected["unary_score"]);
  }
  if (in.contains("allowed")) {
    const Tensor allowed = matrix_of(in["allowed"]).to(device);
    expect_score(crf_log_norm(x, crf, allowed), expected["multitag_score"]);
    expect_best(allowed, "constrained_");
  }
}

TEST_P(CrfOps, MatchTheReference) {
  SKIP_WITHOUT_TEST_DATA();
  const Json cases = Json::parse(read_bytes(test_data() / "reference/sequence.json"))["crf"];
  ASSERT_FALSE(cases.empty());
  for (const Json& entry : cases) {
    SCOPED_TRACE(entry["name"].get<std::string>());
    const Json& in = entry["inputs"];
    if (in.contains("emissions")) {
      check_reference_case(in, entry["expected"], GetParam());
      continue;
    }
    const auto filled = [&](const Shape& shape, float value) {
      return Tensor::from(std::vector(count_of(shape), value), shape, GetParam());
    };
    const Shape shape = in["emissions_shape"];
    const Sequence x{filled(shape, in["emissions_fill"]), make_lengths(in["lengths"], shape[1], GetParam())};
    EXPECT_EQ(Json(crf_log_norm(x, {filled({shape[2] + 1, shape[2] + 1}, in["transitions_fill"])}).values()),
              entry["expected"]["log_norm"]);
  }
}

}  // namespace
}  // namespace sonant::test
