#include "text/lexicon_file.h"

#include "io/message_of.h"
#include "support/files.h"

namespace sonant {
namespace {

std::string read_entries(const std::string& content, const TextRules& rules = {}) {
  const test::TemporaryFolder directory;
  return read_lexicon(test::write_bytes(directory / "words.dict", content), rules).text();
}

TEST(LexiconFile, ReadsCommonLayouts) {
  for (const char* content : {
           "cat K AE1 T\nowl AW1 L\n",
           "Farm animals\ncat K AE1 T\nowl AW1 L\n",
           "word,phones\ncat,K AE1 T\n,\nowl,AW1 L\n",
           "\"cat\";\"K AE1 T\"\n\"owl\";\"AW1 L\"\n",
           "cat 1 K AE1 T\nowl 1 AW1 L\n",
           "cat 1e-3 K AE1 T\nowl AW1 L\n",
           "cat\t0.99\t0.2\t3.04\t1\tK AE1 T\nowl\tAW1 L\n",
           "cat 1 1 2 1 K AE1 T\nowl 0,5 AW1 L\n",
           "cat\tK\tAE1\tT\nowl\tAW1\tL\n",
           "#words\n; by hand\ncat K AE1 T ;; a pet\n  // birds\nowl AW1 L\t# at night\n",
           "cat(2) K AA1 T\ncat K AE1 T\ncat K IY1 T\nowl(3) OW1 L\nowl(2) AW1 L\n",
           "K AE1 T\tcat\nAW1 L\towl\n",
           "cat\tK AE1 T\tnoun\t512\nowl\tAW1 L\tnoun\t17\n",
           "1\tcat\tnoun\tK AE1 T\n2\towl\tnoun\tAW1 L\n",
       })
    EXPECT_EQ(read_entries(content), "cat\tK AE1 T\nowl\tAW1 L\n") << content;
}

TEST(LexiconFile, KeepsDigitsThatAreSampaPhones) {
  EXPECT_EQ(read_entries("eux 2\noeuf 9 f\noeil 0.5 9 j\n"), "eux\t2\noeil\t9 j\noeuf\t9 f\n");
}

TEST(LexiconFile, AppliesTheLanguageLetterCase) {
  EXPECT_EQ(read_entries("ILIK 1 l 1 k\nİP i p\n", TextRules::make_default({"tr"})), "ip\ti p\nılık\t1 l 1 k\n");
}

TEST(LexiconFile, RejectsAmbiguousColumns) {
  for (const auto& [content, expected] : {
           std::pair{"K AE1 T cat\nAW1 L owl\n", "extra or swapped columns"},
           {"cat noun K AE1 T\nowl noun AW1 L\n", "extra or swapped columns"},
           {"cat K AE1 T 512\nowl AW1 L 17\n", "extra or swapped columns"},
           {"cat\tK AE1 T\ta pet\nowl\tAW1 L\ta bird\n", "several columns"},
           {"cat\tn/a\tK AE1 T\nowl\tAW1 L\nhen\tHH EH1 N\n", "extra or swapped columns"},
           {"cat\t/kæt/\nowl\t/aʊl/\nhen\t/hɛn/\n", "not separated"},
       }) {
    const std::string message = test::message_of<DataError>([&] { read_entries(content); });
    EXPECT_CONTAINS(message, "words.dict:1: ");
    EXPECT_CONTAINS(message, expected);
  }
}

}  // namespace
}  // namespace sonant
