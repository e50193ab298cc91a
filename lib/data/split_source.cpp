#include "data/split_source.h"

#include <fmt/core.h>

#include <algorithm>

namespace sonant {
namespace {

// Leaves room for a suffix within the 255 bytes of a file's name.
constexpr std::size_t longest_id_bytes = 200;

}  // namespace

std::string SplitSource::name_of(const fs::path& file) const {
  const fs::path relative = file.lexically_normal().lexically_relative(root);
  return relative.empty() || relative == "." || *relative.begin() == ".." ? file : relative;
}

std::optional<std::vector<TextLine>> SplitSource::lines_of(const fs::path& file, decltype(read_lines) read) const {
  try {
    return read(file);
  } catch (const TextFileError& error) {
    findings.fatal({.file = name_of(file), .line = error.line, .problem = error.problem, .fix = error.fix});
  } catch (const Error& error) {
    findings.fatal({.file = name_of(file),
                    .problem = "the file cannot be read",
                    .found = error.what(),
                    .fix = "check that it is there, and its permissions"});
  }
  return std::nullopt;
}

void SplitSource::warn_of_title(Index line, std::string text) const {
  findings.warning({.file = name_of(path),
                    .line = line,
                    .problem = "the row is above the table, and is skipped as a title",
                    .found = std::move(text),
                    .fix = "none is needed, unless it is an utterance: then give it a recording and a text"});
}

void SplitSource::reject(ListedUtterance& utterance, Finding fault) const {
  if (!utterance.fault) utterance.fault = fault;
  findings.error(std::move(fault));
}

void SplitSource::expect_safe_id(ListedUtterance& utterance) const {
  const std::string& id = utterance.id;
  const auto is_unsafe = [](unsigned char byte) { return byte < ' ' || byte == '/' || byte == '\\'; };
  if (!id.empty() && id[0] != '.' && id.size() <= longest_id_bytes && std::ranges::none_of(id, is_unsafe)) return;
  reject(utterance,
         utterance.finding("the id cannot be a file's name", "",
                           fmt::format("use an id of 1 to {} bytes that has no slash and does not begin with a dot",
                                       longest_id_bytes)));
}

void SplitSource::expect_text(ListedUtterance& utterance) const {
  if (!utterance.text.empty()) return;
  reject(utterance, utterance.finding("the text is empty", "", "write the words that are spoken, or remove the row"));
}

Finding missing_audio(const Utterance& utterance, std::string expected) {
  Finding finding =
      utterance.finding("the audio file is missing", "", "add the file, correct its name or remove the row");
  finding.expected = std::move(expected);
  return finding;
}

}  // namespace sonant
