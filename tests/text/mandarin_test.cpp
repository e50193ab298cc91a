#include "text/pinyin.h"
#include "text/readings.h"

namespace sonant {
namespace {

using test::fault_of;
using test::joined;

const TextSettings own{.language = Language::zh};
const TextSettings imported{.language = Language::zh, .symbols = SymbolSet::tensorflowtts_baker};

std::string read_row(const TextSettings& settings, const char* text, const char* pinyin) {
  return joined(TextFrontend(settings).read_transcript(text, pinyin), " ");
}

TextFrontend taught(const std::vector<std::pair<const char*, const char*>>& rows) {
  TextFrontend frontend(own);
  PinyinCounts counts;
  for (const auto& [text, pinyin] : rows)
    for (const auto& word : frontend.read_transcript(text, pinyin).pinyin_words) ++counts[word];
  frontend.learn_pinyin(counts);
  return TextFrontend::restore(frontend.tables());
}

TEST(Pinyin, IsSplitAsItSounds) {
  const std::vector<std::pair<const char*, const char*>> cases{
      {"liu2", "l iou2"},      {"gui4", "g uei4"},   {"lun2", "l uen2"},   {"si1", "s ii1"},    {"shi4", "sh iii4"},
      {"ri4", "r iii4"},       {"ju3", "j v3"},      {"quan2", "q van2"},  {"xue2", "x ve2"},   {"jun1", "j vn1"},
      {"lue4", "l ve4"},       {"nü3", "n v3"},      {"yi1", "^ i1"},      {"ying1", "^ ing1"}, {"ye3", "^ ie3"},
      {"you3", "^ iou3"},      {"yo5", "^ iou5"},    {"yong4", "^ iong4"}, {"yuan2", "^ van2"}, {"yun2", "^ vn2"},
      {"wu3", "^ u3"},         {"wei4", "^ uei4"},   {"weng1", "^ ueng1"}, {"ng2", "^ en2"},    {"er2", "^ er2"},
      {"zhuang1", "zh uang1"}, {"xiong2", "x iong2"}};
  for (const auto& [pinyin, sounds] : cases) {
    const Syllable syllable = parse_syllable(pinyin);
    EXPECT_EQ(syllable.initial + ' ' + syllable.toned_final, sounds);
    EXPECT_FALSE(syllable.has_erhua) << pinyin;
  }
  for (const char* pinyin : {"", "3", "r3", "hao", "hao6", "IY1", "zh1"})
    EXPECT_THROW(parse_syllable(pinyin), TextError) << pinyin;
}

TEST(Baker, IsReadAsTensorFlowTtsReadsIt) {
  for (const TextSettings& settings : {own, imported}) {
    EXPECT_EQ(read_row(settings, "卡尔普#2陪外孙#1玩滑梯#4。", "ka2 er2 pu3 pei2 wai4 sun1 wan2 hua2 ti1"),
              "sil k a2 #0 ^ er2 #0 p u3 #2 p ei2 #0 ^ uai4 #0 s uen1 #1 ^ uan2 #0 h ua2 #0 t i1 sil");
  }
}

TEST(Baker, HasQuestionsAndPausesOnlyInOurOwnTable) {
  EXPECT_EQ(read_row(own, "好，你呢#4？", "hao3 ni3 ne5"), "sil h ao3 #3 n i3 #0 n e5 ? sil");
  EXPECT_EQ(read_row(imported, "好，你呢#4？", "hao3 ni3 ne5"), "sil h ao3 #0 n i3 #0 n e5 sil");
}

TEST(Baker, HandlesErhua) {
  EXPECT_EQ(read_row(own, "这儿#1女儿#4", "zher4 nv3 er2"), "sil zh e4 er5 #1 n v3 #0 ^ er2 sil");
}

TEST(Baker, NamesAMismatch) {
  const auto fault = [](const char* text, const char* pinyin) {
    return test::message_of<TextError>([&] { read_row(own, text, pinyin); });
  };
  EXPECT_CONTAINS(fault("你好吗", "ni2 hao3"), "do not match the characters: 3 characters and 2 syllables");
  EXPECT_CONTAINS(fault("你", "ni2 hao3"), "1 character and 2 syllables");
  EXPECT_CONTAINS(fault("这里", "zher4"), "1 with erhua");
  EXPECT_CONTAINS(fault("你#7", "ni3"), "not a prosody mark");
}

TEST(Mandarin, IsReadByLongestMatchAndCommonestReading) {
  const TextFrontend frontend =
      taught({{"银行#1在这儿#4。", "yin2 hang2 zai4 zher4"}, {"行#1不行#4", "xing2 bu4 xing2"}});
  EXPECT_EQ(joined(frontend.read("银行行"), " "), "sil ^ in2 #0 h ang2 #0 x ing2 sil");
  EXPECT_EQ(joined(frontend.read("这#2在“这儿”，行？"), " "), "sil zh e4 #2 z ai4 #0 zh e4 er5 #3 x ing2 ? sil");
  EXPECT_EQ(joined(frontend.read("{ni2 hao3 #1 a5}行"), " "), "sil n i2 #0 h ao3 #1 ^ a5 #0 x ing2 sil");
  EXPECT_EQ(frontend.encode("{ni2 hao3}，行？").size(), 12U);
  EXPECT_CONTAINS(fault_of(frontend, "银河"), "\"河\" (U+6CB3); write its pinyin in braces");
  EXPECT_CONTAINS(fault_of(frontend, "行OK"), "\"O\" (U+004F)");
  EXPECT_CONTAINS(fault_of(frontend, "行☃"), "U+2603");
  EXPECT_CONTAINS(fault_of(frontend, "。#1"), "nothing to speak");
}

TEST(Mandarin, ReadsNumbersOut) {
  const TextFrontend frontend = taught({{"年", "nian2"}});
  const std::vector<std::pair<const char*, const char*>> cases{{"12", "{shi2 er4}"},
                                                               {"１１０", "{yi4 bai3 yi1 shi2}"},
                                                               {"2,005", "{liang3 qian1 ling2 wu3}"},
                                                               {"100300", "{shi2 wan4 ling2 san1 bai3}"},
                                                               {"0.5%", "{bai3 fen1 zhi1 ling2 dian3 wu3}"},
                                                               {"2024年", "{er4 ling2 er4 si4 nian2}"},
                                                               {"1，200", "{yi1}，{er4 bai3}"}};
  for (const auto& [written, spoken] : cases)
    EXPECT_EQ(frontend.read(written).symbols, frontend.read(spoken).symbols) << written;
}

}  // namespace
}  // namespace sonant
