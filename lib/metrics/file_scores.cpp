#include "metrics/file_scores.h"

#include <fmt/core.h>

#include <algorithm>
#include <span>
#include <vector>

#include "audio/audio_file.h"
#include "audio/resampler.h"
#include "core/wording.h"
#include "metrics/delay.h"

namespace sonant {
namespace {

// Most files fit in the first read, and are decoded once. The delay is estimated from it.
constexpr Index first_read_samples = Index{1} << 20, block_samples = Index{1} << 15;
constexpr Index frame_milliseconds = 32;

// A file's mono samples at `sample_rate`, or at its own rate if that is 0.
class SampleQueue {
 public:
  explicit SampleQueue(const fs::path& path, Index sample_rate = 0)
      : reader_(path), resampler_(get_file_rate(), sample_rate == 0 ? get_file_rate() : sample_rate) {}

  Index get_file_rate() const { return reader_.format().sample_rate; }

  // The next `count` samples, or fewer at the end. They are valid until the next call.
  std::span<const float> peek(Index count) {
    if (!has_ended_ && std::ssize(samples_) - first_ < count) {
      samples_.erase(samples_.begin(), samples_.begin() + first_);
      first_ = 0;
    }
    while (!has_ended_ && std::ssize(samples_) - first_ < count) {
      const std::vector<float> block = reader_.read_mean(block_samples);
      has_ended_ = block.empty();
      samples_.append_range(resampler_.process(block, has_ended_));
    }
    return std::span(samples_).subspan(first_, std::min(count, std::ssize(samples_) - first_));
  }

  void skip(Index count) {
    count = std::ssize(peek(count));
    first_ += count;
    skipped_count_ += count;
  }

  // Returns the length of the file.
  Index skip_to_end() {
    while (!peek(block_samples).empty()) skip(block_samples);
    return skipped_count_;
  }

 private:
  AudioReader reader_;
  Resampler resampler_;
  std::vector<float> samples_;
  Index first_ = 0, skipped_count_ = 0;
  bool has_ended_ = false;
};

void scan_reference(const fs::path& path, Index skipped_samples, SpeechScorer& scorer) {
  SampleQueue clean(path);
  clean.skip(skipped_samples);
  for (bool is_last = false; !is_last; clean.skip(block_samples)) {
    const std::span<const float> block = clean.peek(block_samples);
    is_last = std::ssize(block) < block_samples;
    scorer.scan_reference(block, is_last);
  }
}

}  // namespace

FileScores score_file_pair(const fs::path& clean_path, const fs::path& processed_path, bool removes_delay) {
  SampleQueue clean(clean_path);
  const Index sample_rate = clean.get_file_rate();
  SampleQueue processed(processed_path, sample_rate);
  const Index delay =
      removes_delay ? estimate_delay(clean.peek(first_read_samples), processed.peek(first_read_samples), sample_rate)
                    : 0;
  const Index lead = std::max<Index>(-delay, 0), lag = std::max<Index>(delay, 0);
  clean.skip(lead);
  processed.skip(lag);

  SpeechScorer scorer(sample_rate);
  const bool is_long = std::ssize(clean.peek(first_read_samples)) == first_read_samples;
  if (is_long) scan_reference(clean_path, lead, scorer);
  const Index block_size = is_long ? block_samples : first_read_samples;
  for (bool is_last = false; !is_last;) {
    const std::span<const float> clean_block = clean.peek(block_size), processed_block = processed.peek(block_size);
    const Index count = std::min(std::ssize(clean_block), std::ssize(processed_block));
    is_last = count < block_size;
    scorer.add(clean_block.first(count), processed_block.first(count), is_last);
    clean.skip(count);
    processed.skip(count);
  }

  // A system with a delay may lengthen its output by that delay, or keep the length and lose the end.
  const Index clean_length = clean.skip_to_end(), processed_length = processed.skip_to_end();
  const Index difference = processed_length - clean_length,
              mismatch = std::abs(difference - std::clamp(difference, -lead, lag));
  if (mismatch * 1000 >= frame_milliseconds * sample_rate) {
    throw DataError(fmt::format("{}: the pair differs in length: {} at {} Hz, but {} has {}; cut both to one length",
                                processed_path.string(), counted(processed_length, "sample"), sample_rate,
                                clean_path.string(), with_commas(clean_length)));
  }
  // Resampling rounds a length up, by as much as one sample of the lower rate.
  const Index rounding =
      processed.get_file_rate() == sample_rate ? 0 : divide_up(sample_rate, processed.get_file_rate());
  return {scorer.get_result(), sample_rate, delay, mismatch > rounding ? mismatch : 0};
}

}  // namespace sonant
