#include "tacotron2/synthesis_text.h"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>
#include <utility>

#include "core/log.h"
#include "core/wording.h"
#include "io/text_file.h"
#include "text/sentences.h"
#include "text/unicode.h"

namespace sonant::tacotron2 {
namespace {

constexpr std::size_t max_excerpt_characters = 200;

std::string read_request_text(const SynthesisRequest& request) {
  if (request.text.has_value() == !request.file.empty()) throw UsageError("give either --text or --file");
  if (request.text) return *request.text;
  if (!fs::exists(request.file) || fs::is_directory(request.file)) {
    throw UsageError(fmt::format("{} {}; --file needs a text file", request.file.string(),
                                 fs::exists(request.file) ? "is a directory" : "does not exist"));
  }
  std::string text;
  Index previous_number = 0;
  for (const TextLine& line : decode_lines(read_text_bytes(request.file), request.file, largest_text_file_bytes))
    text.append(line.number > std::exchange(previous_number, line.number) + 1 ? "\n\n" : "\n").append(line.text);
  return text;
}

// The start of a text for a message, on one line.
std::string make_excerpt(std::string_view text) {
  std::u32string characters = decode_text(trimmed(text));
  std::erase(characters, letter_name_marker);
  std::ranges::replace_if(characters, is_space, ' ');
  if (characters.size() > max_excerpt_characters) characters.replace(max_excerpt_characters, characters.npos, U"...");
  return std::string(trimmed(to_utf8(characters)));
}

std::vector<std::string> split_request_text(const std::string& text, const SynthesisRequest& request,
                                            const TextFrontend& frontend, ReadingReport& report) {
  std::vector<std::string> sentences = split_sentences(frontend.normalize(text, report), frontend.language());
  if (!request.add_breaks || sentences.empty()) return sentences;
  if (frontend.language() != Language::zh)
    throw UsageError("--prosody is for Mandarin, which this voice does not speak; leave it out");
  sentences = request.add_breaks(sentences);
  log_info(fmt::format("with breaks: {}{}", sentences[0], sentences.size() > 1 ? " ..." : ""));
  return sentences;
}

}  // namespace

std::vector<EncodedSentence> prepare_sentences(const SynthesisRequest& request, const TextFrontend& frontend) {
  const std::string text = read_request_text(request);
  if (text.find_first_not_of(" \t\r\n") == text.npos) throw UsageError("the text is empty; give something to say");
  ReadingReport report;
  const std::vector<std::string> texts = split_request_text(text, request, frontend, report);

  std::vector<EncodedSentence> sentences;
  std::string first_location;
  for (const auto& [index, sentence] : std::views::enumerate(texts)) {
    const auto describe_location = [&] {
      return texts.size() == 1
                 ? ""
                 : fmt::format("\n  in sentence {} of {}: {}", index + 1, texts.size(), make_excerpt(sentence));
    };
    const std::size_t skipped_count = report.get_skipped().size();
    try {
      if (std::vector<Id> tokens = frontend.encode(sentence, &report); !tokens.empty())
        sentences.push_back({make_excerpt(sentence), std::move(tokens)});
    } catch (const TextError& error) {
      throw DataError(error.what() + describe_location());
    }
    if (first_location.empty() && report.get_skipped().size() > skipped_count) first_location = describe_location();
  }

  if (sentences.empty()) throw DataError(nothing_to_speak(make_excerpt(text)).what() + report.describe_skipped());
  for (const std::string& warning : report.get_warnings()) log_warning(warning);
  if (!report.get_skipped().empty()) {
    Index skipped_count = 0;
    for (const ReadingReport::SkippedItem& item : report.get_skipped()) skipped_count += item.count;
    if (request.is_strict) {
      throw DataError(fmt::format("the model cannot speak {}, and --strict forbids skipping{}{}",
                                  counted(skipped_count, "item"), report.describe_skipped(), first_location));
    }
    log_warning(fmt::format("skipped {} that the model cannot speak{}", counted(skipped_count, "item"),
                            report.describe_skipped()));
  }
  if (request.shows_text) {
    ReadingReport repeated;
    for (const std::string& sentence : texts)
      if (const Reading reading = frontend.read(sentence, &repeated); reading.speakable)
        fmt::print("{}\n", reading.text);
  }
  return sentences;
}

}  // namespace sonant::tacotron2
