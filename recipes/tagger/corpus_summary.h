#pragma once

#include "tagger/tag_set.h"
#include "train/recipe.h"

namespace sonant::tagger {

// The splits' sizes, and the columns that were read, with a sample.
CorpusSummary summarize(const TaggedCorpus& corpus, const TagSet& tags);

}  // namespace sonant::tagger
