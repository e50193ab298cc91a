#include <nlohmann/json.hpp>

#include <filesystem>
#include <string>
#include <vector>

#include "cli/workspace.h"

namespace sonant::test {
namespace {

class EnhancerValidation : public Workspace {
 protected:
  // Without a validation split, a training file is held out.
  void remove_validation_split() const {
    fs::remove_all(at("corpus/val_clean_speech"));
    fs::remove_all(at("corpus/val_noise"));
  }
};

TEST_F(EnhancerValidation, ScoresEveryAudibleSegmentOfHeldOutFile) {
  remove_validation_split();
  for (const int seed : {1, 2}) {
    // Of the three segments, the second is digital silence.
    std::vector<float> samples = speech_like(rate, rate, seed);
    samples.resize(23 * rate);
    samples.append_range(speech_like(rate, rate, 10 + seed));
    write_audio(at("long") / (std::to_string(seed) + ".wav"), samples, rate);
  }
  ASSERT_TRUE(train({"data.speech=long", "train.max_steps=1"}).is(0));
  EXPECT_EQ(json_of({"evaluate", "run"})["items"], 2);
}

TEST_F(EnhancerValidation, LeavesOutPairsThatAreTrainedOn) {
  add_validation_pair("copy_hiss_0dB.wav");
  add_speech("corpus/train_clean_speech/extra.wav");
  fs::copy_file(at("corpus/train_clean_speech/extra.wav"), at("corpus/val_clean_speech/copy_hiss_0dB.wav"),
                fs::copy_options::overwrite_existing);
  EXPECT_TRUE(train({"train.max_steps=1"}).is(0, {"valid  1 pair", "left out: 1 whose speech is also trained on"}));
}

TEST_F(EnhancerValidation, ReportsNoisySpeechGivenAsNoise) {
  for (int seed = 0; seed < 3; ++seed) {
    const std::string name = "take" + std::to_string(seed) + ".wav";
    const std::vector<float> clean = speech_like(clip_samples, rate, 100 + seed);
    std::vector<float> samples = noise_like(clip_samples, seed);
    write_audio(at("clean") / name, clean, rate);
    write_audio(at("noise") / name, samples, rate);
    for (Index i = 0; i < clip_samples; ++i) samples[i] += clean[i];
    write_audio(at("noisy") / name, samples, rate);
  }
  EXPECT_TRUE(validate({"data.speech=clean", "data.noise=noisy"}).is(0, {"warning", "data.noisy"}));
  // Equal names and lengths alone are no evidence.
  EXPECT_FALSE(contains(validate({"data.speech=clean", "data.noise=noise"}).messages, "data.noisy"));
}

}  // namespace
}  // namespace sonant::test
