#pragma once

#include <optional>

#include "audio/audio_source.h"

namespace sonant {

// What a decoder has to be told about a file, since it trusts headers and passes over a missing end.
struct ContainerLayout {
  Index start = 0;                        // of the container, after any tags
  std::optional<Index> streamed_samples;  // where the samples start in a file whose length is a placeholder
  bool is_mp3 = false;                    // or another layer of MPEG audio
};

// Throws an AudioError if the container shows that the file is truncated, or that its format cannot be decoded. It may
// restrict `source` to the bytes that the decoder needs.
// With `is_legacy` (data.legacy_audio), audio after the end of a WAV file is ignored.
ContainerLayout inspect_container(AudioSource& source, bool is_legacy);

// Restricts `source`, a Kaldi archive, to the WAV file at `offset`. Throws an AudioError if there is none.
void select_archive_entry(AudioSource& source, Index offset);

}  // namespace sonant
