#pragma once

#include "data/transcribed_corpus.h"

namespace sonant {

// Sets dump.symbols and dump.speakers from a TensorFlowTTS mapper. Leaves them empty after a fatal diagnostic.
void read_dump_mapper(const fs::path& path, DumpDescription& dump, Findings& findings);

}  // namespace sonant
