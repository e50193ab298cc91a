#include <fmt/core.h>
#include <sndfile.h>

#include <algorithm>
#include <cmath>
#include <mutex>
#include <ranges>

#include "audio/audio_file.h"
#include "audio/audio_source.h"
#include "audio/containers.h"
#include "audio/mono_mixer.h"
#include "audio/mp3_decoder.h"
#include "audio/resampler.h"
#include "core/vectors.h"
#include "core/wording.h"

namespace sonant {
namespace {

constexpr Index block_samples = 32768;

// A header cannot claim more memory than this before its samples have been seen.
constexpr Index most_reserved_samples = Index{1} << 24;

// Of a recording that is read whole. A small FLAC file can stand for days of silence.
constexpr Index longest_whole_hours = 6, most_whole_samples = Index{1} << 30;

// The file from `start` on, as libsndfile sees it.
struct Window {
  AudioSource& source;
  Index start = 0, position = 0;

  Index size() const { return source.size() - start; }

  Index seek(Index offset, int whence) {
    const Index origin = whence == SEEK_SET ? 0 : whence == SEEK_CUR ? position : size();
    if (offset < -origin || offset > SF_COUNT_MAX - start - origin) return -1;
    return position = origin + offset;
  }

  Index read(void* destination, Index count) {
    const Index got = source.read(start + position, count, destination);
    position += got;
    return got;
  }
};

struct CloseSound {
  void operator()(SNDFILE* file) const { sf_close(file); }
};
using SoundHandle = std::unique_ptr<SNDFILE, CloseSound>;

SoundHandle open_sound(Window& window, SF_INFO& info) {
  static SF_VIRTUAL_IO callbacks{
      .get_filelen = [](void* self) { return static_cast<Window*>(self)->size(); },
      .seek = [](sf_count_t offset, int whence,
                 void* self) { return static_cast<Window*>(self)->seek(offset, whence); },
      .read = [](void* into, sf_count_t count, void* self) { return static_cast<Window*>(self)->read(into, count); },
      .tell = [](void* self) { return static_cast<Window*>(self)->position; }};
  static std::mutex mutex;  // the reason for a failure to open is a global
  const std::lock_guard lock(mutex);
  SoundHandle file(sf_open_virtual(&callbacks, SFM_READ, &info, &window));
  window.source.throw_if_failed();
  if (file) return file;
  if (sf_error(nullptr) == SF_ERR_UNRECOGNISED_FORMAT) window.source.fail_as_not_audio();
  throw AudioError(window.source.path(), "the file's header is damaged, or names an unknown encoding",
                   sf_strerror(nullptr), "copy it again, or convert it to WAV or FLAC");
}

SampleDepth depth_of(int encoding) {
  if (encoding == SF_FORMAT_PCM_U8 || encoding == SF_FORMAT_PCM_S8) return SampleDepth::pcm8;
  if (encoding == SF_FORMAT_PCM_24) return SampleDepth::pcm24;
  if (encoding == SF_FORMAT_PCM_32) return SampleDepth::pcm32;
  if (encoding == SF_FORMAT_FLOAT) return SampleDepth::float32;
  if (encoding == SF_FORMAT_DOUBLE) return SampleDepth::float64;
  return SampleDepth::pcm16;
}

class Decoder {
 public:
  explicit Decoder(const fs::path& path, const AudioSelection& selection = {})
      : source_(path), window_{source_}, mixer_(!selection.is_legacy) {
    if (selection.archive_offset) select_archive_entry(source_, *selection.archive_offset);
    const ContainerLayout layout = inspect_container(source_, selection.is_legacy);
    if (layout.is_mp3) {
      format_ = mp3_.emplace(source_, layout.start).format();
      info_.frames = mp3_->promised_frames().value_or(SF_COUNT_MAX);
    } else {
      window_.start = layout.start;
      file_ = open_sound(window_, info_);
      if (layout.streamed_samples) reopen_without_header(*layout.streamed_samples);
      format_ = {info_.samplerate, info_.channels, depth_of(encoding())};
    }
    check_format();
  }

  const AudioFormat& format() const { return format_; }

