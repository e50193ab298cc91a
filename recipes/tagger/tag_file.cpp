#include "tagger/tag_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <memory>

#include "core/log.h"
#include "tagger/format_guess.h"
#include "tagger/window_tagger.h"

namespace sonant::tagger {
namespace {

// The number of lines from which the format and the layout are detected.
constexpr Index sample_line_count = 5000;

void check_input_file(const fs::path& path, const std::string& name) {
  if (!fs::exists(path) || fs::is_directory(path)) {
    throw UsageError(fmt::format("{} {}; give a text file, or - for standard input", name,
                                 fs::exists(path) ? "is a directory" : "does not exist"));
  }
  if (fs::is_regular_file(path) && fs::file_size(path) > largest_text_file_bytes) {
    throw TextFileError(name, 1, fmt::format("the file is larger than {} GiB", largest_text_file_bytes >> 30),
                        "check that this is the right file, and then split it or pipe it to `sonant tag`");
  }
}

std::unique_ptr<WindowTagger> make_window_tagger(const Tagger& tagger, const TagRequest& request,
                                                 const std::vector<TextLine>& lines, const std::string& name) {
  const TaggedCorpusSettings& trained = tagger.settings().corpus;
  if (trained.format == TaggedFormat::baker) {
    if (request.confidence || request.format.value_or("text") != "text")
      throw UsageError("this model puts break marks into lines of text; leave out --format and --confidence");
    return make_break_tagger(tagger.model());
  }
  std::vector<TextLine> sample(lines.begin(), lines.begin() + std::min(std::ssize(lines), sample_line_count));
  const std::string format = request.format ? *request.format : guess_format(sample, name, tagger);
  const std::string own_format = trained.format == TaggedFormat::conllu ? "conllu" : "columns";
  if (trained.input_count() > 0 && format != own_format && !lines.empty()) {
    throw UsageError(
        fmt::format("this model also reads column {} (data.feature_columns), so it needs the format {}, not {}",
                    fmt::join(trained.columns.inputs, " and "), own_format, format));
  }
  if (!request.format) log_info(fmt::format("reading {} as {}; --format chooses otherwise", name, format));
  if (format == "text") return make_text_tagger(tagger.model(), request.confidence);
  return make_token_tagger(tagger, std::move(sample), name, format == "conllu", request.confidence);
}

}  // namespace

void tag_file(const Recipe& recipe, const TagRequest& request,
              const std::function<void(std::string_view)>& write_output) {
  const auto& tagger = recipe_as<Tagger>(recipe, "tagger");
  const fs::path path = request.file == "-" ? "/dev/stdin" : request.file;
  const std::string name = request.file == "-" ? "standard input" : request.file.string();
  check_input_file(path, name);
  LineWindow window(path, name);
  window.advance();
  std::vector<TextLine> lines = window.decode();
  for (; lines.empty() && !window.is_last(); lines = window.decode()) {
    write_output(window.bytes());
    window.advance();
  }
  const std::unique_ptr<WindowTagger> window_tagger = make_window_tagger(tagger, request, lines, name);
  // Parsing is much faster than tagging, so an error anywhere in a file is reported before any output.
  if (!window.is_last() && fs::is_regular_file(path)) {
    for (LineWindow checked(path, name); checked.advance();) window_tagger->check(checked, checked.decode());
  }
  while (true) {
    const WindowTagger::Result result = window_tagger->tag(window, std::move(lines));
    write_output(result.output);
    if (!window.advance(result.first_kept_line_number)) return;
    lines = window.decode();
  }
}

}  // namespace sonant::tagger
