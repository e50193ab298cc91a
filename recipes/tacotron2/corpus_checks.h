#pragma once

#include <vector>

#include "data/loaded_splits.h"
#include "tacotron2/corpus.h"

namespace sonant::tacotron2 {

using Splits = LoadedSplits<Item>;

// Whether the text fits its audio and data.max_tokens. If not, there is a finding and the item is left out.
bool check_text_length(const Item& item, const Corpus::Context& context, Findings& findings);

// One warning for all the items that are spoken at an ordinary rate, yet have fewer decoder steps than tokens.
void warn_of_large_reduction(const std::vector<Item>& items, Index reduction, Findings& findings);

}  // namespace sonant::tacotron2
