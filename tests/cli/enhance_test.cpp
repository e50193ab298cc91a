#include <sndfile.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "cli/workspace.h"
#include "io/safetensors.h"

namespace sonant::test {
namespace {

class Enhance : public Workspace {
 protected:
  // A mask model that gives `low` below 4 kHz and `high` above, whatever it hears.
  void make_model(double low, double high) const {
    ASSERT_TRUE(train().is(0));
    const SafetensorsFile trained(at("run/model.safetensors"));
    StoredTensors tensors = trained.tensors();
    std::vector<float> logits(257);
    for (std::size_t bin = 0; bin < logits.size(); ++bin) {
      const double gain = bin < 128 ? low : high;
      logits[bin] = static_cast<float>(std::clamp(std::log(gain / (1 - gain)), -40.0, 40.0));
    }
    const std::string zeros(tensors.at("output.weight").bytes.size(), '\0');
    tensors.at("output.weight").bytes = zeros;
    tensors.at("output.bias").bytes = {reinterpret_cast<const char*>(logits.data()), logits.size() * sizeof(float)};
    Metadata metadata = trained.metadata();
    metadata.erase("checksum");
    write_safetensors(at("fixed.safetensors"), tensors, metadata);
  }

  Outcome enhance(const Words& inputs, const std::string& out = "out") const {
    return run(Words{"enhance", "fixed.safetensors", "--out", out} + inputs);
  }
};

float largest_difference(const std::vector<float>& a, const std::vector<float>& b, std::size_t margin = 0) {
  if (a.size() != b.size()) return INFINITY;
  float largest = 0;
  for (std::size_t i = margin; i + margin < a.size(); ++i) largest = std::max(largest, std::abs(a[i] - b[i]));
  return largest;
}

TEST_F(Enhance, UnitGainReturnsEverySampleAtAnyLength) {
  make_model(1, 1);
  for (const Index samples : {1, 255, 257, 16'001, 300'000})
    add_noise("in/" + std::to_string(samples) + ".wav", samples);
  ASSERT_TRUE(enhance({"in"}).is(0, {"wrote 5 files to out"}));
  for (const std::string& name : files_in("in"))
    EXPECT_TRUE(read_audio(at("out") / name).samples == read_audio(at("in") / name).samples) << name;
}

TEST_F(Enhance, KeepsRateLengthChannelsAndDepth) {
  struct Case {
    std::string name;
    Index rate;
    int channels, container, depth;
  };
  const std::vector<Case> cases{{"phone.wav", 8000, 1, SF_FORMAT_WAV, SF_FORMAT_PCM_U8},
                                {"disc.flac", 44'100, 2, SF_FORMAT_FLAC, SF_FORMAT_PCM_16},
                                {"studio.flac", 48'000, 2, SF_FORMAT_FLAC, SF_FORMAT_PCM_24},
                                {"deep.wav", 22'050, 1, SF_FORMAT_WAV, SF_FORMAT_PCM_32},
                                {"array.wav", 96'000, 3, SF_FORMAT_WAV, SF_FORMAT_FLOAT}};
  make_model(1, 1);
  for (const Case& one : cases) {
    write_audio(at("in") / one.name, noise_like(Index{5003} * one.channels, 1), one.rate, one.channels,
                one.container | one.depth);
  }
  ASSERT_TRUE(enhance({"in"}).is(0));
  for (const Case& one : cases) {
    SCOPED_TRACE(one.name);
    const SoundFile output = read_audio((at("out") / one.name).replace_extension(".wav"));
    EXPECT_EQ(output.rate, one.rate);
    EXPECT_EQ(output.channels, one.channels);
    EXPECT_EQ(output.format & SF_FORMAT_SUBMASK, one.depth);
    EXPECT_LT(largest_difference(output.samples, read_audio(at("in") / one.name).samples), 1e-6);
  }
}

TEST_F(Enhance, BandsAboveTheModelsTakeItsTopGain) {
  constexpr Index high_rate = 48'000;
  const auto tones = [](double low, double high) {
    std::vector<float> samples(high_rate / 2);
    for (std::size_t i = 0; i < samples.size(); ++i) {
      const double phase = 2 * std::numbers::pi * static_cast<double>(i) / high_rate;
      samples[i] = static_cast<float>(
          0.25 * (low * std::sin(1000 * phase) + high * (std::sin(7900 * phase) + std::sin(15'000 * phase))));
    }
    return samples;
  };
  make_model(0.8, 0.25);
  write_audio(at("tones.wav"), tones(1, 1), high_rate);
  ASSERT_TRUE(enhance({"tones.wav"}).is(0));
  EXPECT_LT(largest_difference(read_audio(at("out/tones.wav")).samples, tones(0.8, 0.25), 2000), 1e-3);
}

TEST_F(Enhance, SaturatesRatherThanWraps) {
  make_model(1, 0);
  std::vector<float> square(8000);
  for (std::size_t i = 0; i < square.size(); ++i) square[i] = i / 40 % 2 == 0 ? 32767.0F / 32768 : -1;
  write_audio(at("in/whole.wav"), square, rate);
  write_audio(at("in/float.wav"), square, rate, 1, SF_FORMAT_WAV | SF_FORMAT_FLOAT);
  ASSERT_TRUE(enhance({"in"}).is(0));
  std::vector<float> unlimited = read_audio(at("out/float.wav")).samples;
  EXPECT_GT(std::ranges::max(unlimited), 1.1);
  for (float& sample : unlimited) sample = std::clamp(sample, -1.0F, 1.0F);
  EXPECT_LT(largest_difference(read_audio(at("out/whole.wav")).samples, unlimited), 1e-4);
}

TEST_F(Enhance, NeverOverwritesAnInputOrOneOutputWithAnother) {
  make_model(0.5, 0.5);
  add_speech("in/a.wav");
  add_speech("other/a.flac");
  fs::create_directory_symlink("in", at("link"));
  const std::string original = text_of("in/a.wav");
  for (const char* out : {"in", "./in/", "link", "new/../in", "new/../link"})
    EXPECT_TRUE(enhance({"in", "--force"}, out).is(2, {"would overwrite an input"}));
  EXPECT_TRUE(enhance({"in", "other"}).is(2, {"in/a.wav and other/a.flac would both be written to out/a.wav"}));
  EXPECT_TRUE(enhance({"in", "nowhere.wav"}).is(2, {"nowhere.wav does not exist"}));
  EXPECT_TRUE(text_of("in/a.wav") == original);
  EXPECT_FALSE(fs::exists(at("out")));
}

TEST_F(Enhance, ReplacesOnlyItsOwnResultForTheSameInput) {
  make_model(0.5, 0.5);
  add_speech("monday/talk.wav");
  add_speech("tuesday/talk.wav");
  for (int repeat = 0; repeat < 2; ++repeat) ASSERT_TRUE(enhance({"monday", "--write", "mask"}).is(0));
  const std::string result = text_of("out/talk.wav");
  EXPECT_TRUE(enhance({"tuesday"}).is(2, {"out/talk.wav is the result of another input", "--force"}));
  write_bytes(at("out/talk.xi.npy"), "my array");
  EXPECT_TRUE(enhance({"monday", "--write", "xi"}).is(2, {"out/talk.xi.npy exists"}));
  EXPECT_TRUE(text_of("out/talk.wav") == result);
  ASSERT_TRUE(enhance({"tuesday", "--force"}).is(0));
  EXPECT_FALSE(text_of("out/talk.wav") == result);
}

TEST_F(Enhance, MirrorsTheInputTreeAndSkipsItsOwnResults) {
  make_model(0.5, 0.5);
  for (const char* name : {"in/ann/take.flac", "in/bob/day 1/take.wav", "in/take.wav"}) add_speech(name);
  ASSERT_TRUE(enhance({"in/", "in/take.wav"}, "in/cleaned").is(0, {"wrote 3 files"}));
  EXPECT_TRUE(enhance({"in"}, "in/cleaned").is(0, {"skipping 3 earlier results", "wrote 3 files"}));
  EXPECT_EQ(files_in("in/cleaned"),
            (Words{"ann", "ann/take.wav", "bob", "bob/day 1", "bob/day 1/take.wav", "take.wav"}));
}

TEST_F(Enhance, NamesEachFileThatNeedsConverting) {
  make_model(0.5, 0.5);
  add_speech("in/desk.wav");
  write_bytes(at("in/memo.m4a"), std::string(4, '\0') + "ftypM4A " + std::string(100, '\0'));
  write_bytes(at("in/call.webm"), "\x1a\x45\xdf\xa3" + std::string(100, '\1'));
  EXPECT_TRUE(enhance({"in"}).is(3, {"memo.m4a", "call.webm", "ffmpeg", "2 files could not be read"}));
  EXPECT_EQ(files_in("out"), Words{"desk.wav"});
}

TEST_F(Enhance, KeepsTheTimecodeOfABroadcastWav) {
  make_model(1, 1);
  const std::vector<float> samples = noise_like(3000, 1);
  SF_INFO info{.samplerate = rate, .channels = 1, .format = SF_FORMAT_WAV | SF_FORMAT_PCM_24};
  SF_BROADCAST_INFO written{.description = "scene 4", .time_reference_low = 576'000'123}, actual{};
  SNDFILE* file = sf_open(at("take.wav").c_str(), SFM_WRITE, &info);
  ASSERT_TRUE(sf_command(file, SFC_SET_BROADCAST_INFO, &written, sizeof written));
  sf_write_float(file, samples.data(), std::ssize(samples));
  sf_close(file);
  ASSERT_TRUE(enhance({"take.wav"}).is(0));
  file = sf_open(at("out/take.wav").c_str(), SFM_READ, &info);
  EXPECT_TRUE(sf_command(file, SFC_GET_BROADCAST_INFO, &actual, sizeof actual));
  sf_close(file);
  EXPECT_EQ(actual.time_reference_low, written.time_reference_low);
  EXPECT_STREQ(actual.description, "scene 4");
  EXPECT_LT(largest_difference(read_audio(at("out/take.wav")).samples, samples), 1e-6);
}

}  // namespace
}  // namespace sonant::test
