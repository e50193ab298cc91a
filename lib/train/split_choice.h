#pragma once

#include <fmt/core.h>

#include <optional>

#include "data/loaded_splits.h"
#include "train/recipe.h"

// For the `read_split` and `evaluate` of a recipe.
namespace sonant {

inline WantedSplits wanted_splits(std::optional<Split> split) {
  return !split ? WantedSplits::test_or_valid : split == Split::test ? WantedSplits::test : WantedSplits::valid;
}

// The one that was loaded for `asked`. A UsageError if the corpus lacks it and no finding says so.
template <class Item>
Split loaded_split(const LoadedSplits<Item>& splits, std::optional<Split> asked, const Findings& findings) {
  if (!splits.test.empty()) return Split::test;
  if (!splits.valid.empty() || findings.has_fatal()) return Split::valid;
  throw UsageError(fmt::format("the corpus has no {0} split; name it with data.{0}, under data.root",
                               name_of(asked.value_or(Split::valid))));
}

template <class Item>
const std::vector<Item>& items_of(const LoadedSplits<Item>& splits, Split split) {
  return split == Split::test ? splits.test : splits.valid;
}

}  // namespace sonant
