#include "support/files.h"
#include "text/lexicon_file.h"
#include "text/readings.h"

namespace sonant {
namespace {

using test::fault_of;
using Cases = std::vector<std::pair<const char*, const char*>>;

// The readings that the current rules share with version 1.
void expect_readings(const TextSettings& settings, const Cases& cases) {
  for (const TextFrontend& frontend : {TextFrontend(settings), test::make_version_1_frontend(settings)})
    for (const auto& [written, spoken] : cases) EXPECT_EQ(test::read_transcript(frontend, written), spoken);
}

TEST(English, SpellsOutNumbers) {
  expect_readings({}, {{"0, 13, 40, 105", "zero, thirteen, forty, one hundred five"},
                       {"1,234,567", "one million two hundred thirty four thousand five hundred sixty seven"},
                       {"1,2,30", "one,two,thirty"},
                       {"3.14 or .5.", "three point one four or point five."},
                       {"007", "zero zero seven"},
                       {"1000000000000", "one zero zero zero zero zero zero zero zero zero zero zero zero"},
                       {"-5, 50% & 10:05, 9:00", "minus five, fifty percent and ten oh five, nine o'clock"}});
}

TEST(English, Version1KeepsItsTranscriptTokensButSynthesizesWithCurrentRules) {
  const TextFrontend frontend = test::make_version_1_frontend();
  EXPECT_EQ(test::read_transcript(frontend, "3-4 MP3, 4x 3:1 [noise] 6 ft. on _Elm_ St."),
            "three-four mp three, four x three:one [noise] six fort on _elm_ saint.");
  EXPECT_FALSE(frontend.tables().contains("text_normalization"));
  ReadingReport report;
  EXPECT_EQ(frontend.normalize("6 ft. on _Elm_ St.", report), "six feet on Elm street.");
}

TEST(English, SpellsOutYearsAndOrdinals) {
  expect_readings({}, {{"1963 1905 1900", "nineteen sixty three nineteen oh five nineteen hundred"},
                       {"2000 2007 2019", "two thousand two thousand seven twenty nineteen"},
                       {"1000 1,500 3001", "one thousand one thousand five hundred three thousand one"},
                       {"the 1960s", "the nineteen sixties"},
                       {"1st 22nd 3rd 5th 8th 9th", "first twenty second third fifth eighth ninth"},
                       {"12th 40th 100th 5 things", "twelfth fortieth one hundredth five things"}});
}

TEST(English, SpellsOutMoney) {
  expect_readings({}, {{"$1 $3.50 $0.01 $2.00", "one dollar three dollars fifty cents one cent two dollars"},
                       {"£1,200 £0.5 €1963",
                        "one thousand two hundred pounds fifty pence one thousand nine hundred sixty three euros"},
                       {"$1.5 million", "one point five million dollars"}});
}

TEST(English, ExpandsAbbreviationsBeforeAFullStopOnly) {
  expect_readings({}, {{"Mr. and Mrs. Hon met Dr.Who at the disco. Etc.",
                        "mister and missus hon met doctor who at the disco. et cetera."}});
}

TEST(English, MakesTypographyPlainAndKeepsLetters) {
  expect_readings({}, {{"  “It’s\u00A0 so\u00ADon”—Mu\u0308ller… ΩЖ\n", "\"it's soon\"--müller... ωж"}});
}

TEST(English, IsCleanedAsTheToolkitDoesForItsTable) {
  expect_readings({.symbols = SymbolSet::nvidia},
                  {{"Mrs. Müller’s Straße, 3,021", "misess muller's strasse, three thousand, twenty-one"}, {"й", "й"}});
}

TEST(NoLanguage, KeepsLettersAndReportsDigits) {
  expect_readings({.language = Language::none}, {{"Über „Dr.“ Straße", "über \"dr.\" straße"}, {"नमस्ते", "नमस्ते"}});
  EXPECT_CONTAINS(fault_of(TextFrontend({.language = Language::none}), "12 Äpfel"),
                  "digits that no rule reads out: \"12\"; write the number in words");
  EXPECT_CONTAINS(fault_of(TextFrontend(TextSettings{}), "¹"), "digits that no rule reads out: \"¹\"");
}

TEST(Alphabetic, SaysWhetherAnythingIsSpeakable) {
  const TextFrontend frontend(TextSettings{});
  for (const char* text : {"", " ", "... ?", "''", "{}", "\u200B"})
    EXPECT_FALSE(frontend.read_transcript(text).speakable) << text;
  for (const char* text : {"a", "7", "{AH0}", "я"}) EXPECT_TRUE(frontend.read_transcript(text).speakable) << text;
  EXPECT_CONTAINS(fault_of(frontend, "..."), "nothing to speak");
}

TEST(Alphabetic, RefusesFaultyBracesAndBytes) {
  const TextFrontend frontend(TextSettings{});
  for (const char* text : {"a {HH", "a } b", "{a {b}}", "{"})
    EXPECT_CONTAINS(fault_of(frontend, text), "a brace has no partner");
  EXPECT_CONTAINS(fault_of(frontend, '{' + std::string(2000, 'A') + '}'), "a phone is too long");
  EXPECT_CONTAINS(fault_of(frontend, "caf\xE9"), "not UTF-8");
}

TEST(Phonemes, ComeFromEitherFormOfCmudict) {
  const test::TemporaryFolder folder;
  for (const char* lexicon :
       {";;; old\r\n#HASH-MARK  HH AE1\r\n'EM  AH0 M\r\nREAD  R EH1 D\r\nREAD(1)  R IY1 D\r\nTWO  T UW1\r\n",
        "two T UW1 # number\nread R EH1 D\nread(2) R IY1 D # present\n'em AH0 M"}) {
    expect_readings({.lexicon = test::write_bytes(folder / "lexicon", lexicon)},
                    {{"Read 'em, 'read' 2 Zork {HH AH0}!", "@R@EH1@D @AH0@M, '@R@EH1@D' @T@UW1 zork @HH@AH0!"}});
  }
}

TEST(Phonemes, AndLettersAreAllInTheTable) {
  const test::TemporaryFolder folder;
  const TextFrontend frontend({.lexicon = test::write_bytes(folder / "lexicon", "beige B EY1 ZH\nné N EY1\n")});
  EXPECT_EQ(frontend.encode("beige quizé").size(), 10U);
  EXPECT_CONTAINS(fault_of(frontend, "{QQ}"), "the phone QQ");
}

TEST(Phonemes, NeedASoundLexicon) {
  const test::TemporaryFolder folder;
  const auto open = [&] { TextFrontend({.lexicon = folder / "lexicon"}); };
  EXPECT_CONTAINS(test::message_of<UsageError>(open), "there is no such file");
  test::write_bytes(folder / "lexicon", "a AH0\nlonely\n");
  EXPECT_CONTAINS(test::message_of<DataError>(open), "lexicon:2: the line is not a word and its phones");
  test::write_bytes(folder / "lexicon", ";;; nothing\n");
  EXPECT_CONTAINS(test::message_of<DataError>(open), "has no words");
}

TEST(Phonemes, OfAllCmudictAreFound) {
  SKIP_WITHOUT_TEST_DATA();
  const test::TemporaryFolder folder;
  const Lexicon lexicon = read_lexicon(test::unpack_corpus("lexicon", folder.path()) / "cmudict.dict", {});
  EXPECT_EQ(lexicon.find("aalborg"), "AO1 L B AO0 R G");
  EXPECT_EQ(lexicon.find("aalbor"), std::nullopt);
  const Lexicon::Entries entries = lexicon.entries();
  EXPECT_GT(entries.size(), 120'000U);
  for (const auto& [word, phones] : entries) ASSERT_EQ(lexicon.find(word), phones);
  EXPECT_TRUE(Lexicon::from_text(lexicon.text()));
}

}  // namespace
}  // namespace sonant
