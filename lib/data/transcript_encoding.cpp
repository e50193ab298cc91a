#include "data/transcript_encoding.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <ranges>

#include "core/wording.h"
#include "text/language_profile.h"
#include "text/non_speech_tags.h"

namespace sonant {
namespace {

constexpr Index max_profiled_rows = 2000, max_checked_bracketed_words = 100;

// Reads each text once. Its tokens are first places among the symbols met so far, since the table's order is only known
// at the end, and keeping every symbol as a string until then would take eight times the memory.
class TranscriptEncoder {
 public:
  TranscriptEncoder(TextFrontend& frontend, Findings& findings) : frontend_(frontend), findings_(findings) {}

  void read(std::vector<Utterance>& split) {
    for (Utterance& utterance : split) {
      try {
        read(utterance);
      } catch (const TextError& error) {
        Finding finding = utterance.finding(error.problem, error.found, error.fix);
        error.is_usual ? findings_.warning(std::move(finding)) : findings_.error(std::move(finding));
      }
    }
  }

  void complete_table() {
    frontend_.add_symbols(met_.symbols());
    frontend_.learn_pinyin(pinyin_);
    for (const std::string& symbol : met_.symbols()) {
      const Id fallback = frontend_.is_passed_over(symbol) ? passed_over : outside_table;
      ids_.push_back(frontend_.table().find(symbol).value_or(fallback));
    }
  }

  // Turns places into ids, and removes the utterances that are left with none.
  void finish(std::vector<Utterance>& split) {
    const std::optional<Id> end = frontend_.end_id();
    for (Utterance& utterance : split) {
      bool is_usable = !utterance.tokens.empty();
      for (Id& token : utterance.tokens) {
        if (ids_[token] == outside_table) {
          Stray& stray = strays_[token];
          if (stray.count++ == 0) stray.first = utterance.finding();
          is_usable = false;
        }
        token = ids_[token];
      }
      std::erase(utterance.tokens, passed_over);
      if (end) utterance.tokens.push_back(*end);
      if (!is_usable) utterance.tokens.clear();
    }
    std::erase_if(split, [](const Utterance& utterance) { return utterance.tokens.empty(); });
  }

  void report_strays() {
    for (auto& [place, stray] : strays_) {
      const TextError error = symbol_outside_table(met_.symbols()[place]);
      stray.first.problem = error.problem;
      stray.first.found = fmt::format("{}, {}, first on this line", error.found, counted(stray.count, "time"));
      stray.first.fix = error.fix + "; a new or fine-tuned model can learn it with text.symbols=data";
      findings_.error(std::move(stray.first));
    }
  }

  void report_lexicon_coverage() {
    const fs::path& path = frontend_.get_lexicon_path();
    if (path.empty() || 2 * lexicon_word_count_ >= word_count_) return;
    findings_.warning(
        {.file = path,
         .problem = "the lexicon lacks most words of the corpus, so they are spelled",
         .found = fmt::format("it covers {} of {}", with_commas(lexicon_word_count_), counted(word_count_, "word")),
         .fix = "check that text.lexicon is for the corpus's language, and has each word before its phones"});
  }

 private:
  static constexpr Id passed_over = -1, outside_table = -2;
  struct Stray {
    Finding first;
    Index count = 0;
  };

  void read(Utterance& utterance) {
    utterance.tokens.clear();
    Reading reading = frontend_.read_transcript(utterance.text, utterance.pinyin);
    if (!reading.speakable) throw nothing_to_speak(utterance.text);
    if (!reading.non_speech_tags.empty()) {
      findings_.warning(utterance.finding("a tag is taken out of the text",
                                          fmt::to_string(fmt::join(reading.non_speech_tags, " ")),
                                          "none is needed, unless it is spoken: then write it without brackets"));
    }
    word_count_ += reading.word_count;
    lexicon_word_count_ += reading.lexicon_word_count;
    utterance.tokens.reserve(reading.symbols.size() + 1);
    for (const std::string& symbol : reading.symbols) utterance.tokens.push_back(met_.add(symbol));
    for (auto& word : reading.pinyin_words) ++pinyin_[std::move(word)];
  }

