#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "audio/audio_file.h"
#include "audio/audio_source.h"
#include "audio/resampler.h"

struct mpg123_handle_struct;

namespace sonant {

// libmpg123 without libsndfile in between, which would let it print to standard error and stop at a guessed length.
// If files of different formats were concatenated, all are converted to the sample rate and channels of the first.
class Mp3Decoder {
 public:
  Mp3Decoder(AudioSource& source, Index start);

  const AudioFormat& format() const { return format_; }
  std::optional<Index> promised_frames() const { return promised_frames_; }

  // Interleaved, and fewer only at the end. Nothing if the stream is corrupt.
  std::optional<Index> decode(float* samples, Index frames);

 private:
  void open_stream(Index start);
  bool feed();
  bool decode_next_frame();
  bool skip_to_next_file();
  void report_incomplete_frame();
  void set_stream_rate(Index sample_rate);
  void append_samples(std::span<const float> interleaved, bool is_last);

  AudioSource& source_;
  Index stream_start_ = 0, position_ = 0;
  Index last_frame_offset_ = 0;  // in the source, of the last frame that was decoded
  std::unique_ptr<mpg123_handle_struct, void (*)(mpg123_handle_struct*)> handle_;
  AudioFormat format_;
  std::optional<Index> promised_frames_;
  std::vector<Resampler> resamplers_;  // one per channel, while the stream's sample rate is not that of `format_`
  std::vector<float> pending_;         // decoded samples that have not been returned yet
  bool has_ended_ = false;
};

}  // namespace sonant
