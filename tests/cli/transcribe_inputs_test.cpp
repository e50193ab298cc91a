#include "cli/tiny_workspace.h"

namespace sonant::test {
namespace {

class TranscribeInputs : public TinyWorkspace {
 protected:
  Outcome transcribe(const std::string& input) const {
    return run({"transcribe", "tiny/format1/transducer-model.safetensors", input});
  }
};

TEST_F(TranscribeInputs, EscapesNamesAndReportsUndecodableFiles) {
  for (const char* name : {"in/=1+1.wav", "in/a\tb\x1b[2J.wav"}) write_audio(at(name), std::vector<float>(rate), rate);
  write_bytes(at("in/memo.m4a"), "....ftypM4A ");
  const Outcome outcome = transcribe("in");
  EXPECT_TRUE(
      outcome.is(3, {"in/memo.m4a: the file's format cannot be decoded", "ffmpeg", "1 file could not be read"}));
  EXPECT_EQ(outcome.output, "'=1+1\t\na\\tb\\x1b[2J\t\n");
}

TEST_F(TranscribeInputs, HearsChannelsOfOppositePolarity) {
  const std::vector<float> mono = speech_like(rate, rate, 1);
  std::vector<float> stereo;
  for (const float sample : mono) stereo.insert(stereo.end(), {sample, -sample});
  write_audio(at("mono/a.wav"), mono, rate);
  write_audio(at("stereo/a.wav"), stereo, rate, 2);
  const std::string expected = transcribe("mono").output;
  EXPECT_NE(expected, "a\t\n");
  EXPECT_EQ(transcribe("stereo").output, expected);
}

}  // namespace
}  // namespace sonant::test
