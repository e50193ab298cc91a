#pragma once

#include "tacotron2/corpus_source.h"

namespace sonant::tacotron2 {

// Takes a dump's ids and mels as they are, and gives a new vocabulary its table. Null, after a fatal finding, if the
// dump as a whole does not fit the settings or the model.
std::unique_ptr<MelSource> open_dump(const DumpDescription& dump, const Corpus::Context& context,
                                     Vocabulary& vocabulary, CacheUse use, Findings& findings);

}  // namespace sonant::tacotron2
