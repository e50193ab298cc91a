#include "data/tagged_files.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <ranges>
#include <regex>
#include <set>
#include <tuple>

namespace sonant {
namespace {

bool has_conllu_extension(std::string_view name) {
  return name.ends_with(".conllu") || name.ends_with(".conllup") || name.ends_with(".cupt");
}

// The files of `root` that have one of `words` in their name, as en_ewt-ud-dev.conllu has dev.
std::vector<std::string> list_files_with_word(const fs::path& root, std::string_view words, TaggedFormat format) {
  const std::vector<std::string_view> expected_words = split_words(words);
  std::vector<std::string> names;
  for (const fs::directory_entry& entry : fs::directory_iterator(root)) {
    std::string parts = entry.path().filename();
    if (!entry.is_regular_file() || parts[0] == '.') continue;
    for (char& letter : parts)
      letter = letter >= 'A' && letter <= 'z' && letter != '_' ? static_cast<char>(std::tolower(letter)) : ' ';
    const std::vector<std::string_view> found = split_words(parts);
    if (std::ranges::find_first_of(found, expected_words) != found.end()) names.push_back(entry.path().filename());
  }
  // A treebank has its plain text beside each file.
  if (format == TaggedFormat::conllu && std::ranges::any_of(names, has_conllu_extension))
    std::erase_if(names, [](const std::string& name) { return !has_conllu_extension(name); });
  std::ranges::sort(names);
  return names;
}

// Whether the names differ only in a part's suffix: -a, -b or -part1, -part2, and in a treebank also -ca or -a-1.
// Other suffixes, as in train_100 and train_500 or train-de and train-en, are alternatives.
bool are_parts_of_one_split(const std::vector<std::string>& names) {
  const std::regex part_name(
      R"((.*train(?:ing)?)[-_.](?:([a-z])|(?:part[-_]?)?(\d{1,5})|([a-z]{1,2}(?:-\d+)?))(\.\w+))", std::regex::icase);
  std::set<std::string> common_names;
  std::set<Index> numbers;
  for (const std::string& name : names) {
    std::smatch match;
    if (!std::regex_match(name, match, part_name) || (match[4].matched && !has_conllu_extension(name))) return false;
    common_names.insert(match.str(1) + match.str(5));
    if (match[3].matched) numbers.insert(std::stoi(match.str(3)));
  }
  if (common_names.size() != 1) return false;
  return numbers.empty() || (numbers.size() == names.size() && *numbers.begin() <= 1 &&
                             *numbers.rbegin() - *numbers.begin() + 1 == std::ssize(names));
}

// By name, except that part 2 comes before part 10.
void sort_parts(std::vector<std::string>& names) {
  std::ranges::sort(names, {}, [](const std::string& name) {
    const std::string stem = fs::path(name).stem();
    const std::size_t number_offset = stem.find_last_not_of("0123456789") + 1;
    return std::tuple(stem.substr(0, number_offset), stem.size(), stem);
  });
}

}  // namespace

std::optional<TaggedFileNames> find_tagged_files(const fs::path& root, const TaggedCorpusSettings& settings,
                                                 WantedSplits wanted, Findings& findings) {
  TaggedFileNames files{{settings.train}, settings.valid, settings.test};
  if (settings.format == TaggedFormat::baker || !settings.train.empty()) return files;
  std::string train;
  const std::tuple<const char*, std::string*, const char*> splits[] = {
      {"data.train", &train, "train training"},
      {"data.valid", &files.valid, "dev devel val valid validation testa"},
      {"data.test", &files.test, "test testb"}};
  for (const auto& [key, name, words] : splits) {
    if (!name->empty()) continue;
    std::vector<std::string> names = list_files_with_word(root, words, settings.format);
    std::erase_if(names, [&](const std::string& other) { return other == settings.valid || other == settings.test; });
    if (names.empty()) continue;
    if (names.size() > 1 && (name != &train || !are_parts_of_one_split(names))) {
      findings.fatal({.file = root,
                      .problem = "several files could be one split",
                      .found = fmt::to_string(fmt::join(names, ", ")),
                      .fix = fmt::format("choose one with {}", key)});
      return std::nullopt;
    }
    sort_parts(names);
    *name = names[0];
    if (name == &train) files.training_parts = names;
  }
  if (!train.empty() || (wanted != WantedSplits::all && !(files.valid + files.test).empty())) return files;
  findings.fatal({.file = root,
                  .problem = "the training split is missing",
                  .expected = "a file with `train` in its name",
                  .fix = "set data.train to its name under data.root; the Baker corpus needs the config tagger_baker"});
  return std::nullopt;
}

}  // namespace sonant
