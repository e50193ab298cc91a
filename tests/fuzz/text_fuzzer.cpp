#include <algorithm>

#include "fuzzer.h"
#include "io/scalars.h"
#include "text/frontend.h"
#include "text/prosody.h"
#include "text/sentences.h"
#include "text/tokens.h"
#include "text/unicode.h"

namespace sonant::fuzz {
namespace {

const std::vector<TextFrontend>& frontends() {
  static const std::vector<TextFrontend> all = [] {
    const fs::path lexicon = write_scratch("lexicon", "hello HH AH0 L OW1\ntwo T UW1\ndon't D OW1 N T\n");
    std::vector<TextFrontend> made;
    for (const TextSettings& settings :
         std::vector<TextSettings>{{Language::en},
                                   {Language::none},
                                   {Language::en, lexicon},
                                   {Language::en, {}, SymbolSet::nvidia},
                                   {Language::en, lexicon, SymbolSet::torchaudio_phonemes},
                                   {Language::zh},
                                   {Language::zh, {}, SymbolSet::tensorflowtts_baker}}) {
      made.emplace_back(settings).learn_pinyin({{{"你好", "ni2 hao3"}, 1},
                                                {{"一", "yi1"}, 1},
                                                {{"十", "shi2"}, 1},
                                                {{"这儿", "zher4"}, 1},
                                                {{"不", "bu4"}, 1},
                                                {{"点", "dian3"}, 1}});
    }
    return made;
  }();
  return all;
}

void speak(const TextFrontend& frontend, const std::string& text) {
  ReadingReport report;
  for (const std::string& sentence : split_sentences(frontend.normalize(text, report), frontend.language(), 30)) {
    require(is_utf8(sentence), "a sentence is cut between characters");
    attempt([&] {
      for (const Id id : frontend.encode(sentence, &report))
        require(id >= 0 && id < std::ssize(frontend.symbols()), "an id is in the table");
    });
  }
}

// What training learns from a row must open again from the model file.
void learn(TextFrontend frontend, const std::string& text, const std::string& pinyin) {
  const Reading reading = frontend.read_transcript(text, pinyin);
  frontend.add_symbols(reading.symbols);
  PinyinCounts counts;
  for (const auto& word : reading.pinyin_words) ++counts[word];
  frontend.learn_pinyin(counts);
  try {
    frontend = TextFrontend::restore(frontend.tables());
  } catch (const Error&) {
    require(false, "the tables that were learned can be restored");
  }
  speak(frontend, text);
}

}  // namespace

// A byte that picks the frontend, then a text, its pinyin and a lexicon.
void run(std::string_view input) {
  if (input.empty()) return;
  const TextFrontend& frontend = frontends()[static_cast<unsigned char>(input[0]) % frontends().size()];
  const std::vector<std::string> parts = parts_of(input.substr(1), 3);
  const std::string &text = parts[0], &pinyin = parts[1], &lexicon = parts[2];
  if (!lexicon.empty()) {
    attempt([&] {
      Tables tables = frontend.tables();
      tables[frontend.language() == Language::zh ? "pinyin" : "pronunciations"] = {lexicon};
      speak(TextFrontend::restore(tables), text);
    });
    return learn(TextFrontend({Language::en, write_scratch("lexicon", lexicon)}), text, "");
  }
  attempt([&] { speak(frontend, text); });
  attempt([&] { learn(frontend, text, pinyin); });
  const std::u32string characters = decode_text(text);
  for (const std::string& token : split_tokens(text)) require(!token.empty() && is_utf8(token), "a token is text");
  const std::vector<ProsodyUnit> units = split_prosody_units(characters);
  require(is_utf8(insert_marks(characters, units, std::vector<std::string>(units.size(), "#1"))), "marks are text");
}

std::vector<std::string> seeds() {
  std::vector<std::string> all;
  for (char frontend = 0; frontend < 5; ++frontend) {
    for (const char* text : {"Dr. Smith paid $1,234.50 on the 21st, in 1905; {HH AH0 L OW1} two!",
                             "“Größe” – it’s 3.5% of £2 at 10:30... don't (see www.a.org)? Hello."})
      all.push_back(frontend + std::string(text));
  }
  for (const char frontend : {'\5', '\6'}) {
    all.push_back(frontend + std::string("你好#2，这儿#1不一#4？") + divider + "ni2 hao3 zher4 bu4 yi1");
    all.push_back(frontend + std::string("你好11.5%，{ni3 hao3}不一。"));
    all.push_back(frontend + std::string("你好") + divider + divider + "你\tni3\n好\thao3\n");
  }
  all.push_back(std::string("\2read a") + divider + divider + ";;; a\nREAD(2)  R EH1 D # b\na 0.5 AH0\n");
  all.push_back(std::string("\2read a") + divider + divider + "a\tAH0\nread\tR EH1 D\n");
  return all;
}

std::vector<std::string> words() {
  return {"{",      "}",  "#1",  "#4",  "$",    "£",      "€",
          "%",      "th", "Mr.", "No.", ",000", ".0",     "999999999999999999999",
          "儿",     "一", "不",  "年",  "er2",  "r5",     "lv4",
          "ng1",    "Ｂ", "。",  "１",  "½",    "\u0301", "\u200b",
          "\ufeff", "ß",  "İ",   "…",   "\n\n", "http://"};
}

}  // namespace sonant::fuzz
