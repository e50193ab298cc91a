#include <nlohmann/json.hpp>

#include <sstream>

#include "cli/workspace.h"

namespace sonant::test {
namespace {

using Score = Workspace;

TEST_F(Score, AgreesWithTheReferenceScores) {
  SKIP_WITHOUT_TEST_DATA();
  const fs::path corpus = unpack_corpus("enhance", folder.path());
  std::istringstream rows(read_bytes(test_data() / "reference/noisy_scores.csv"));
  std::string row, name, value;
  std::getline(rows, row);
  std::map<std::string, double> sums;
  int files = 0;
  for (; std::getline(rows, row); ++files) {
    std::istringstream cells(row);
    std::getline(cells, name, ',');
    const Json report = json_of({"score", corpus / "test_clean_speech" / (name.substr(0, name.find('_')) + ".flac"),
                                 corpus / "test_noisy_speech" / (name + ".flac")});
    for (const char* metric : {"stoi", "estoi", "si_sdr", "seg_snr"}) {
      std::getline(cells, value, ',');
      EXPECT_NEAR(report.at("metrics").at(metric), std::stod(value), 1e-3) << name << " " << metric;
      sums[metric] += std::stod(value);
    }
  }
  const Json report = json_of({"score", corpus / "test_clean_speech", corpus / "test_noisy_speech"});
  EXPECT_EQ(report.at("items"), files);
  for (const auto& [metric, sum] : sums) EXPECT_NEAR(report.at("metrics").at(metric), sum / files, 1e-3) << metric;
}

TEST_F(Score, ResamplesToTheReferencesRate) {
  write_audio(at("clean.wav"), speech_like(rate, rate, 7), rate);
  write_audio(at("same.wav"), speech_like(44'100, 44'100, 7), 44'100);
  EXPECT_GT(json_of({"score", "clean.wav", "same.wav"}).at("metrics").at("stoi"), 0.99);
}

TEST_F(Score, ReportsAndRemovesDelay) {
  std::vector<float> samples = speech_like(rate, rate, 7);
  write_audio(at("clean.wav"), samples, rate);
  samples.insert(samples.begin(), 160, 0.0F);
  samples.resize(rate - 100);
  write_audio(at("late.wav"), samples, rate);
  EXPECT_TRUE(run({"score", "clean.wav", "late.wav"})
                  .is(0, {"late.wav is 10 ms (160 samples) late", "late.wav by 100 samples"}));
  EXPECT_EQ(json_of({"score", "clean.wav", "late.wav"}).at("metrics").at("si_sdr"), 100);
  EXPECT_LT(json_of({"score", "clean.wav", "late.wav", "--keep-delay"}).at("metrics").at("si_sdr"), 5);
}

TEST_F(Score, PairsNamesInConditionDirectories) {
  const auto add_copies = [&](int seed, const Words& names) {
    for (const std::string& name : names) write_audio(at(name + ".wav"), speech_like(clip_samples, rate, seed), rate);
  };
  add_copies(1, {"clean/sp07", "noisy/car_5dB/sp07_car_sn5", "noisy/car_15dB/sp07_car_sn15"});
  add_copies(2, {"clean/clean_fileid_1", "noisy/clnsp4_car_1722_0_snr5_tl-30_fileid_1"});
  add_copies(3, {"clean/clean_fileid_12", "noisy/clnsp9_fan_88_3_snr15_tl-21_fileid_12"});
  add_copies(4, {"clean/anna/take", "noisy/car_5dB/anna/take"});
  add_copies(5, {"clean/ben/take", "noisy/ben/car_5dB/take"});
  const Json report = json_of({"score", "clean", "noisy"});
  EXPECT_EQ(report.at("metrics").at("si_sdr"), 100);
  const auto count_items = [&](const char* breakdown) {
    std::map<std::string, int> counts;
    for (const Json& row : report.at(breakdown)) counts[row.at("name")] = row.at("items");
    return Json(counts);
  };
  EXPECT_EQ(count_items("by_condition"), (Json{{"car_5dB", 3}, {"car_15dB", 1}}));
  EXPECT_EQ(count_items("by_noise"), (Json{{"car", 3}, {"fan", 1}}));
  EXPECT_EQ(count_items("by_snr"), (Json{{"5 dB", 2}, {"15 dB", 2}}));
  add_copies(6, {"noisy/carl/take"});
  EXPECT_TRUE(run({"score", "clean", "noisy"}).is(3, {"noisy/carl/take.wav: no file in clean"}));
}

TEST_F(Score, DoesNotScoreANestedDirectoryAgainstItself) {
  int seed = 0;
  for (const char* name : {"outer/a.wav", "outer/output/a_enhanced.wav", "set/clean/a.wav", "set/noisy/a.wav"})
    write_audio(at(name), speech_like(clip_samples, rate, ++seed), rate);
  for (const Json& report : {json_of({"score", "outer", "outer/output/"}), json_of({"score", "set/clean", "./set"})}) {
    EXPECT_EQ(report.at("items"), 1);
    EXPECT_LT(report.at("metrics").at("si_sdr"), 30);
  }
  EXPECT_EQ(json_of({"score", "set", "set"}).at("items"), 2);
  add_speech("empty/clean/a.wav");
  EXPECT_TRUE(run({"score", "empty/clean", "empty"}).is(2, {"empty contains no audio file outside empty/clean"}));
}

TEST_F(Score, NamesAndCountsUndecodableFiles) {
  for (const char* name : {"clean/a.wav", "clean/b.wav", "processed/a.wav"}) add_speech(name);
  write_bytes(at("processed/b.m4a"), "....ftypM4A ");
  EXPECT_TRUE(run({"score", "clean", "processed"})
                  .is(3, {"b.m4a: the file's format cannot be decoded", "ffmpeg", "1 file could not be scored"}));
}

TEST_F(Score, ListsEveryFileThatCannotBeScored) {
  add_speech("clean/a.wav");
  add_speech("processed/a.wav", clip_samples + 512);
  add_speech("processed/b.wav");
  const Outcome outcome = run({"score", "clean", "processed", "--json"});
  EXPECT_TRUE(outcome.is(3, {"processed/a.wav: the pair differs in length", "10,112", "9,600",
                             "processed/b.wav: no file in clean has its name"}));
  EXPECT_EQ(outcome.output, "");
  EXPECT_TRUE(run({"score", "clean", "processed/a.wav"}).is(2, {"two audio files or two directories"}));
  EXPECT_TRUE(run({"score", "clean", "nowhere"}).is(2, {"nowhere does not exist"}));
}

}  // namespace
}  // namespace sonant::test
