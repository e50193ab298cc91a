#pragma once

#include <optional>

#include "audio/audio_file.h"

namespace sonant {

// Part of a file, or all of it.
struct AudioStretch {
  fs::path path;
  std::optional<double> start, end;              // seconds; by default the recording's
  std::optional<Index> channel, archive_offset;  // as in AudioSelection

  bool is_whole() const { return !start && !end; }

  // The selected channel and archive entry, from start to end, at the file's sample rate.
  MonoAudio read_recording(bool is_legacy = false) const {
    return read_selection(path, {channel, archive_offset, is_legacy});
  }

  // From the result of `read_recording`. An AudioError if the stretch lies beyond it.
  MonoAudio cut_from(const MonoAudio& recording) const;
};

}  // namespace sonant
