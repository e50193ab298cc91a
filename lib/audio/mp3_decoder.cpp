#include "audio/mp3_decoder.h"

#include <fmt/core.h>
#include <mpg123.h>

#include <algorithm>
#include <new>
#include <ranges>

#include "audio/mpeg_frames.h"
#include "core/log.h"

namespace sonant {

Mp3Decoder::Mp3Decoder(AudioSource& source, Index start)
    : source_(source), handle_(mpg123_new(nullptr, nullptr), mpg123_delete) {
  if (!handle_) throw std::bad_alloc();
  mpg123_param(handle_.get(), MPG123_FLAGS, MPG123_QUIET | MPG123_FORCE_FLOAT | MPG123_GAPLESS, 0);
  open_stream(start);
  long rate = 0;
  int channels = 0, encoding = 0, status = MPG123_NEED_MORE;
  while (status == MPG123_NEED_MORE && feed()) status = mpg123_getformat(handle_.get(), &rate, &channels, &encoding);
  if (status != MPG123_OK || encoding != MPG123_ENC_FLOAT_32) source_.fail_as_truncated("it has no whole MP3 frame");
  format_ = {rate, channels};
  if (const Index frames = mpg123_length(handle_.get()); frames > 0) promised_frames_ = frames;
  // From here on, libmpg123 converts any other number of channels to this one.
  mpg123_format_none(handle_.get());
  mpg123_format2(handle_.get(), 0, channels, encoding);
}

void Mp3Decoder::open_stream(Index start) {
  mpg123_open_feed(handle_.get());
  stream_start_ = position_ = last_frame_offset_ = start;
}

bool Mp3Decoder::feed() {
  const std::string bytes = source_.bytes(position_, 16384);
  position_ += std::ssize(bytes);
  return !bytes.empty() &&
         mpg123_feed(handle_.get(), reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size()) == MPG123_OK;
}

// Returns false if the stream is corrupt.
bool Mp3Decoder::decode_next_frame() {
  unsigned char* output = nullptr;
  std::size_t byte_count = 0;
  const int status = mpg123_decode_frame(handle_.get(), nullptr, &output, &byte_count);
  if (status == MPG123_OK) {
    last_frame_offset_ = stream_start_ + mpg123_framepos(handle_.get());
    append_samples({reinterpret_cast<const float*>(output), byte_count / sizeof(float)}, false);
  } else if (status == MPG123_NEW_FORMAT) {
    long rate = 0;
    mpg123_getformat(handle_.get(), &rate, nullptr, nullptr);
    set_stream_rate(rate);
  } else if (status == MPG123_NEED_MORE || status == MPG123_DONE) {
    has_ended_ = status == MPG123_DONE || !feed();
    if (has_ended_ && !promised_frames_) report_incomplete_frame();
  } else if (!skip_to_next_file()) {
    return false;
  }
  if (has_ended_) append_samples({}, true);
  return true;
}

// libmpg123 has lost synchronisation. That is harmless in padding or a tag at the end of a file, so this returns false
// only if the same file continues afterwards.
bool Mp3Decoder::skip_to_next_file() {
  const std::optional<MpegFrame> next = find_mpeg_frame(source_, last_frame_offset_ + 1, source_.size());
  has_ended_ = !next;
  if (next && next->has_info_tag) open_stream(next->offset + next->size);
  return !next || next->has_info_tag;
}

// Recordings of streams usually end like this too, so it is not an error.
void Mp3Decoder::report_incomplete_frame() {
  if (!is_followed_by_incomplete_frame(source_, last_frame_offset_)) return;
  log_warning(fmt::format("{}: the last MP3 frame is incomplete, so the file may be truncated; check its length",
                          source_.path().string()));
}

void Mp3Decoder::set_stream_rate(Index sample_rate) {
  append_samples({}, true);
  resamplers_.clear();
  if (sample_rate == format_.sample_rate) return;
  for (Index channel = 0; channel < format_.channels; ++channel)
    resamplers_.emplace_back(sample_rate, format_.sample_rate);
}

void Mp3Decoder::append_samples(std::span<const float> interleaved, bool is_last) {
  if (resamplers_.empty()) return pending_.append_range(interleaved);
  const Index start = std::ssize(pending_), channel_count = format_.channels;
  for (auto [channel, resampler] : std::views::enumerate(resamplers_)) {
    const auto input =
        interleaved | std::views::drop(channel) | std::views::stride(channel_count) | std::ranges::to<std::vector>();
    const std::vector<float> output = resampler.process(input, is_last);
    pending_.resize(start + std::ssize(output) * channel_count);
    for (const auto [frame, sample] : std::views::enumerate(output))
      pending_[start + frame * channel_count + channel] = sample;
  }
}

std::optional<Index> Mp3Decoder::decode(float* samples, Index frames) {
  while (std::ssize(pending_) < frames * format_.channels && !has_ended_) {
    if (!decode_next_frame()) return std::nullopt;
  }
  const Index count = std::min(frames * format_.channels, std::ssize(pending_));
  std::copy_n(pending_.begin(), count, samples);
  pending_.erase(pending_.begin(), pending_.begin() + count);
  return count / format_.channels;
}

}  // namespace sonant
