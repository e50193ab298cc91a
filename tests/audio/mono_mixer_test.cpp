#include <gtest/gtest.h>

#include <array>
#include <ranges>

#include "audio/audio_file.h"
#include "support/audio_files.h"
#include "support/files.h"

namespace sonant {
namespace {

using namespace test;

class MixDown : public testing::Test {
 protected:
  static constexpr Index rate = 2000;

  template <class RightChannel>
  fs::path write_stereo(const RightChannel& compute_right) {
    std::vector<float> interleaved;
    for (const auto [frame, sample] : std::views::enumerate(left))
      interleaved.append_range(std::array{sample, compute_right(frame)});
    return write_audio(directory / "stereo.wav", interleaved, rate, 2);
  }

  TemporaryFolder directory;
  std::vector<float> left = speech_like(10 * rate, rate, 1);
};

TEST_F(MixDown, InvertsOppositeChannelInFilesAndStreams) {
  const fs::path path = write_stereo([&](Index frame) { return -left[frame]; });
  EXPECT_EQ(read_mono(path).samples, left);
  AudioReader reader(path);
  std::vector<float> streamed;
  for (std::vector<float> block; !(block = reader.read_mean(333)).empty();) streamed.append_range(block);
  EXPECT_EQ(streamed, left);
}

TEST_F(MixDown, FollowsPolarityChangeInSplicedRecording) {
  const auto compute_right = [&](Index frame) { return frame / (4 * rate) == 1 ? -left[frame] : left[frame]; };
  EXPECT_EQ(read_mono(write_stereo(compute_right)).samples, left);
}

TEST_F(MixDown, AveragesIndependentChannelsWithOppositeOffsets) {
  const std::vector<float> noise = noise_like(std::ssize(left), 2);
  for (float& sample : left) sample += 0.25F;
  const std::vector<float> mono = read_mono(write_stereo([&](Index frame) { return noise[frame] - 0.25F; })).samples;
  for (const auto [mixed, first, second] : std::views::zip(mono, left, noise))
    ASSERT_EQ(mixed, (first + second - 0.25F) / 2);
}

TEST_F(MixDown, LegacyAudioKeepsPlainMean) {
  const fs::path path = write_stereo([&](Index frame) { return -left[frame]; });
  EXPECT_EQ(read_selection(path, {.is_legacy = true}).samples, std::vector<float>(left.size()));
}

}  // namespace
}  // namespace sonant
