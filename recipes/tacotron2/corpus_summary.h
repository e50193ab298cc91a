#pragma once

#include "tacotron2/corpus_checks.h"

namespace sonant::tacotron2 {

// `symbols` are the table's, in id order.
CorpusSummary summarize(const Splits& splits, const std::vector<std::string>& symbols, Index sample_rate);

}  // namespace sonant::tacotron2
