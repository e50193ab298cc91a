#include "support/files.h"
#include "text/readings.h"
#include "text/sentences.h"

namespace sonant {
namespace {

using test::fault_of;
using test::joined;
using Ids = std::vector<Id>;
using Strings = std::vector<std::string>;

TEST(FixedTables, HaveTheirToolkitsIds) {
  const TextFrontend nvidia({.symbols = SymbolSet::nvidia}), tensorflow({.symbols = SymbolSet::tensorflowtts_ljspeech}),
      torchaudio({.symbols = SymbolSet::torchaudio_characters}),
      baker({.language = Language::zh, .symbols = SymbolSet::tensorflowtts_baker});
  EXPECT_EQ(nvidia.symbols().size(), 148U);
  EXPECT_EQ(nvidia.encode("-A z?{AA AA0 ZH}"), (Ids{1, 38, 11, 63, 10, 64, 65, 147}));
  EXPECT_EQ(tensorflow.symbols().size(), 149U);
  EXPECT_EQ(tensorflow.encode("“[é]”!"), (Ids{42, 2, 148}));
  EXPECT_EQ(torchaudio.symbols().size(), 38U);
  EXPECT_EQ(torchaudio.encode("Az!"), (Ids{12, 37, 2}));
  EXPECT_EQ(baker.symbols().size(), 219U);
  EXPECT_EQ(baker.encode("{a1 zhi4}#3{yun5}？"), (Ids{1, 6, 28, 2, 27, 116, 5, 6, 217, 1, 218}));
}

TEST(FixedTables, TorchaudiosPhonemesHaveNoStressAndNoSpelling) {
  const test::TemporaryFolder folder;
  const TextFrontend frontend({.lexicon = test::write_bytes(folder / "lexicon", "hello HH AH0 L OW1\nworld W ER1 L D"),
                               .symbols = SymbolSet::torchaudio_phonemes});
  EXPECT_EQ(frontend.symbols().size(), 96U);
  EXPECT_EQ(frontend.encode("Hello world!"), (Ids{54, 20, 65, 69, 11, 92, 44, 65, 38, 2}));
  EXPECT_CONTAINS(fault_of(frontend, "hello Zork"), "no letters to spell it: \"zork\"");
}

TEST(FixedTables, NameASymbolThatTheyLack) {
  TextFrontend frontend({.symbols = SymbolSet::nvidia});
  frontend.add_symbols({"ω"});
  EXPECT_CONTAINS(fault_of(frontend, "an Ω"), "not in the model's table: \"ω\" (U+03C9)");
  EXPECT_CONTAINS(fault_of(frontend, "a|b"), "U+007C");
}

TEST(FixedTables, AreRecognisedByTheirSymbols) {
  const TextFrontend baker = TextFrontend::with_symbols({}, symbols_of(SymbolSet::tensorflowtts_baker));
  EXPECT_EQ(baker.encode("{a1}？"), (Ids{1, 6, 28, 1, 218}));
  const TextFrontend foreign = TextFrontend::with_symbols({.language = Language::none}, {"pad", "ü", "b", "eos"});
  EXPECT_EQ(foreign.encode("Üb"), (Ids{1, 2, 3}));
}

TEST(TextSettings, RefuseWhatCannotWorkTogether) {
  for (const char* yaml :
       {"text: {symbols: nvidia, language: zh}", "text: {symbols: tensorflowtts_baker}", "text: {language: german}",
        "text: {language: zh, lexicon: a}", "text: {symbols: torchaudio_characters, lexicon: a}"}) {
    TextSettings settings;
    Schema schema;
    settings.declare(schema);
    EXPECT_THROW(schema.read(Config::from_text(yaml, "voice.yaml")), UsageError) << yaml;
  }
}

TEST(TextFrontend, IsRestoredWithoutItsLexiconsFile) {
  const test::TemporaryFolder folder;
  TextFrontend frontend({.lexicon = test::write_bytes(folder / "lexicon", "two T UW1\n")});
  frontend.add_symbols({"?", "!"});
  fs::remove(folder / "lexicon");
  const TextFrontend restored = TextFrontend::restore(frontend.tables());
  EXPECT_EQ(restored.tables(), frontend.tables());
  EXPECT_EQ(restored.tables().at("symbols"), frontend.symbols());
  EXPECT_EQ(joined(restored.read_transcript("2 cats!")), "@T@UW1 cats!");
  EXPECT_EQ(restored.encode("two cats!"), frontend.encode("two cats!"));
  EXPECT_FALSE(restored.is_open());
}

TEST(TextFrontend, ReadsMarksThatItLacksAsPlainerOnes) {
  TextFrontend frontend(TextSettings{});
  frontend.add_symbols({"a", ".", ","});
  ReadingReport report;
  EXPECT_EQ(frontend.encode("(a);a?a?", &report), frontend.encode("a,a.a."));
  ASSERT_EQ(report.get_warnings().size(), 2);
  EXPECT_CONTAINS(*report.get_warnings().rbegin(), "not trained on \"?\", and reads it as \".\"");
  EXPECT_TRUE(report.get_skipped().empty());
}

TEST(TextFrontend, FoldsOnlyLettersThatItLacks) {
  TextFrontend frontend(TextSettings{});
  frontend.add_symbols({"a", "e", "o", "s", "é", "\u1100", "\u1161"});
  EXPECT_EQ(frontend.read("éÈøßæ").text, "éeossae");
  EXPECT_EQ(joined(frontend.read("가"), " "), "\u1100 \u1161");
}

TEST(TextFrontend, SkipsAndCountsWhatItCannotSpeak) {
  const TextFrontend frontend({.symbols = SymbolSet::torchaudio_characters});
  ReadingReport report;
  const std::string normalized =
      frontend.normalize("A ☃ hen} [laughs] and {HH} a☃fox ☃." + std::string(99, '!'), report);
  EXPECT_EQ(frontend.read(normalized, &report).text, "a hen and a fox.!!!!!!!");
  ASSERT_EQ(report.get_skipped().size(), 4);
  for (const char* item : {"\"☃\" (U+2603) 3 times", "[laughs]", "\"}\"", "the phone HH"})
    EXPECT_CONTAINS(report.describe_skipped(), item);
}

TEST(TextFrontend, IsExtendedForAnotherLanguage) {
  TextFrontend frontend = TextFrontend::restore(TextFrontend({.symbols = SymbolSet::nvidia}).tables());
  EXPECT_THROW(frontend.adapt({.symbols = SymbolSet::torchaudio_characters}), UsageError);
  frontend.adapt({.language = Language::none});
  frontend.add_symbols(frontend.read_transcript("süß").symbols);
  frontend = TextFrontend::restore(frontend.tables());
  EXPECT_EQ(frontend.encode("süß"), (Ids{56, 149, 148}));

  frontend.adapt({.language = Language::zh});
  EXPECT_EQ(frontend.table().find("ü"), 149);
  EXPECT_EQ(frontend.encode("{ma5}？"), (Ids{150, 50, *frontend.table().find("a5"), 10, 150}));
}

TEST(TextFrontend, RefusesDamagedTables) {
  const std::vector<std::pair<std::string, Strings>> damages{{"symbols", {}},
                                                             {"symbols", {"pad", "a", "a"}},
                                                             {"symbols", {"pad", ""}},
                                                             {"symbols", {"pad", "\xFF"}},
                                                             {"symbols", {std::string(2000, 'a')}},
                                                             {"text_language", {"french"}},
                                                             {"text_normalization", {"3", "en", "lower"}},
                                                             {"text_normalization", {"2"}},
                                                             {"text_language", {"en", "en"}},
                                                             {"text_rules", {}},
                                                             {"pronunciations", {"b\tB\na\tA\n"}},
                                                             {"pronunciations", {"a\tA"}},
                                                             {"pronunciations", {"a\n"}},
                                                             {"pinyin", {"\n"}},
                                                             {"pinyin", {"a\t" + std::string(2000, 'a') + "\n"}}};
  for (const auto& [key, damage] : damages) {
    Tables tables = TextFrontend(TextSettings{}).tables();
    tables[key] = damage;
    EXPECT_CONTAINS(test::message_of<DataError>([&] { TextFrontend::restore(tables); }), key);
  }
  Tables tables = TextFrontend(TextSettings{}).tables();
  tables["pronunciations"] = {"a\t\xFF\n"};
  EXPECT_THROW(TextFrontend::restore(tables).encode("a"), TextError);
}

TEST(Sentences, EndAtStopsButNotInsideAbbreviationsNumbersOrBraces) {
  EXPECT_EQ(
      split_sentences(" Mr. J. Smith paid 3.5 {EH1. S}, e.g. here. So did I. \"Why?\" he said... Go!\n", Language::en),
      (Strings{"Mr. J. Smith paid 3.5 {EH1. S}, e.g. here.", "So did I.", "\"Why?\" he said...", "Go!"}));
  EXPECT_EQ(split_sentences("他说：“好#4。”是3.5吗？！“对”", Language::zh),
            (Strings{"他说：“好#4。”", "是3.5吗？！", "“对”"}));
  EXPECT_EQ(split_sentences("Titel\r\n\r\nEine\nZeile. ... Ende", Language::none),
            (Strings{"Titel", "Eine\nZeile. ...", "Ende"}));
  EXPECT_EQ(split_sentences(" \n", Language::en), Strings());
}

TEST(Sentences, WithoutSpacesAreCutAtWordBoundaries) {
  EXPECT_EQ(split_sentences("ภาษาไทยง่ายมาก", Language::none, 9), (Strings{"ภาษาไทย", "ง่ายมาก"}));
}

TEST(Sentences, ThatAreTooLongAreCutAtClausesOrSpaces) {
  EXPECT_EQ(split_sentences("one two, three 1,000 four five six", Language::en, 16),
            (Strings{"one two,", "three 1,000", "four five six"}));
  EXPECT_EQ(split_sentences("a {HH AH0 L OW1} b", Language::en, 5), (Strings{"a", "{HH AH0 L OW1}", "b"}));
  EXPECT_EQ(split_sentences("一二，三四#1五六七八九十百", Language::zh, 5),
            (Strings{"一二，", "三四#1", "五六七八", "九十百"}));
}

}  // namespace
}  // namespace sonant
