#include <fcntl.h>
#include <gmock/gmock.h>

#include <cstdint>
#include <string>
#include <vector>

#include "audio/audio_file.h"
#include "audio/pcm_input.h"
#include "audio/wav_metadata.h"
#include "support/audio_files.h"
#include "support/files.h"

namespace sonant {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr Index sample_rate = 8000;

std::string encode_size(std::uint32_t size) { return {reinterpret_cast<const char*>(&size), sizeof size}; }

std::string make_chunk(const std::string& id, const std::string& body) {
  return id + encode_size(body.size()) + body + std::string(body.size() % 2, '\0');
}

class WavChunks : public testing::Test {
 protected:
  // Returns a WAV file of `samples` with other chunks before and after them.
  std::string make_wav(const std::string& leading_chunks, const std::string& trailing_chunks) const {
    const std::string plain = encode_wav(samples, sample_rate);
    return make_chunk("RIFF", plain.substr(8, 28) + leading_chunks + plain.substr(36) + trailing_chunks);
  }

  std::string read_metadata(const std::string& bytes) const {
    return read_broadcast_metadata(test::write_bytes(directory / "in.wav", bytes));
  }

  std::vector<float> read_stream(const std::string& bytes) const {
    const FileDescriptor file(test::write_bytes(directory / "stream", bytes), O_RDONLY, "read");
    PcmInput input(file.get(), sample_rate);
    std::vector<float> result;
    for (std::vector<float> block; !(block = input.read_samples(7)).empty();) result.append_range(block);
    return result;
  }

  const test::TemporaryFolder directory;
  const std::vector<float> samples = test::noise_like(100, 1);
  const std::string bext = make_chunk("bext", std::string(603, 'b')), ixml = make_chunk("iXML", "<BWFXML/>");
  const std::string tags = make_chunk("LIST", "INFO");
};

TEST_F(WavChunks, ReadsMetadataOnBothSidesOfTheSamples) {
  EXPECT_EQ(read_metadata(make_wav(bext + make_chunk("PEAK", "stale"), ixml + tags)), bext + ixml + tags);
  EXPECT_EQ(read_metadata(make_wav(bext.substr(0, bext.size() - 1), ixml)), bext + ixml) << "without padding";
  EXPECT_EQ(read_metadata(make_wav(bext, ixml.substr(0, 12))), bext) << "with a truncated chunk";
  EXPECT_EQ(read_metadata(make_wav(tags, "")), "");
}

TEST_F(WavChunks, WritesMetadataBeforeTheSamples) {
  WavWriter writer(directory / "out.wav", {.sample_rate = sample_rate}, bext + ixml);
  writer.write(samples);
  writer.commit();
  EXPECT_EQ(test::read_bytes(directory / "out.wav"), make_wav(bext + ixml, ""));
}

TEST_F(WavChunks, StreamGivesOnlyTheSamples) {
  EXPECT_EQ(read_stream(encode_pcm16(samples)), samples);
  EXPECT_EQ(read_stream(make_wav(bext, ixml)), samples);
  std::vector<float> repeated = samples;
  repeated.append_range(samples);
  EXPECT_EQ(read_stream(make_wav("", tags) + make_wav(tags, "")), repeated);
  for (const std::uint32_t placeholder : {0U, 2'000'000'000U, 0x7fffffffU, 0xffffffffU}) {
    const std::string size = encode_size(placeholder);
    EXPECT_EQ(read_stream(make_wav("", "").replace(4, 4, size).replace(40, 4, size)), samples) << placeholder;
  }
}

TEST_F(WavChunks, StreamRejectsOtherFormats) {
  EXPECT_THAT([&] { read_stream(encode_wav(samples, 44'100)); }, ThrowsMessage<DataError>(HasSubstr("--rate 44100")));
  EXPECT_THAT([&] { read_stream(make_wav("", "").replace(22, 1, "\2")); },
              ThrowsMessage<DataError>(HasSubstr("2 channels")));
  EXPECT_THAT([&] { read_stream(make_wav("", "").substr(0, 40)); },
              ThrowsMessage<DataError>(HasSubstr("ended inside")));
  const std::string flac = test::read_bytes(test::write_audio(directory / "in.flac", samples, sample_rate));
  EXPECT_THAT([&] { read_stream(flac); }, ThrowsMessage<DataError>(HasSubstr("FLAC")));
}

}  // namespace
}  // namespace sonant
