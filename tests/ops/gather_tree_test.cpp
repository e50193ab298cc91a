#include "ops/gather_tree.h"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "core/error.h"
#include "core/random.h"
#include "support/files.h"
#include "support/op_check.h"

namespace sonant::test {
namespace {

using Json = nlohmann::json;
using testing::HasSubstr;
using testing::ThrowsMessage;

SUITE_ON_EACH_DEVICE(GatherTree);

std::vector<Id> flat(const Json& nested) {
  std::vector<Id> values;
  for (const Json& item : nested)
    for (const Json& step : item) values.insert(values.end(), step.begin(), step.end());
  return values;
}

std::vector<Id> traced(const std::vector<Id>& ids, const std::vector<Id>& parents, const std::vector<Index>& lengths,
                       Index width, Id end, Device device) {
  const Shape shape{std::ssize(lengths), std::ssize(ids) / std::ssize(lengths) / width, width};
  return gather_tree(Tensor::from(ids, shape, device), Tensor::from(parents, shape, device),
                     Tensor::from(lengths, device), end)
      .values<Id>();
}

std::string position(Index batch, Index time, Index beam) {
  return "batch " + std::to_string(batch) + ", time " + std::to_string(time) + ", beam " + std::to_string(beam);
}

TEST_P(GatherTree, ABadParentIsOneErrorWithinTheLengthAndIgnoredPastIt) {
  const std::vector<Id> ids{1, 2, 3, 4, 5, 6, 1, 2, 3, 4, 5, 6}, good{0, 0, 1, 1, 0, 0, 0, 0, 1, 1, 0, 0};
  for (const Id parent : {-1, 2, 1 << 30}) {
    for (Index cell = 0; cell < 12; ++cell) {
      std::vector<Id> parents = good;
      parents[cell] = parent;
      const auto trace = [&] { return traced(ids, parents, {3, 2}, 2, 9, GetParam()); };
      if (cell >= 10) {
        EXPECT_EQ(trace(), (std::vector<Id>{2, 2, 3, 3, 5, 6, 2, 2, 3, 4, 9, 9}));
      } else {
        EXPECT_THAT(trace, ThrowsMessage<Error>(HasSubstr(position(cell / 6, cell / 2 % 3, cell % 2) + " is " +
                                                          std::to_string(parent))));
      }
    }
  }
}

TEST_P(GatherTree, EndsEveryBeamAtItsFirstEndOrItsLength) {
  constexpr Index steps = 8, width = 15;
  constexpr Id end = 5;
  const std::vector<Index> lengths{0, 1, 2, 4, 7, 8, 9, 10, 11, 0, -3};
  std::vector<Id> ids, parents;
  for (Random random(1); ids.size() < lengths.size() * steps * width;) {
    ids.push_back(static_cast<Id>(random.below(end + 1)));
    parents.push_back(static_cast<Id>(random.below(width)));
  }
  const std::vector<Id> paths = traced(ids, parents, lengths, width, end, GetParam());
  EXPECT_EQ(paths, traced(ids, parents, lengths, width, end, cpu));
  for (Index cell = 0; cell < std::ssize(paths); ++cell) {
    const Index step = cell / width % steps;
    const bool has_ended = step >= lengths[cell / width / steps] || (step > 0 && paths[cell - width] == end);
    EXPECT_TRUE(has_ended ? paths[cell] == end : paths[cell] >= 0) << cell;
  }
}

// Any values of each step can be reordered by tracing the beams' own numbers.
std::vector<Id> reordered(const Json& in, Device device) {
  const std::vector<Id> values = flat(in["values"]);
  const Index steps = std::ssize(in["values"][0]), width = std::ssize(in["values"][0][0]);
  const auto is_real = [&](Index cell) {
    return cell / width % steps < in["beam_lengths"][cell / width / steps][cell % width];
  };
  std::vector<Id> beams(values.size()), result = values;
  for (Index cell = 0; cell < std::ssize(values); ++cell) beams[cell] = static_cast<Id>(cell % width);
  std::vector<Index> lengths;
  for (const std::vector<Index> own : in["beam_lengths"]) lengths.push_back(std::ranges::max(own));
  beams = traced(beams, flat(in["parent_ids"]), lengths, width, static_cast<Id>(width), device);
  for (Index cell = 0; cell < std::ssize(values); ++cell)
    if (is_real(cell)) result[cell] = values.at(cell - cell % width + beams[cell]);
  return result;
}

TEST_P(GatherTree, MatchesTheReference) {
  SKIP_WITHOUT_TEST_DATA();
  const Json cases = Json::parse(read_bytes(test_data() / "reference/sequence.json"))["gather_tree"];
  ASSERT_FALSE(cases.empty());
  for (const Json& entry : cases) {
    SCOPED_TRACE(entry["name"].get<std::string>());
    const Json &in = entry["inputs"], &expected = entry["expected"];
    if (expected.contains("properties")) continue;  // the test above has its sizes
    const auto trace = [&] {
      return traced(flat(in["step_ids"]), flat(in["parent_ids"]), in["max_lengths"], std::ssize(in["step_ids"][0][0]),
                    in["end_token"], GetParam());
    };
    if (expected.contains("reordered")) {
      EXPECT_EQ(reordered(in, GetParam()), flat(expected["reordered"]));
    } else if (expected.contains("beams")) {
      EXPECT_EQ(trace(), flat(expected["beams"]));
    } else {
      // The reference's time is that of the step before the bad entry.
      const Json& error = expected["error"];
      EXPECT_THAT(trace, ThrowsMessage<Error>(
                             HasSubstr(position(error["batch"], error["time"].get<Index>() + 1, error["beam"]) +
                                       " is " + error["parent"].dump())));
    }
  }
}

}  // namespace
}  // namespace sonant::test
