#include "tagger/label_spelling.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <map>
#include <ranges>

#include "core/wording.h"
#include "io/scalars.h"
#include "text/unicode.h"

namespace sonant::tagger {
namespace {

struct LabelParts {
  char position = 0;  // 0 for a bare type, and for any label that has no position
  std::string type;

  std::string join() const { return position == 0 ? type : span_label(position, type); }
};

// Returns the letter in upper case if it is a position in a span, and otherwise 0.
char parse_position(char letter) {
  const auto position = static_cast<char>(std::toupper(static_cast<unsigned char>(letter)));
  return std::string_view("BIESMLU").contains(position) ? position : '\0';
}

// `allows_other_forms` also accepts B_PER, PER-B and PER_B.
LabelParts split_label(const std::string& label, bool allows_other_forms) {
  const auto is_separator = [&](char mark) { return mark == '-' || (allows_other_forms && mark == '_'); };
  const std::size_t size = label.size();
  if (size == 1 && parse_position(label[0]) != 0) return {parse_position(label[0]), ""};
  if (size > 2 && is_separator(label[1]) && parse_position(label[0]) != 0)
    return {parse_position(label[0]), label.substr(2)};
  if (size > 2 && allows_other_forms && is_separator(label[size - 2]) && parse_position(label.back()) != 0)
    return {parse_position(label.back()), label.substr(0, size - 2)};
  return {0, label};
}

bool has_position_and_type(const LabelParts& parts) { return parts.position != 0 && !parts.type.empty(); }

std::u32string fold_case(const std::string& text) { return plain_text(decode_text(text)); }

// `labels` are sorted by descending count.
bool means_outside(const std::string& label, const std::vector<std::string>& labels) {
  if (label == "O" || label == "o") return true;
  // Among other numbers, 0 is a class like them.
  if (label == "0")
    return std::ranges::count_if(labels, [](const std::string& other) { return parse_integer(other).has_value(); }) ==
           1;
  // Any other word, such as - or OTHER, is outside if it is the most frequent label and all the others mark spans.
  const auto marks_span = [](const std::string& other) { return has_position_and_type(split_label(other, true)); };
  return label == labels[0] && labels.size() > 1 && split_label(label, true).position == 0 &&
         std::ranges::all_of(labels | std::views::drop(1), marks_span);
}

std::map<std::string, std::string> choose_spellings(const LabelCounts& counts, const TagSet* tags) {
  auto labels = counts | std::views::keys | std::ranges::to<std::vector>();
  std::ranges::stable_sort(labels, std::greater(), [&](const std::string& label) { return counts.at(label); });
  // Beside labels of the standard form, another form is a typing error, which is reported.
  const auto has_standard_form = [](const std::string& label) {
    return has_position_and_type(split_label(label, false));
  };
  const auto begins_span = [](const std::string& label) { return split_label(label, true).position == 'B'; };
  const auto is_outside = [&](const std::string& label) { return means_outside(label, labels); };
  const bool allows_other_forms = std::ranges::none_of(labels, has_standard_form) &&
                                  std::ranges::any_of(labels, begins_span) && std::ranges::any_of(labels, is_outside);

  std::map<std::u32string, std::string> types;  // The first spelling of each type is used for all.
  const auto respell = [&](const std::string& label) {
    LabelParts parts = split_label(label, allows_other_forms);
    parts.type = types.try_emplace(fold_case(parts.type), parts.type).first->second;
    return parts.join();
  };
  for (Id tag = 0; tags != nullptr && tag < tags->count(); ++tag) respell(tags->label_of(tag));
  std::map<std::string, std::string> spellings;
  for (const std::string& label : labels)
    spellings[label] = tags != nullptr && tags->find(label) ? label
                       : means_outside(label, labels)       ? "O"
                                                            : respell(label);
  return spellings;
}

}  // namespace

void normalize_labels(TaggedSplit& split, const TagSet* tags, Findings& findings) {
  const LabelCounts counts = count_labels(split);
  if (std::ssize(counts) > max_tag_count) return;
  std::map<std::string, std::string> spellings = choose_spellings(counts, tags);
  LabelCounts normalized_counts;
  for (const auto& [label, count] : counts) normalized_counts[spellings[label]] += count;
  const Scheme scheme = tags != nullptr ? tags->scheme() : detect_scheme(normalized_counts);
  std::erase_if(spellings, [](const auto& entry) { return entry.first == entry.second; });
  if (scheme == Scheme::words || scheme == Scheme::breaks || spellings.empty()) return;

  LabelCounts unreported_counts = counts;
  for (TaggedSentence& sentence : split.sentences) {
    for (auto [label, line] : std::views::zip(sentence.labels, sentence.lines)) {
      const auto spelling = spellings.find(label);
      if (spelling == spellings.end()) continue;
      if (const auto count = unreported_counts.extract(label)) {
        findings.warning(
            {.file = split.get_file(sentence),
             .line = line,
             .problem = "a span label is read in its standard spelling",
             .found = fmt::format("{} as {}, {}", label, spelling->second, counted(count.mapped(), "time")),
             .fix = "nothing, if that is its meaning; otherwise set data.normalize_labels=false"});
      }
      label = spelling->second;
    }
  }
}

}  // namespace sonant::tagger
