#include "deepxi/names.h"

#include <gtest/gtest.h>

namespace sonant::deepxi {
namespace {

TEST(Names, AnSnrIsADecimalNumberOfDecibelsAtTheEnd) {
  for (const auto& [name, snr] :
       {std::pair{"a_-5dB", -5.0}, {"a_2.5dB", 2.5}, {"a_+5dB", 5}, {"a_5db", 5}, {"a_05DB", 5}, {"a_3dB_b_0dB", 0}})
    EXPECT_EQ(snr_in(name), snr) << name;
  for (const char* name : {"a", "p232_123", "a_dB", "a_5dB_2", "a_5dB/b", "a_+-5dB", "a_nandB", "a_1e1dB", "a_2,5dB"})
    EXPECT_EQ(snr_in(name), std::nullopt) << name;
}

TEST(Names, TheNoiseLiesBetweenTheSpeechAndTheSnr) {
  EXPECT_EQ(noise_in("p1_2_busy_cafe_5dB", "p1_2"), "busy_cafe");
  EXPECT_EQ(noise_in("p1_2_cafe_5dB", "p1_2_cafe_5dB"), "cafe");
  EXPECT_EQ(noise_in("u1_5dB", "u1"), "");
  EXPECT_EQ(noise_in("p232_123", "p232_123"), "");
}

TEST(Names, FindsNoiseThatReferenceNameRepeats) {
  for (const auto& [clean, noise] :
       {std::pair<std::string, std::string>{"MA_MA03_11_factory-welding", "factory-welding"},
        {"MA_MA03_11_f16", "f16"},
        {"utt4_rain", "rain"},
        {"p232_001", ""},
        {"slt_arctic_a0001", ""},
        {"dr1_fcjf0_sa1", ""},
        {"good_morning", ""}})
    EXPECT_EQ(noise_in(clean + "_-5dB", clean), noise) << clean;
}

}  // namespace
}  // namespace sonant::deepxi
