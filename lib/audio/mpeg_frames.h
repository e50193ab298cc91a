#pragma once

#include <optional>

#include "audio/audio_source.h"

// Finds the frames of MPEG audio Layers I, II and III, without decoding them.
namespace sonant {

struct MpegFrame {
  Index offset = 0, size = 0;
  bool has_info_tag = false;            // the frame holds a Xing or Info tag, and begins an encoded file
  std::optional<Index> declared_bytes;  // the tag's length of that file, from this frame on
};

// The first frame that begins in [begin, end) and that two more frames of the same layer and sample rate follow.
std::optional<MpegFrame> find_mpeg_frame(AudioSource& source, Index begin, Index end);

// Whether the frame at `offset` is followed by one that the end of the file cuts off.
bool is_followed_by_incomplete_frame(AudioSource& source, Index offset);

// Returns the offset after any ID3v2 tags at `offset`.
Index skip_id3_tags(AudioSource& source, Index offset);

// Returns the offset at which to start decoding the stream that begins near `start`. Throws an AudioError if there is
// no stream, or if an info tag shows that it is truncated.
Index inspect_mpeg_stream(AudioSource& source, Index start);

}  // namespace sonant