  std::vector<float> read(Index frames) {
    frames = std::clamp<Index>(frames, 0, info_.frames - frames_read_);
    const Index channels = format_.channels;
    std::vector<float> samples;
    if (info_.frames != SF_COUNT_MAX) samples.reserve(std::min(frames, most_reserved_samples / channels) * channels);
    while (frames > 0 && !ended_) {
      const Index wanted = std::min(frames, block_samples / channels), used = std::ssize(samples);
      samples.resize(used + wanted * channels);
      const Index got = decode(samples.data() + used, wanted);
      samples.resize(used + got * channels);
      frames -= got;
      frames_read_ += got;
      ended_ = got < wanted;
    }
    if (ended_ || info_.frames == 0) check_length();
    return samples;
  }

  std::vector<float> read_mean(Index frames) {
    if (format_.channels == 1) return read(frames);
    std::vector<float> samples;
    while (std::ssize(samples) < frames) {
      if (unread_mix_.empty())
        unread_mix_ = mix_ = mixer_.mix(read(MonoMixer::get_block_frames(format_)), format_.channels);
      if (unread_mix_.empty()) break;
      const Index count = std::min(frames - std::ssize(samples), std::ssize(unread_mix_));
      samples.append_range(unread_mix_.first(count));
      unread_mix_ = unread_mix_.subspan(count);
    }
    return samples;
  }

  std::vector<float> read_channel(Index channel, Index frames) {
    return read(frames) | std::views::drop(channel) | std::views::stride(format_.channels) |
           std::ranges::to<std::vector>();
  }

  std::optional<Index> promised_frames() const {
    return info_.frames == SF_COUNT_MAX ? std::nullopt : std::optional<Index>(info_.frames);
  }

 private:
  int encoding() const { return info_.format & SF_FORMAT_SUBMASK; }
  bool is_lossy() const { return mp3_ || encoding() >= SF_FORMAT_VORBIS; }

  std::string time_of(Index frame) const {
    return fmt::format("{:.3f} s", static_cast<double>(frame) / static_cast<double>(format_.sample_rate));
  }

  // libsndfile would stop at the placeholder, so plain samples are read as raw ones, up to the end of the file.
  void reopen_without_header(Index start) {
    const bool is_big_endian = sf_command(file_.get(), SFC_RAW_DATA_NEEDS_ENDSWAP, nullptr, 0) == SF_TRUE;
    const int order = is_big_endian ? SF_ENDIAN_BIG : SF_ENDIAN_LITTLE;
    if (encoding() > SF_FORMAT_ALAW) return;
    info_.format = SF_FORMAT_RAW | encoding() | order;
    file_.reset();
    window_.start = start;
    window_.position = 0;
    file_ = open_sound(window_, info_);
  }

  void check_format() const {
    if (format_.sample_rate < lowest_sample_rate || format_.sample_rate > highest_sample_rate) {
      throw AudioError(source_.path(), "the sample rate is out of range", with_commas(format_.sample_rate) + " Hz",
                       fmt::format("export it again at {} to {} Hz", with_commas(lowest_sample_rate),
                                   with_commas(highest_sample_rate)));
    }
    if (format_.channels > most_channels) {
      throw AudioError(source_.path(), "the file has too many channels", counted(format_.channels, "channel"),
                       fmt::format("export it again with at most {}", most_channels));
    }
  }

  Index decode(float* samples, Index frames) {
    const bool is_short = encoding() == SF_FORMAT_PCM_16;
    const std::optional<Index> got = mp3_       ? mp3_->decode(samples, frames)
                                     : is_short ? decode_shorts(samples, frames)
                                                : sf_readf_float(file_.get(), samples, frames);
    source_.throw_if_failed();
    if (!got || (file_ && sf_error(file_.get()) != SF_ERR_NO_ERROR))
      source_.fail_as_truncated("it cannot be decoded beyond " + time_of(frames_read_ + got.value_or(0)));
    if (!is_short) check_samples({samples, samples + *got * format_.channels});
    return *got;
  }

  // libsndfile's own conversion makes a system call every 8 kB.
  Index decode_shorts(float* samples, Index frames) {
    shorts_.resize(frames * format_.channels);
    const Index got = sf_readf_short(file_.get(), shorts_.data(), frames);
    vectorized([samples, shorts = shorts_.data(), count = got * format_.channels] {
      for (Index sample = 0; sample < count; ++sample) samples[sample] = static_cast<float>(shorts[sample]) / 32768;
    });
    return got;
  }

