#pragma once

#include <string>
#include <vector>

#include "core/types.h"

namespace sonant {

// Reads mono 16-bit little-endian PCM from a pipe or a file as it arrives. The samples may be raw, or inside one or
// more WAV files, whose headers and metadata are skipped. Another format or sample rate in a header is a DataError.
class PcmInput {
 public:
  PcmInput(int descriptor, Index sample_rate) : descriptor_(descriptor), sample_rate_(sample_rate) {}

  // Waits for at least one sample, and returns at most `max_sample_count`. The result is empty at the end of the input.
  std::vector<float> read_samples(Index max_sample_count);

  // After the end of the input: whether its last byte was half a sample.
  bool has_partial_sample() const { return !buffer_.empty(); }

 private:
  bool fill_buffer(Index min_size, Index max_size);
  std::string take_bytes(Index count);
  void skip_bytes(Index count);
  void start_segment();
  void read_wav_header();

  int descriptor_;
  Index sample_rate_;
  std::string buffer_;
  bool is_at_end_ = false;
  Index remaining_size_ = 0, trailer_size_ = 0;  // of the current segment's samples, and of the chunks after them
};

}  // namespace sonant
