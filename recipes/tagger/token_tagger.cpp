#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <ranges>

#include "core/wording.h"
#include "io/csv_columns.h"
#include "io/spreadsheet.h"
#include "tagger/line_rewriter.h"
#include "tagger/line_writers.h"
#include "tagger/window_tagger.h"

namespace sonant::tagger {
namespace {

// A sentence may continue in the next window if at most this many lines, such as CoNLL-U's ranges, follow it.
constexpr Index max_gap_line_count = 16;

class TokenTagger final : public WindowTagger {
 public:
  TokenTagger(const Tagger& tagger, std::vector<TextLine> lines, const std::string& name, bool is_conllu,
              bool wants_confidences)
      : model_(tagger.model()), wants_confidences_(wants_confidences) {
    const TaggedCorpusSettings& trained = tagger.settings().corpus;
    if (trained.columns.detects_layout && !is_conllu) csv_delimiter_ = detect_csv_delimiter(lines);
    has_quotes_ = trained.columns.detects_layout && !csv_delimiter_ && has_quoted_cells(lines);
    convert_cells(lines);
    TokenColumns requested = trained.columns;
    requested.has_labels = false;
    if (requested.detects_layout && !csv_delimiter_) check_spaced_columns(lines, name);
    const ColumnSelection selection =
        is_conllu ? conllu_layout_.emplace(lines).select_columns(requested)
                  : column_layout_.emplace(lines, requested.detects_layout).select_columns(requested);
    if (selection) columns_ = *selection;
    if (!selection && (is_conllu || column_layout_->width > 0)) {
      Findings findings;
      Finding finding = selection.error();
      finding.file = name;
      findings.fatal(std::move(finding));
      throw_errors(findings, name, "");
    }
    if (is_conllu) select_conllu_output(trained, name);
  }

  void check(const LineWindow& window, std::vector<TextLine> lines) const override { parse_sentences(window, lines); }

  Result tag(const LineWindow& window, std::vector<TextLine> lines) override {
    std::vector<TaggedSentence> sentences = parse_sentences(window, lines);
    const Index begin_line_number = std::max(next_line_number_, window.first_line_number());
    const Index first_kept_line_number = defer_unfinished_sentence(window, sentences);
    next_line_number_ = std::max(next_line_number_, begin_line_number);
    const auto count_tokens_before = [](const TaggedSentence& sentence, Index line_number) {
      return std::ranges::lower_bound(sentence.lines, line_number) - sentence.lines.begin();
    };
    PredictionOptions options{.wants_confidences = wants_confidences_};
    if (const Index written_count = sentences.empty() ? 0 : count_tokens_before(sentences[0], begin_line_number);
        written_count > 0)
      options.fixed_tag = {written_count - 1, last_written_tag_};
    const std::vector<Prediction> predictions = model_.predict(sentences, options);

    LineRewriter rewriter(window, begin_line_number);
    auto line = std::ranges::lower_bound(lines, begin_line_number, {}, &TextLine::number);
    const auto extend_headers_before = [&](Index line_number) {
      for (; column_layout_ && line != lines.end() && line->number < line_number; ++line) {
        if (column_layout_->is_header_row(*line))
          rewriter.replace(line->number, [&](std::string_view text) {
            return extend_header(text, get_separator(), wants_confidences_);
          });
      }
    };
    for (const auto& [sentence, prediction] : std::views::zip(sentences, predictions)) {
      const Index end = count_tokens_before(sentence, next_line_number_);
      for (Index token = count_tokens_before(sentence, begin_line_number); token < end; ++token) {
        extend_headers_before(sentence.lines[token]);
        const ChosenLabel chosen = get_chosen_label(model_, prediction, token);
        rewriter.replace(sentence.lines[token], [&](std::string_view text) {
          return conllu_layout_ ? conllu_line(text, conllu_output_, chosen)
                                : column_line(text, get_separator(), chosen);
        });
        last_written_tag_ = prediction.tags[token];
      }
    }
    extend_headers_before(next_line_number_);
    return {std::move(rewriter).finish(next_line_number_), first_kept_line_number};
  }

