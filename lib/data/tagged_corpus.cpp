#include "data/tagged_corpus.h"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_set>

#include "core/log.h"
#include "core/wording.h"
#include "data/corpus_layout.h"
#include "data/sampler.h"
#include "data/split_source.h"
#include "data/tagged_files.h"
#include "data/unread_input.h"
#include "io/csv_columns.h"
#include "io/spreadsheet.h"
#include "text/reading.h"
#include "text/unicode.h"

namespace sonant {
namespace {

ParsedSentences read_marks(const SplitSource& source) {
  std::vector<TaggedSentence> sentences;
  const UtteranceList rows = read_baker_rows(source);
  for (const ListedUtterance& row : rows) {
    if (row.fault) continue;
    try {
      const std::vector<ProsodyUnit> units = split_prosody_units(decode_text(row.text));
      if (std::ranges::all_of(units, &std::string::empty, &ProsodyUnit::mark)) {
        source.findings.error(
            row.finding("the text has no prosody mark", "", "add its marks, #1 to #4, or remove the row"));
      } else {
        sentences.push_back(prosody_sentence(units, row.line, no_break));
      }
    } catch (const TextError& error) {
      source.findings.error(row.finding(error.problem, error.found, error.fix));
    }
  }
  const Index rejected_count = std::ssize(rows) - std::ssize(sentences);
  return {std::move(sentences), rejected_count};
}

std::string describe_columns(const TokenColumns& columns, const std::string& label_description) {
  return fmt::format(
      "words from column {}, labels from {}{}", columns.word, label_description,
      columns.inputs.empty() ? "" : fmt::format(", features from column {}", fmt::join(columns.inputs, " and ")));
}

bool check_selection(const ColumnSelection& selection, const std::string& file, Findings& findings) {
  if (selection) return true;
  Finding finding = selection.error();
  finding.file = file;
  findings.fatal(std::move(finding));
  return false;
}

ParsedSentences read_conllu_file(const std::vector<TextLine>& lines, const TokenColumns& requested, TaggedSplit& split,
                                 Findings& findings) {
  const ConlluLayout layout(lines);
  const ColumnSelection columns = layout.select_columns(requested);
  if (!check_selection(columns, split.files.back(), findings)) return {};
  if (layout.is_plus()) split.label_column_name = layout.names()[columns->label - 1];
  split.columns_description = describe_columns(
      *columns,
      fmt::format("column {}{}", columns->label, layout.is_plus() ? " (" + split.label_column_name + ")" : ""));
  return read_conllu(lines, layout, *columns, split.files.back(), findings);
}

ParsedSentences read_column_file(const std::vector<TextLine>& lines, const TokenColumns& requested, TaggedSplit& split,
                                 Findings& findings) {
  const std::string& file = split.files.back();
  if (requested.label == 0 && looks_like_conllu(lines)) {
    findings.fatal({.file = file,
                    .problem = "the file looks like CoNLL-U, but data.format is columns",
                    .fix = "use the config tagger_conllu, or set data.word_column and data.label_column"});
    return {};
  }
  const ColumnLayout layout(lines, requested.detects_layout);
  if (layout.width == 0) return {};
  const ColumnSelection columns = layout.select_columns(requested);
  if (!check_selection(columns, file, findings)) return {};
  const bool is_label_last = requested.label == 0 && columns->label == layout.width;
  split.columns_description =
      describe_columns(*columns, is_label_last ? "the last column" : fmt::format("column {}", columns->label));
  if (const auto header = std::ranges::find_if(lines, [&](const TextLine& line) { return layout.is_header_row(line); });
      header != lines.end())
    log_info(fmt::format("{}: line {} is a header", file, header->number));
  ParsedSentences parsed = read_columns(lines, layout, *columns, file, findings);
  if (parsed.comment_count > 0)
    log_info(fmt::format("{}: skipped {}", file, counted(parsed.comment_count, "comment or title line")));
  return parsed;
}

// Reads the last of `split.files`.
ParsedSentences read_sentences(const SplitSource& source, const TaggedCorpusSettings& settings, TaggedSplit& split) {
  if (settings.format == TaggedFormat::baker) {
    split.columns_description = "characters and their marks";
    return read_marks(source);
  }
  const std::vector<TextLine> lines =
      source.lines_of(source.path, settings.columns.detects_layout ? read_column_rows : read_spaced_rows)
          .value_or(std::vector<TextLine>());
  return (settings.format == TaggedFormat::conllu ? read_conllu_file : read_column_file)(lines, settings.columns, split,
                                                                                         source.findings);
}

void leave_out_unlabelled(TaggedSplit& split, Findings& findings) {
  split.unusable_count += std::erase_if(split.sentences, [&](const TaggedSentence& sentence) {
    const Index missing = std::ranges::count(sentence.labels, "");
    if (missing == 0) return false;
    const bool is_useless = missing == std::ssize(sentence.labels);
    findings.warning({.file = split.get_file(sentence),
                      .line = sentence.lines[std::ranges::find(sentence.labels, "") - sentence.labels.begin()],
                      .problem = is_useless ? "a sentence has no labels, and is left out"
                                            : "a word has no label, so any is accepted and it is not scored",
                      .fix = "label it, or check data.label_column"});
    return is_useless;
  });
}

TaggedSplit read_split(const fs::path& root, const std::vector<fs::path>& paths, const CorpusSettings& files,
                       const TaggedCorpusSettings& settings, Findings& findings) {
  const Index fatal_before = findings.fatal_count();
  TaggedSplit split;
  for (const fs::path& path : paths) {
    const SplitSource source{root, path, files, findings};
    split.files.push_back(source.name_of(path));
    ParsedSentences parsed = read_sentences(source, settings, split);
    split.unusable_count += parsed.rejected_count;
    for (TaggedSentence& sentence : parsed.sentences) {
      sentence.file_index = std::ssize(split.files) - 1;
      split.sentences.push_back(std::move(sentence));
    }
  }
  leave_out_unlabelled(split, findings);
  if (split.sentences.empty() && findings.fatal_count() == fatal_before) {
    findings.fatal({.file = split.join_file_names(),
                    .problem = "the split has no usable sentence",
                    .fix = "check the file, data.format and data.label_column"});
  }
  return split;
}

void warn_of_training_sentences(const TaggedSplit& split, const std::unordered_set<Hash>& training_hashes,
                                Findings& findings) {
  const auto is_in_training = [&](const TaggedSentence& sentence) {
    return training_hashes.contains(hash_words(sentence));
  };
  const auto first = std::ranges::find_if(split.sentences, is_in_training);
  if (first == split.sentences.end()) return;
  findings.warning({.file = split.get_file(*first),
                    .line = first->lines[0],
                    .problem = "sentences of this split are also in the training split",
                    .found = fmt::format("{} of {}, the first on this line",
                                         with_commas(std::count_if(first, split.sentences.end(), is_in_training)),
                                         counted(std::ssize(split.sentences), "sentence")),
                    .fix = "remove them from one split, unless they are only common phrases; they inflate its scores"});
}

void hold_out(TaggedCorpus& corpus, const CorpusRequest& request, Findings& findings) {
  std::vector<TaggedSentence> all = std::exchange(corpus.train.sentences, {});
  std::vector<std::string> ids;
  for (const TaggedSentence& sentence : all) ids.push_back(fmt::to_string(fmt::join(sentence.words, " ")));
  const std::vector<bool> is_held_out = choose_held_out(ids, request.seed, request.valid_share);
  for (std::size_t place = 0; place < all.size(); ++place)
    (is_held_out[place] ? corpus.valid : corpus.train).sentences.push_back(std::move(all[place]));
  corpus.valid.files = corpus.train.files;
  corpus.is_valid_held_out = true;
  if (all.empty() || !corpus.valid.sentences.empty()) return;
  findings.fatal({.file = corpus.train.join_file_names(),
                  .problem = "there are too few sentences to hold one out for validation",
                  .found = counted(std::ssize(all), "sentence"),
                  .fix = "put a blank line after each sentence, add more, or set data.valid"});
}

}  // namespace

std::string TaggedSplit::join_file_names() const { return fmt::to_string(fmt::join(files, ", ")); }

void TaggedCorpusSettings::declare(Schema& schema) {
  schema
      .add("data.format", format,
           {{"columns", TaggedFormat::columns}, {"conllu", TaggedFormat::conllu}, {"baker", TaggedFormat::baker}},
           "A token a line in columns, CoNLL-U, or Baker's transcript with its break marks.")
      .fixed();
  schema.add("data.train", train,
             "The training file, under `data.root`. By default the one with `train` in its name or all its parts, or "
             "Baker's transcript.");
  schema.add(
      "data.valid", valid,
      "The validation file. Without `data.train`, by default the one with `dev`, `valid` or `testa` in its name.");
  schema.add("data.test", test,
             "The test file. Without `data.train`, by default the one with `test` or `testb` in its name.");
  schema.add("data.word_column", columns.word, "The word's column in a column file, from 1. 0 detects it.").at_least(0);
  schema
      .add("data.label_column", columns.label,
           "The label's column, from 1. 0 detects it in a column file, and is UPOS in CoNLL-U, where 5 is XPOS.")
      .at_least(0);
  schema.add("data.detect_layout", columns.detects_layout,
             "Whether a column file's comments, space tokens and default columns are detected. If not, the word is the "
             "first column and the label the last.");
  schema
      .add("data.feature_columns", columns.inputs,
           "Further columns that the model reads, from 1, such as part of speech.")
      .at_least(1)
      .fixed();
}

TaggedCorpus read_tagged_corpus(const fs::path& root, const TaggedCorpusSettings& settings,
                                const CorpusRequest& request, Findings& findings) {
  const std::optional<TaggedFileNames> names = find_tagged_files(root, settings, request.wanted, findings);
  if (!names) return {};
  const CorpusSettings files{settings.format == TaggedFormat::baker ? CorpusFormat::baker : CorpusFormat::filelist,
                             names->training_parts[0], names->valid, names->test};
  const std::array<fs::path, 3> paths = locate_splits(root, files, request, findings);
  warn_of_unread_splits(root, paths, request.wanted, "", findings);
  const bool wants_all = request.wanted == WantedSplits::all;
  const std::size_t sole = sole_split(request.wanted, paths);
  const bool holds_out = paths[1].empty() && (wants_all || sole == 1);
  TaggedCorpus corpus;
  const std::array splits{&corpus.train, &corpus.valid, &corpus.test};
  for (std::size_t split = 0; split < splits.size(); ++split) {
    if (paths[split].empty() || (!wants_all && split != (holds_out ? 0 : sole))) continue;
    std::vector<fs::path> part_paths{paths[split]};
    for (std::size_t part = 1; split == 0 && part < names->training_parts.size(); ++part)
      part_paths.push_back(root / names->training_parts[part]);
    *splits[split] = read_split(root, part_paths, files, settings, findings);
  }
  if (holds_out) hold_out(corpus, request, findings);
  if (!wants_all) return corpus;
  std::unordered_set<Hash> training_hashes;
  for (const TaggedSentence& sentence : corpus.train.sentences) training_hashes.insert(hash_words(sentence));
  for (const TaggedSplit* split : {&corpus.valid, &corpus.test})
    warn_of_training_sentences(*split, training_hashes, findings);
  return corpus;
}

}  // namespace sonant
