#pragma once

#include "tagger/tag_set.h"

namespace sonant::tagger {

// A fatal finding if there are so many tags that the column cannot be the labels', and a warning if there is only one.
void check_tag_count(const TagSet& tags, const std::string& file, Findings& findings);

// Leaves out the sentences that are too long, or have a label that the model cannot learn.
void check_training_split(TaggedSplit& split, const TagSet& tags, Index max_tokens, Findings& findings);

// Warns of each label that the model lacks.
void check_scored_split(const TaggedSplit& split, const TagSet& tags, Findings& findings);

}  // namespace sonant::tagger