 private:
  [[noreturn]] static void throw_errors(const Findings& findings, const std::string& name, const std::string& extent) {
    throw DataError(fmt::format("{} has {}{}; if it has another format, give --format\n{}", name,
                                counted(std::ssize(findings.errors()), "error"), extent, findings.to_text()));
  }

  char get_separator() const {
    return csv_delimiter_.value_or(column_layout_->has_tabs || column_layout_->width == 1 ? '\t' : ' ');
  }

  // Replaces a spreadsheet's delimiters by tabs, and removes its quotes.
  void convert_cells(std::vector<TextLine>& lines) const {
    if (csv_delimiter_) convert_csv_to_tabs(lines, *csv_delimiter_);
    if (has_quotes_) remove_quotes(lines);
  }

  void select_conllu_output(const TaggedCorpusSettings& trained, const std::string& name) {
    conllu_output_.misc = conllu_layout_->find_column("MISC");
    if (trained.format == TaggedFormat::conllu) {
      const Index number = trained.columns.label > 0 ? trained.columns.label : conllu_upos_column;
      conllu_output_.label = model_.label_column_name.empty() ? conllu_layout_->resolve_column(number)
                                                              : conllu_layout_->find_column(model_.label_column_name);
    }
    if (conllu_output_.misc > 0 || (conllu_output_.label > 0 && !wants_confidences_)) return;
    throw UsageError(fmt::format("{} has no MISC column for the {}; add one, or give --format columns", name,
                                 conllu_output_.label > 0 ? "confidences" : "labels"));
  }

  // Applies convert_cells to `lines`.
  std::vector<TaggedSentence> parse_sentences(const LineWindow& window, std::vector<TextLine>& lines) const {
    convert_cells(lines);
    Findings findings;
    ParsedSentences parsed = conllu_layout_ ? read_conllu(lines, *conllu_layout_, columns_, window.name(), findings)
                                            : read_columns(lines, *column_layout_, columns_, window.name(), findings);
    if (findings.errors().empty()) return std::move(parsed.sentences);
    throw_errors(findings, window.name(),
                 window.is_last() ? "" : " before line " + with_commas(window.end_line_number()));
  }

  // Sets `next_line_number_` to the first line that this window does not write, and returns the first line that the
  // next window needs. A short unfinished sentence is removed from `sentences`. Of a long one, the end is written
  // later, and the tokens before that are kept as its context.
  Index defer_unfinished_sentence(const LineWindow& window, std::vector<TaggedSentence>& sentences) {
    next_line_number_ = window.end_line_number();
    if (window.is_last() || sentences.empty()) return next_line_number_;
    const std::vector<Index>& token_lines = sentences.back().lines;
    if (next_line_number_ - token_lines.back() > max_gap_line_count) return next_line_number_;
    if (std::ssize(token_lines) > max_window_token_count) {
      next_line_number_ = token_lines.end()[-context_token_count];
      return token_lines.end()[-2 * context_token_count];
    }
    next_line_number_ = token_lines.front();
    sentences.pop_back();
    return next_line_number_;
  }

  const Model& model_;
  bool wants_confidences_, has_quotes_ = false;
  std::optional<char> csv_delimiter_;
  std::optional<ConlluLayout> conllu_layout_;  // Exactly one of the two layouts is set.
  std::optional<ColumnLayout> column_layout_;
  TokenColumns columns_{.word = 1, .has_labels = false};
  ConlluOutputColumns conllu_output_;
  Index next_line_number_ = 1;  // The first line that has not been written.
  Id last_written_tag_ = 0;
};

}  // namespace

std::unique_ptr<WindowTagger> make_token_tagger(const Tagger& tagger, std::vector<TextLine> first_lines,
                                                const std::string& name, bool is_conllu, bool wants_confidences) {
  return std::make_unique<TokenTagger>(tagger, std::move(first_lines), name, is_conllu, wants_confidences);
}

}  // namespace sonant::tagger
