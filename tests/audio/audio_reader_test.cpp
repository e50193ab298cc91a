#include <gmock/gmock.h>
#include <sndfile.h>

#include <cstring>
#include <limits>

#include "audio/audio_file.h"
#include "support/audio_files.h"
#include "support/files.h"

namespace sonant {
namespace {

using namespace test;
using testing::HasSubstr;

class Reading : public testing::Test {
 protected:
  std::string bytes_as(const std::string& name, int format = 0) {
    return read_bytes(write_audio(folder / name, speech, 16000, 1, format));
  }

  std::vector<float> samples_of(const std::string& bytes) {
    return read_mono(write_bytes(folder / "x", bytes)).samples;
  }

  // The error's message, which must be all that the user sees.
  static std::string fault_of(const fs::path& path) {
    std::string message;
    testing::internal::CaptureStderr();
    try {
      read_mono(path);
    } catch (const AudioError& error) {
      message = error.what();
      EXPECT_THAT(message, HasSubstr(path.string()));
    }
    EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
    return message;
  }

  static void patch(std::string& bytes, std::size_t offset, std::uint32_t value) {
    std::memcpy(bytes.data() + offset, &value, sizeof value);
  }

  TemporaryFolder folder;
  std::vector<float> speech = speech_like(48000, 16000, 1);
};

TEST_F(Reading, LosslessFormatsGiveTheSameSamples) {
  for (const int format :
       {SF_FORMAT_WAV | SF_FORMAT_PCM_16, SF_FORMAT_WAV | SF_FORMAT_PCM_24, SF_FORMAT_WAV | SF_FORMAT_PCM_32,
        SF_FORMAT_WAV | SF_FORMAT_FLOAT, SF_FORMAT_WAV | SF_FORMAT_DOUBLE,
        SF_FORMAT_WAV | SF_FORMAT_PCM_16 | SF_ENDIAN_BIG, SF_FORMAT_WAVEX | SF_FORMAT_PCM_24,
        SF_FORMAT_RF64 | SF_FORMAT_PCM_16, SF_FORMAT_FLAC | SF_FORMAT_PCM_16, SF_FORMAT_FLAC | SF_FORMAT_PCM_24}) {
    const std::string bytes = bytes_as("a", format);
    EXPECT_EQ(samples_of(bytes), speech) << std::hex << format;
    EXPECT_THAT(fault_of(write_bytes(folder / "cut", bytes.substr(0, bytes.size() - 3))), HasSubstr("truncated"));
  }
}

TEST_F(Reading, CompressedFilesKeepTheirLengthAndShowTruncation) {
  for (const char* name : {"a.flac", "a.ogg", "a.opus", "a.mp3"}) {
    const std::string bytes = bytes_as(name);
    EXPECT_EQ(samples_of(bytes).size(), speech.size()) << name;
    EXPECT_THAT(fault_of(write_bytes(folder / name, bytes.substr(0, bytes.size() * 3 / 4))), HasSubstr("truncated"));
  }
}

TEST_F(Reading, AWavWrittenToAPipeIsReadToItsEnd) {
  for (const std::uint32_t placeholder : {0xffffffffU, 0x7ffff000U, 0x7fffffffU, 0U}) {
    std::string bytes = bytes_as("a.wav");
    patch(bytes, 4, placeholder == 0xffffffff ? placeholder : placeholder + 36);
    patch(bytes, 40, placeholder);
    EXPECT_EQ(samples_of(bytes), speech) << placeholder;
  }
}

TEST_F(Reading, ExtraChunksAreNotSamples) {
  const std::string odd_chunk("note\3\0\0\0abc\0", 12);
  std::string bytes = bytes_as("a.wav").insert(36, odd_chunk) + odd_chunk;
  patch(bytes, 4, bytes.size() - 8);
  EXPECT_EQ(samples_of(bytes), speech);
}

TEST_F(Reading, AnMp3IsReadPastAWrongLength) {
  const std::string tagged = bytes_as("a.mp3");
  EXPECT_GE(samples_of(tagged + tagged).size(), 2 * speech.size());
  std::string untagged = tagged;
  untagged.replace(untagged.find("Xing"), 4, 4, '\0');
  EXPECT_GE(samples_of(untagged).size(), speech.size());
  const std::string padded_id3 = std::string("ID3\3\0\0\0\0\0\12", 10) + std::string(30, '\0');
  EXPECT_EQ(samples_of(padded_id3 + tagged).size(), speech.size());
}

TEST_F(Reading, AnMp3HasLibsndfilesSamplesAndItsDamageIsNotPrinted) {
  std::string bytes = bytes_as("a.mp3");
  const std::vector<float> expected = read_audio(folder / "a.mp3").samples;
  EXPECT_THAT(samples_of(bytes), testing::Pointwise(testing::FloatNear(1e-6F), expected));
  testing::internal::CaptureStderr();
  EXPECT_EQ(samples_of(bytes + std::string(3000, 'x')).size(), expected.size());
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
  EXPECT_THAT(fault_of(write_bytes(folder / "a.mp3", bytes.replace(1000, 1500, 1500, 'x'))), HasSubstr("damaged"));
}

TEST_F(Reading, ARecordingOfManyHoursIsRefusedByItsHeader) {
  std::string bytes = bytes_as("a.flac");
  bytes[22] = 0x7f;  // a high byte of the number of samples
  EXPECT_THAT(fault_of(write_bytes(folder / "a.flac", bytes)), HasSubstr("too long to hold in memory (over 6 h"));
}

TEST_F(Reading, JoinedOggStreamsAreNotCutToTheFirst) {
  EXPECT_THAT(fault_of(write_bytes(folder / "c.ogg", bytes_as("a.ogg") + bytes_as("b.ogg"))), HasSubstr("several"));
}

TEST_F(Reading, WhatIsNotAudioIsNamed) {
  const std::string text(5000, 'a');
  for (const char* name : {"a.wav", "a.mp3"}) {
    for (const char* start : {"", "\xff\xfe", "ID3"}) {
      EXPECT_THAT(fault_of(write_bytes(folder / name, start + text)), HasSubstr("not audio"));
    }
  }
  EXPECT_THAT(fault_of(write_bytes(folder / "a.wav", "")), HasSubstr("empty"));
  EXPECT_THAT(fault_of(write_audio(folder / "a.wav", {}, 16000)), HasSubstr("empty"));
  EXPECT_THAT(fault_of(folder / "missing.wav"), HasSubstr("does not exist"));
  EXPECT_THAT(fault_of(folder.path()), HasSubstr("a folder"));
}

TEST_F(Reading, FloatsMayExceedFullScaleWithinReason) {
  const auto file_with = [&](float value) {
    speech[40000] = value;
    return write_audio(folder / "a.wav", speech, 16000, 1, SF_FORMAT_WAV | SF_FORMAT_FLOAT);
  };
  EXPECT_EQ(read_mono(file_with(-3.5F)).samples[40000], -3.5F);
  EXPECT_THAT(fault_of(file_with(12000)), HasSubstr("beyond full scale (12000 at 2.500 s)"));
  EXPECT_THAT(fault_of(file_with(std::numeric_limits<float>::quiet_NaN())), HasSubstr("NaN at 2.500 s"));
  EXPECT_THAT(fault_of(file_with(std::numeric_limits<float>::infinity())), HasSubstr("not finite"));
}

TEST_F(Reading, AbsurdFormatsAreRefused) {
  EXPECT_THAT(fault_of(write_audio(folder / "a.wav", speech, 1)), HasSubstr("sample rate"));
  EXPECT_THAT(fault_of(write_audio(folder / "a.wav", speech, 100'000'000)), HasSubstr("sample rate"));
  EXPECT_THAT(fault_of(write_audio(folder / "a.wav", speech, 16000, 1000)), HasSubstr("1,000 channels"));
}

TEST_F(Reading, PiecesAreInterleavedAndAddUpToTheFile) {
  AudioReader reader(write_audio(folder / "a.flac", speech, 44100, 2, SF_FORMAT_FLAC | SF_FORMAT_PCM_24));
  EXPECT_EQ(reader.format().sample_rate, 44100);
  EXPECT_EQ(reader.format().channels, 2);
  EXPECT_EQ(reader.format().depth, SampleDepth::pcm24);
  std::vector<float> all;
  for (std::vector<float> piece; !(piece = reader.read(777)).empty();)
    all.insert(all.end(), piece.begin(), piece.end());
  EXPECT_EQ(all, speech);
}

TEST_F(Reading, MonoIsTheMeanAtTheRateAskedFor) {
  const fs::path path = write_audio(folder / "a.wav", {0.5F, 0, -0.25F, -0.5F}, 8000, 2);
  EXPECT_THAT(read_mono(path).samples, testing::ElementsAre(0.25F, -0.375F));
  const MonoAudio audio = read_mono(path, 16000);
  EXPECT_EQ(audio.samples.size(), 4);
  EXPECT_EQ(audio.sample_rate, 16000);
  EXPECT_EQ(audio.source_channels, 2);
}

}  // namespace
}  // namespace sonant