  void check_samples(std::span<const float> samples) const {
    const auto bad = std::ranges::find_if_not(samples, [](float value) { return std::abs(value) <= largest_sample; });
    if (bad == samples.end()) return;
    const std::string where = time_of(frames_read_ + (bad - samples.begin()) / format_.channels);
    if (!std::isfinite(*bad)) {
      throw AudioError(source_.path(), "the file holds samples that are not finite",
                       fmt::format("{} at {}", std::isnan(*bad) ? "NaN" : "infinity", where),
                       "export it again from its source, or remove it");
    }
    throw AudioError(source_.path(), "the samples are far beyond full scale", fmt::format("{:g} at {}", *bad, where),
                     "scale them to lie between -1 and 1; divide 16-bit values by 32768");
  }

  void check_length() const {
    // Lossy codecs count their delay and padding in different ways.
    const Index slack = is_lossy() ? format_.sample_rate / 10 : 0;
    if (info_.frames != SF_COUNT_MAX && frames_read_ < info_.frames - slack) {
      source_.fail_as_truncated(
          fmt::format("its header promises {}, and {} are there", time_of(info_.frames), time_of(frames_read_)));
    }
    if (frames_read_ == 0) {
      throw AudioError(source_.path(), "the file is empty", "a header and no samples",
                       "copy or export it again, or remove it");
    }
  }

  AudioSource source_;
  Window window_;
  SF_INFO info_{};
  SoundHandle file_;
  std::optional<Mp3Decoder> mp3_;  // in its place
  AudioFormat format_;
  std::vector<short> shorts_;
  MonoMixer mixer_;
  std::vector<float> mix_;
  std::span<const float> unread_mix_;
  Index frames_read_ = 0;
  bool ended_ = false;
};

}  // namespace

struct AudioReader::State {
  Decoder decoder;
};

AudioReader::AudioReader(const fs::path& path) : state_(new State{Decoder(path)}) {}
AudioReader::~AudioReader() = default;
const AudioFormat& AudioReader::format() const { return state_->decoder.format(); }
Index AudioReader::estimated_frame_count() const { return state_->decoder.promised_frames().value_or(0); }
std::vector<float> AudioReader::read(Index frames) { return state_->decoder.read(frames); }
std::vector<float> AudioReader::read_mean(Index frames) { return state_->decoder.read_mean(frames); }

MonoAudio read_selection(const fs::path& path, const AudioSelection& selection) {
  Decoder decoder(path, selection);
  const Index channel_count = decoder.format().channels;
  if (selection.channel && (*selection.channel < 0 || *selection.channel >= channel_count)) {
    throw AudioError(path, "the recording has no such channel",
                     fmt::format("channel {} of {}", *selection.channel, counted(channel_count, "channel")),
                     "correct the channel's number; the first is 0");
  }
  MonoAudio audio{{}, decoder.format().sample_rate, selection.channel ? 1 : channel_count};
  const Index max_frames = std::min(longest_whole_hours * 3600 * audio.sample_rate, most_whole_samples);
  const auto check_frame_count = [&](Index frames) {
    if (frames <= max_frames) return;
    throw AudioError(path, "the recording is too long to hold in memory",
                     "over " + duration_text(static_cast<double>(max_frames) / static_cast<double>(audio.sample_rate)),
                     "cut it into shorter files");
  };
  check_frame_count(decoder.promised_frames().value_or(0));
  if (selection.channel) {
    for (std::vector<float> block; std::ssize(audio.samples) <= max_frames &&
                                   !(block = decoder.read_channel(*selection.channel, block_samples)).empty();)
      audio.samples.append_range(block);
  } else {
    audio.samples = decoder.read_mean(max_frames + 1);
  }
  check_frame_count(std::ssize(audio.samples));
  return audio;
}

MonoAudio read_mono(const fs::path& path, Index sample_rate) {
  MonoAudio audio = read_selection(path, {});
  if (sample_rate == 0 || sample_rate == audio.sample_rate) return audio;
  return {resample(audio.samples, audio.sample_rate, sample_rate), sample_rate, audio.source_channels};
}

}  // namespace sonant
