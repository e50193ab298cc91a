#pragma once

#include "tagger/tag_set.h"

namespace sonant::tagger {

// Rewrites span labels in their standard form, with a warning for each spelling: 0 becomes O, b-per and PER_B become
// B-per and B-PER, and types that differ only in case become one. Labels that do not mark spans are not changed.
// `tags` is the model's tag set, whose spellings take priority, or null for the training split of a new model.
void normalize_labels(TaggedSplit& split, const TagSet* tags, Findings& findings);

}  // namespace sonant::tagger
