#include <gmock/gmock.h>
#include <sndfile.h>

#include <cstdint>

#include "audio/audio_file.h"
#include "support/audio_files.h"
#include "support/files.h"

namespace sonant {
namespace {

using namespace test;
using testing::AllOf;
using testing::HasSubstr;

template <class Integer>
std::string to_bytes(Integer value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

class Containers : public testing::Test {
 protected:
  static constexpr Index rate = 16'000;

  std::string encode(int format) { return read_bytes(write_audio(directory / "encoded", speech, rate, 1, format)); }
  std::string encode_mp3(const std::vector<float>& samples, Index sample_rate, int channel_count = 1) {
    return read_bytes(write_audio(directory / "encoded.mp3", samples, sample_rate, channel_count));
  }

  std::vector<float> decode(const std::string& bytes, const std::string& name = "input") {
    return read_mono(write_bytes(directory / name, bytes)).samples;
  }

  std::string get_error(const std::string& bytes, const std::string& name = "input") try {
    decode(bytes, name);
    return "";
  } catch (const AudioError& error) {
    return error.what();
  }

  static constexpr int wav = SF_FORMAT_WAV | SF_FORMAT_PCM_16;
  TemporaryFolder directory;
  std::vector<float> speech = speech_like(rate, rate, 1);
};

TEST_F(Containers, DetectsTruncationInEachContainer) {
  for (const int container : {SF_FORMAT_AIFF, SF_FORMAT_W64, SF_FORMAT_NIST, SF_FORMAT_CAF, SF_FORMAT_AU, SF_FORMAT_VOC,
                              SF_FORMAT_SVX, SF_FORMAT_AVR}) {
    const std::string bytes = encode(container | SF_FORMAT_PCM_16);
    EXPECT_EQ(decode(bytes), speech) << std::hex << container;
    for (const std::size_t size : {bytes.size() / 2, bytes.size() - 4})
      EXPECT_THAT(get_error(bytes.substr(0, size)), HasSubstr("truncated")) << std::hex << container;
  }
}

TEST_F(Containers, ReadsWavWithRoundPlaceholderLength) {
  auto make_wav = [bytes = encode(wav)](std::uint32_t length) mutable {
    return bytes.replace(4, 4, to_bytes(length + 36)).replace(40, 4, to_bytes(length));
  };
  for (const std::uint32_t length : {2'000'000'000U, 999'999'964U, 0x3fffffffU, 0xffffffdbU})
    EXPECT_EQ(decode(make_wav(length)), speech) << length;
  EXPECT_THAT(get_error(make_wav(1'987'654'320)), HasSubstr("truncated"));
}

TEST_F(Containers, ReadsAiffAndAuWrittenToPipe) {
  std::string aiff = encode(SF_FORMAT_AIFF | SF_FORMAT_PCM_16), au = encode(SF_FORMAT_AU | SF_FORMAT_PCM_16);
  EXPECT_EQ(decode(aiff.replace(aiff.find("SSND") + 4, 4, std::string("\x7f\0\0\x08", 4))), speech);
  EXPECT_EQ(decode(au.replace(8, 4, 4, '\xff')), speech);
}

TEST_F(Containers, RejectsAudioAfterEndOfWav) {
  const std::string bytes = encode(wav);
  EXPECT_THAT(get_error(bytes + bytes), HasSubstr("several WAV files"));
  EXPECT_THAT(get_error(bytes + encode_pcm16(speech)), HasSubstr("continues after the end"));
  EXPECT_THAT(get_error(bytes + std::string(5000, '\0') + encode_pcm16(speech)), HasSubstr("continues after the end"));
  EXPECT_EQ(read_selection(directory / "input", {.is_legacy = true}).samples, speech);
  for (const std::string& trailer : {std::string(5000, '\0'), "ID3\3" + std::string(5000, '\1')})
    EXPECT_EQ(decode(bytes + trailer), speech);
}

TEST_F(Containers, ReadsMp3InsideWav) {
  const std::string mp3 = encode_mp3(speech, rate), padding(mp3.size() % 2, '\0');
  std::string header = encode(wav).substr(0, 40).replace(20, 2, to_bytes<std::uint16_t>(0x55));
  header.replace(4, 4, to_bytes<std::uint32_t>(36 + mp3.size() + padding.size()));
  const std::string bytes = header + to_bytes<std::uint32_t>(mp3.size()) + mp3 + padding;
  EXPECT_EQ(decode(bytes), decode(mp3));
  EXPECT_THAT(get_error(bytes.substr(0, bytes.size() / 2)), HasSubstr("truncated"));
}

TEST_F(Containers, ConvertsConcatenatedMp3sToFirstFormat) {
  const std::string first = encode_mp3(speech, rate), stereo = encode_mp3(speech_like(88'200, 88'200, 2), 44'100, 2);
  for (const std::string& separator : {std::string(), std::string(40'000, '\0')}) {
    // Each part keeps its encoder's delay and padding, of under 0.15 s.
    EXPECT_NEAR(decode(first + separator + stereo + first).size(), 3.2 * rate, 0.2 * rate);
    EXPECT_NEAR(decode(stereo + separator + first).size(), 2.15 * 44'100, 0.15 * 44'100);
  }
  EXPECT_THAT(get_error(first + stereo.substr(0, stereo.size() / 2)), HasSubstr("truncated"));
}

TEST_F(Containers, TellsPaddingFromTruncationInMp3WithoutInfoTag) {
  std::string bytes = encode_mp3(speech, rate);
  bytes.replace(bytes.find("Xing"), 4, 4, '\0');
  EXPECT_EQ(decode(bytes + std::string(50'000, '\0')), decode(bytes));
  testing::internal::CaptureStderr();
  decode(bytes.substr(0, bytes.size() - 1));
  EXPECT_THAT(testing::internal::GetCapturedStderr(), HasSubstr("may be truncated"));
}

TEST_F(Containers, IgnoresPaddingAfterOgg) {
  const std::string bytes = encode(SF_FORMAT_OGG | SF_FORMAT_VORBIS);
  EXPECT_EQ(decode(bytes + std::string(100'000, '\0')), decode(bytes));
}

TEST_F(Containers, ReadsMpegLayersOneAndTwo) {
  // Silent mono frames of MPEG-1 at 48 kHz and 64 kbit/s.
  const auto make_stream = [](const std::string& header, std::size_t frame_bytes) {
    std::string bytes;
    for (int frame = 0; frame < 10; ++frame) bytes += header + std::string(frame_bytes - header.size(), '\0');
    return bytes;
  };
  EXPECT_EQ(decode(make_stream("\xff\xff\x24\xc0", 64)).size(), 10 * 384);
  EXPECT_EQ(decode(make_stream("\xff\xfd\x44\xc0", 192)).size(), 10 * 1152);
}

TEST_F(Containers, NamesUndecodableFormatAndFix) {
  const std::string body(2000, 'x');
  EXPECT_THAT(get_error(std::string("\0\0\0\x1c"
                                    "ftypM4A ",
                                    12) +
                            body,
                        "memo.m4a"),
              AllOf(HasSubstr("cannot be decoded (MP4 or M4A)"), HasSubstr("ffmpeg -i")));
  EXPECT_THAT(get_error("\x1a\x45\xdf\xa3" + body, "browser.wav"), HasSubstr("WebM"));
  EXPECT_THAT(get_error(body, "call.WMA"), HasSubstr("cannot be decoded (.WMA)"));
  EXPECT_THAT(get_error(body, "call.pcm"), HasSubstr("has no header"));
  EXPECT_THAT(get_error("NIST_1A\n   1024\nsample_coding -s26 pcm,embedded-shorten-v2.00\nend_head\n" + body),
              HasSubstr("Shorten"));
}

TEST_F(Containers, NamesGitLfsPointer) {
  const std::string pointer =
      "version https://git-lfs.github.com/spec/v1\noid sha256:" + std::string(64, 'a') + "\nsize 9\n";
  for (const char* name : {"a.wav", "a.mp3", "a.m4a"}) EXPECT_THAT(get_error(pointer, name), HasSubstr("git lfs pull"));
}

TEST_F(Containers, SelectsChannelAndArchiveEntry) {
  const std::string stereo = read_bytes(write_audio(directory / "a.wav", {0.5F, 0.25F, 0, -0.5F}, rate, 2));
  const fs::path archive = write_bytes(directory / "wav.ark", "a " + stereo + "b " + encode(wav));
  EXPECT_THAT(read_selection(archive, {.channel = 1, .archive_offset = 2}).samples, testing::ElementsAre(0.25F, -0.5F));
  EXPECT_EQ(read_selection(archive, {.archive_offset = std::ssize(stereo) + 4}).samples, speech);
  EXPECT_THAT([&] { read_selection(archive, {.channel = 2, .archive_offset = 2}); },
              testing::ThrowsMessage<AudioError>(HasSubstr("no such channel")));
  EXPECT_THAT([&] { read_selection(archive, {.archive_offset = 3}); },
              testing::ThrowsMessage<AudioError>(HasSubstr("no WAV file at the offset")));
}

}  // namespace
}  // namespace sonant