  TextFrontend& frontend_;
  Findings& findings_;
  SymbolTable met_;
  PinyinCounts pinyin_;
  Index word_count_ = 0, lexicon_word_count_ = 0;
  std::vector<Id> ids_;         // by place
  std::map<Id, Stray> strays_;  // by place
};

// A bracketed word that the corpus never has without brackets is probably a tag that no rule recognises.
void report_unknown_tags(const std::vector<Utterance>& split, Findings& findings) {
  std::map<std::string, bool> is_tag;
  for (const Utterance& utterance : split) {
    if (!utterance.text.contains('[')) continue;
    for (const std::string& bracketed : find_bracketed_words(remove_non_speech_tags(utterance.text).text)) {
      const auto [entry, is_new] = is_tag.try_emplace(bracketed, true);
      if (is_new && std::ssize(is_tag) <= max_checked_bracketed_words) {
        const std::string word = ' ' + bracketed.substr(1, bracketed.size() - 2) + ' ';
        entry->second = std::ranges::none_of(split, [&](const Utterance& other) { return other.text.contains(word); });
      }
      if (entry->second)
        findings.warning(
            utterance.finding("a word in brackets is read as speech", bracketed, "remove it if it is not spoken"));
    }
  }
}

}  // namespace

TextRules select_text_rules(const TranscribedCorpus& corpus, const Language& language, Findings& findings) {
  const std::vector<Utterance>& split = corpus.train.empty() ? corpus.valid : corpus.train;
  // A corpus with pinyin has its own error unless the language is Mandarin.
  if (split.empty() || !split.front().pinyin.empty()) return TextRules::make_default(language);
  LanguageProfile profile;
  for (const Utterance& utterance : split | std::views::stride(std::ssize(split) / max_profiled_rows + 1))
    profile.add_transcript(utterance.text);
  TextRules rules = profile.select_rules(language);
  if (rules.letter_case == LetterCase::preserved) {
    findings.warning({.file = split.front().file,
                      .problem = "capitals appear to be separate letters, so letter case is preserved",
                      .found = profile.get_mixed_case_example(),
                      .fix = "none is needed for a transliteration; otherwise convert the texts to lower case"});
  } else if (rules.language != language) {
    const std::vector<std::string> codes = profile.suggest_languages();
    findings.warning(
        {.file = split.front().file,
         .problem = "the texts are not English, so the English rules are not applied",
         .found = "text.language=en",
         .fix = fmt::format("set text.language to the language's ISO 639 code{}, so that numbers are spelled out",
                            codes.empty() ? "" : fmt::format(" (the letters fit {})", fmt::join(codes, ", ")))});
  }
  return rules;
}

void encode_transcripts(TranscribedCorpus& corpus, TextFrontend& frontend, Findings& findings) {
  if (corpus.dump) return;
  const auto splits = {&corpus.train, &corpus.valid, &corpus.test};
  if (frontend.is_open()) frontend.set_text_rules(select_text_rules(corpus, frontend.language(), findings));
  TranscriptEncoder encoder(frontend, findings);
  for (std::vector<Utterance>* split : splits) encoder.read(*split);
  for (const std::vector<Utterance>* split : splits) report_unknown_tags(*split, findings);
  encoder.complete_table();
  for (std::vector<Utterance>* split : splits) {
    if (split->empty()) continue;
    const std::string file = split->front().file;
    encoder.finish(*split);
    if (!split->empty()) continue;
    if (split == &corpus.valid && corpus.is_valid_held_out && !corpus.train.empty()) {
      findings.fatal(empty_split(file, true));
      continue;
    }
    findings.fatal({.file = file,
                    .problem = "no text of the split can be read",
                    .found = "text.language=" + frontend.language().code,
                    .fix = "check that this is the corpus's language, and mend the other findings"});
  }
  encoder.report_strays();
  encoder.report_lexicon_coverage();
}

}  // namespace sonant
