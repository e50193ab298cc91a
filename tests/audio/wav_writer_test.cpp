#include <gmock/gmock.h>
#include <sndfile.h>
#include <sys/resource.h>

#include <cmath>
#include <csignal>

#include "audio/audio_file.h"
#include "support/audio_files.h"
#include "support/files.h"

namespace sonant {
namespace {

using namespace test;

void write_wav(const fs::path& path, const AudioFormat& format, const std::vector<float>& samples) {
  WavWriter writer(path, format);
  writer.write(std::span(samples).first(format.channels));
  writer.write(std::span(samples).subspan(format.channels));
  writer.commit();
}

TEST(WavWriter, WritesBackWhatWasRead) {
  const TemporaryFolder folder;
  std::vector<float> samples = noise_like(999, 1);
  for (float& sample : samples) sample *= 9.87F;
  for (const int encoding :
       {SF_FORMAT_PCM_U8, SF_FORMAT_PCM_16, SF_FORMAT_PCM_24, SF_FORMAT_PCM_32, SF_FORMAT_FLOAT, SF_FORMAT_DOUBLE}) {
    AudioReader reader(write_audio(folder / "in.wav", samples, 22050, 3, SF_FORMAT_WAV | encoding));
    write_wav(folder / "out.wav", reader.format(), reader.read(1000));
    const SoundFile written = read_audio(folder / "out.wav");
    EXPECT_EQ(written.samples, read_audio(folder / "in.wav").samples) << encoding;
    EXPECT_EQ(written.format, SF_FORMAT_WAV | encoding);
    EXPECT_EQ(written.rate, 22050);
    EXPECT_EQ(written.channels, 3);
  }
}

TEST(WavWriter, RoundsAndSaturates) {
  const TemporaryFolder folder;
  constexpr float step = 1.0F / 32768;
  const std::vector<float> samples{1, 1e30F, -1.5F, 0.6F * step, -0.4F * step};
  write_wav(folder / "a.wav", {.sample_rate = 8000}, samples);
  EXPECT_THAT(read_audio(folder / "a.wav").samples, testing::ElementsAre(1 - step, 1 - step, -1, step, 0));
  EXPECT_EQ(encode_wav(samples, 8000), read_bytes(folder / "a.wav"));
}

TEST(WavWriter, RefusesNanAndLeavesNothing) {
  const TemporaryFolder folder;
  EXPECT_THROW(write_wav(folder / "a.wav", {.sample_rate = 8000}, {0, NAN}), Error);
  EXPECT_TRUE(fs::is_empty(folder.path()));
}

TEST(WavWriter, AFullDiskIsAnError) {
  const TemporaryFolder folder;
  rlimit before{};
  getrlimit(RLIMIT_FSIZE, &before);
  const rlimit tight{1000, before.rlim_max};
  std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &tight);
  EXPECT_THROW(write_wav(folder / "a.wav", {.sample_rate = 8000}, noise_like(1000, 1)), Error);
  setrlimit(RLIMIT_FSIZE, &before);
  EXPECT_TRUE(fs::is_empty(folder.path()));
}

TEST(EncodeWav, HasThePlainHeaderThatSimpleReadersAssume) {
  const std::string wav = encode_wav(std::vector<float>(10), 8000);
  EXPECT_EQ(wav.size(), 44 + 20);
  EXPECT_EQ(wav.substr(8, 8), "WAVEfmt ");
  EXPECT_EQ(wav.substr(36, 4), "data");
}

}  // namespace
}  // namespace sonant
