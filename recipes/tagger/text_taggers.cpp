#include <fmt/core.h>

#include <ranges>

#include "tagger/line_rewriter.h"
#include "tagger/line_writers.h"
#include "tagger/prosody.h"
#include "tagger/window_tagger.h"
#include "text/reading.h"
#include "text/unicode.h"

namespace sonant::tagger {
namespace {

class TextTagger final : public WindowTagger {
 public:
  TextTagger(const Model& model, bool wants_confidences) : model_(model), wants_confidences_(wants_confidences) {}

  // Every line that can be decoded is valid.
  void check(const LineWindow& /*window*/, std::vector<TextLine> /*lines*/) const override {}

  Result tag(const LineWindow& window, std::vector<TextLine> lines) override {
    std::vector<TaggedSentence> sentences;
    for (const TextLine& line : lines) sentences.push_back({.words = model_.tokenizer.split_line(line.text)});
    const std::vector<Prediction> predictions = model_.predict(sentences, {.wants_confidences = wants_confidences_});
    LineRewriter rewriter(window, window.first_line_number());
    for (const auto& [line, sentence, prediction] : std::views::zip(lines, sentences, predictions)) {
      std::string pairs;
      for (const auto& [token, word] : std::views::enumerate(sentence.words)) {
        if (word != " ")
          pairs.append(pairs.empty() ? "" : " ")
              .append(column_line(word, '/', get_chosen_label(model_, prediction, token)));
      }
      rewriter.replace(line.number, [&](std::string_view) { return pairs; });
    }
    return {std::move(rewriter).finish(window.end_line_number()), window.end_line_number()};
  }

 private:
  const Model& model_;
  bool wants_confidences_;
};

class BreakTagger final : public WindowTagger {
 public:
  explicit BreakTagger(const Model& model) : model_(model) {}

  void check(const LineWindow& window, std::vector<TextLine> lines) const override {
    for (const TextLine& line : lines) {
      try {
        split_prosody_units(decode_text(line.text));
      } catch (const TextError& error) {
        throw DataError(fmt::format("{}:{}: {}", window.name(), line.number, error.what()));
      }
    }
  }

  Result tag(const LineWindow& window, std::vector<TextLine> lines) override {
    check(window, lines);
    std::vector<std::string> texts;
    // An id before a tab, as in Baker's transcript, is not part of the sentence.
    for (const TextLine& line : lines) texts.push_back(line.text.substr(line.text.find('\t') + 1));
    const std::vector<std::string> marked_texts = add_breaks(model_, texts);
    LineRewriter rewriter(window, window.first_line_number());
    for (const auto& [line, text, marked_text] : std::views::zip(lines, texts, marked_texts)) {
      if (marked_text == text) continue;
      rewriter.replace(line.number,
                       [&](std::string_view) { return line.text.substr(0, line.text.find('\t') + 1) + marked_text; });
    }
    return {std::move(rewriter).finish(window.end_line_number()), window.end_line_number()};
  }

 private:
  const Model& model_;
};

}  // namespace

std::unique_ptr<WindowTagger> make_text_tagger(const Model& model, bool wants_confidences) {
  return std::make_unique<TextTagger>(model, wants_confidences);
}

std::unique_ptr<WindowTagger> make_break_tagger(const Model& model) { return std::make_unique<BreakTagger>(model); }

}  // namespace sonant::tagger
