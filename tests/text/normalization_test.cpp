#include "support/files.h"
#include "text/readings.h"
#include "text/sentences.h"

namespace sonant {
namespace {

using Cases = std::vector<std::pair<const char*, const char*>>;

void check_readings(const Cases& cases, const TextSettings& settings = {}) {
  const TextFrontend frontend(settings);
  for (const auto& [written, expected] : cases) EXPECT_EQ(test::read_transcript(frontend, written), expected);
}

TEST(EnglishNormalization, ReadsUnits) {
  check_readings(
      {{"The wall is 9 ft. high.", "the wall is nine feet high."},
       {"It took 35 ms. Nobody noticed.", "it took thirty five milliseconds. nobody noticed."},
       {"1 kg, 1.5 lbs and 250mL", "one kilogram, one point five pounds and two hundred fifty milliliters"},
       {"a 5 km race on a 12-ft beam", "a five kilometer race on a twelve foot beam"},
       {"-4°F, 20 °C, 90°", "minus four degrees fahrenheit, twenty degrees celsius, ninety degrees"},
       {"80 km/h, 9.8 m/s², 40 m2, 700 sq. ft.",
        "eighty kilometers per hour, nine point eight meters per second squared, forty square meters, seven "
        "hundred square feet."},
       {"3 in. deep, 3 in all, 2 t-shirts", "three inches deep, three in all, two t-shirts"},
       {"He is 5'10\".", "he is five feet ten inches."},
       {"Wait 45s in the 60s.", "wait forty five seconds in the sixties."},
       {"a 27\" screen, 2h 30m, F-16s, 1e-3",
        "a twenty seven inch screen, two hours thirty minutes, f-sixteens, one times ten to the power of minus three"},
       {"3 ML models, 2 KG", "three m l models, two kilograms"},
       {"16GB at 2.4 GHz", "sixteen gigabytes at two point four gigahertz"}});
}

TEST(EnglishNormalization, ResolvesAmbiguousUnitsByContext) {
  check_readings({{"$18/hr or $2/lb. today", "eighteen dollars per hour or two dollars per pound today"},
                  {"3m people, 3m high", "three million people, three meters high"},
                  {"20p, 720p", "twenty pence, seven hundred twenty p"},
                  {"5 ft 4 in tall, 5 ft 4 in her socks", "five feet four inches tall, five feet four in her socks"},
                  {"a 5k race, 5k fans", "a five k race, five thousand fans"},
                  {"₹2,50,000", "two hundred fifty thousand rupees"},
                  {"a 403(b) plan", "a four hundred three (b) plan"}});
}

TEST(EnglishNormalization, ReadsStreetsStatesAndItemLabels) {
  check_readings({{"Go to E. 14th St. Turn right.", "go to e. fourteenth street. turn right."},
                  {"Elm St. Traffic is slow.", "elm street. traffic is slow."},
                  {"Visit St. Cloud.", "visit saint cloud."},
                  {"Fresno, Calif., or Salem, OR 97301", "fresno, california, or salem, o r nine seven three zero one"},
                  {"(i) eat, (ii) rest; see vol. iii", "(one) eat, (two) rest; see volume three"},
                  {"I. Summary\n\nI. Newton wrote it.", "one. summary i. newton wrote it."}});
}

TEST(EnglishNormalization, ReadsMoney) {
  check_readings(
      {{"$7M, £2.5bn, €40k", "seven million dollars, two point five billion pounds, forty thousand euros"},
       {"$5-10 or $1-2 million", "five to ten dollars or one to two million dollars"},
       {"a $20 bill, 99¢, 15 €, USD 30", "a twenty dollar bill, ninety nine cents, fifteen euros, thirty dollars"},
       {"$9.99/month, -$3, ¥500", "nine dollars ninety nine cents per month, minus three dollars, five hundred yen"}});
}

TEST(EnglishNormalization, ReadsDatesAndTimes) {
  check_readings(
      {{"2021-11-09", "november ninth, twenty twenty one"},
       {"7/4/1976, 25/12/2001, 3.10.1990",
        "july fourth, nineteen seventy six, december twenty fifth, two thousand one, october third, nineteen ninety"},
       {"Tue., Sept. 3, 1985", "tuesday, september third, nineteen eighty five"},
       {"on 2 June, or May 5-7", "on the second of june, or may fifth to seventh"},
       {"Jan sat in the Sun.", "jan sat in the sun."},
       {"Mon-Fri 9am-5:30 p.m. Then rest.", "monday to friday nine a m to five thirty p m. then rest."},
       {"at 7:00 a.m. Monday or 18:00", "at seven a m monday or eighteen hundred"},
       {"the '80s and the 1900s", "the eighties and the nineteen hundreds"}});
}

TEST(EnglishNormalization, ReadsRangesAndFractions) {
  check_readings(
      {{"4–6 weeks, 10-15%, 1939-45", "four to six weeks, ten to fifteen percent, nineteen thirty nine to forty five"},
       {"500-1000 men, 1200-1350 km",
        "five hundred to one thousand men, one thousand two hundred to one thousand three hundred fifty kilometers"},
       {"1250 soldiers left in 1250.", "one thousand two hundred fifty soldiers left in twelve fifty."},
       {"2½ cups, 3/4 lb, 1/3", "two and a half cups, three quarters of a pound, one third"},
       {"24/7, 16:9, 120/80", "twenty four seven, sixteen to nine, one hundred twenty over eighty"},
       {"7 - 2 = 5, 3x4", "seven minus two equals five, three by four"}});
}

TEST(EnglishNormalization, ReadsDigitGroups) {
  check_readings({{"Ring 867-5309.", "ring eight six seven, five three zero nine."},
                  {"(202) 555-0100", "two zero two, five five five, zero one zero zero"},
                  {"+44 20 7946 0000", "plus four four, two zero, seven nine four six, zero zero zero zero"},
                  {"Call 911 from Troy, NY 12180.", "call nine one one from troy, n y one two one eight zero."},
                  {"version 2.10.3", "version two point ten point three"}});
}

TEST(EnglishNormalization, ReadsInitialisms) {
  check_readings({{"The BBC, NASA and the UN's CEOs", "the b b c, nasa and the u n's c e o's"},
                  {"The U.S. Army left the U.K. It rained.", "the u s army left the u k. it rained."},
                  {"It is NOT so. LET US GO, DON'T STOP", "it is not so. let us go, don't stop"},
                  {"an MP3, R&D, a Ph.D. in DNA", "an m p three, r and d, a p h d in d n a"}});
}

TEST(EnglishNormalization, ReadsAbbreviations) {
  check_readings(
      {{"St. Paul lives on Oak St. near Dr. Lee.", "saint paul lives on oak street near doctor lee."},
       {"Go to 4 Pine Dr. We met on Main St. Tom left.", "go to four pine drive. we met on main street. tom left."},
       {"Visit St. Ives, Mt. Fuji or Ft. Worth, Ms Day.", "visit saint ives, mount fuji or fort worth, miz day."},
       {"No. 7, see pp. 3-5, Fig. 2. No. I won't.", "number seven, see pages three to five, figure two. no. i won't."},
       {"figs, e.g. these, etc. Then Acme Inc. vs. us",
        "figs, for example these, et cetera. then acme incorporated versus us"},
       {"Thanks, hon. It is the next gen.", "thanks, hon. it is the next gen."}});
}

TEST(EnglishNormalization, ReadsRomanNumerals) {
  check_readings(
      {{"Chapter XIV, act ii, World War I ended", "chapter fourteen, act two, world war one ended"},
       {"Henry VIII and Queen Elizabeth I ruled", "henry the eighth and queen elizabeth the first ruled"},
       {"the book I read, Appendix C, an IV drip, Malcolm X", "the book i read, appendix c, an i v drip, malcolm x"},
       {"JOHN I WILL READ THE BOOK I HAD", "john i will read the book i had"},
       {"PART I", "part one"},
       {"Parts IV and V", "parts four and five"}});
}

TEST(EnglishNormalization, ReadsAddressesAndSymbols) {
  check_readings({{"Mail jo.ann_2@example.org.", "mail jo dot ann underscore two at example dot org."},
                  {"See https://www.example.com/my-page, or notes.txt.",
                   "see w w w dot example dot com slash my dash page, or notes dot t x t."},
                  {"and/or, his/her, w/o C++, #1, ~5, § 4",
                   "and or, his or her, without c plus plus, number one, about five, section four"}});
}

TEST(EnglishNormalization, ReadsMarkup) {
  check_readings({{"## A *very* **big** _old_ `cat`", "a very big old cat"},
                  {"> See [the map](http://a.example/b_(c)) [1].", "see the map."},
                  {"<p>Fish &amp; <b>ch</b>ips<br/>caf&eacute;&#33;<!-- x --></p>", "fish and chips café!"},
                  {"\x1B[1;31mred\x1B[0m", "red"},
                  {"2 * 3 and snake_case", "two times three and snake case"}});
}

TEST(EnglishNormalization, SplitsDocumentAtHeadingsItemsAndSentenceEnds) {
  ReadingReport report;
  const std::string text = TextFrontend(TextSettings{})
                               .normalize(
                                   "IV.\n\n# Tools\nMr. Lee had\n2 lb. of tin, etc. He left.\n\n* * *\n- a saw\n- an "
                                   "awl\n| nail | 3 |\n|---|---|\n",
                                   report);
  EXPECT_EQ(split_sentences(text, Language::en),
            (std::vector<std::string>{"four.", "Tools", "mister Lee had two pounds of tin, et cetera.", "He left.",
                                      "a saw", "an awl", "nail, three"}));
  EXPECT_TRUE(report.get_skipped().empty());
}

TEST(EnglishNormalization, UsesLetterNamesAndFoldedWordsFromLexicon) {
  const test::TemporaryFolder directory;
  check_readings({{"a AA café {A_1 2}", "@AH0 @EY1 @EY1 @K@EY1 @A_1@2"}},
                 {.lexicon = test::write_bytes(directory / "lexicon", "a AH0\na. EY1\ncafe K EY1\n")});
}

TEST(OtherLanguages, SpellNumbersAndFoldCaseInTheirOwnWay) {
  check_readings({{"1.200 Äpfel, 3,5 %, -2", "eintausendzweihundert äpfel, drei komma fünf prozent, minus zwei"}},
                 {.language = {"de"}});
  check_readings({{"12 € à 10:30", "douze euros à dix trente"}}, {.language = {"fr"}});
  check_readings({{"IŞIK İÇİN %40", "ışık için yüzde kırk"}}, {.language = {"tr"}});
  check_readings({{"ΟΔΟΣ", "οδος"}}, {.language = {"el"}});
}

TEST(OtherLanguages, WithoutNumberRulesNeverFallBackToEnglish) {
  EXPECT_CONTAINS(test::message_of<TextError>([] { TextFrontend({.language = {"yo"}}).read_transcript("ilé 12"); }),
                  "digits that no rule reads out");
}

}  // namespace
}  // namespace sonant
