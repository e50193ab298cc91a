#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/error.h"
#include "core/types.h"
#include "io/files.h"

namespace sonant {

constexpr Index longest_line_bytes = 100'000, largest_text_file_bytes = 1 << 30;

struct TextLine {
  Index number = 0;  // from 1; a gap in the numbers is where blank lines were
  std::string text;  // in NFC, without its line end and trailing spaces or tabs; never empty
};

// A line that is not UTF-8, or is too long. what() has the file, the line, the problem and the fix.
struct TextFileError : DataError {
  TextFileError(const std::string& file, Index line, std::string problem, std::string fix);
  Index line;
  std::string problem;
  std::string fix;
};

// The lines that are not blank. The file is UTF-8, or UTF-16 or UTF-32 with a byte-order mark. A line ends at LF, CRLF,
// CR CR LF, CR or the end of the file. A Git LFS pointer is a TextFileError.
std::vector<TextLine> read_lines(const fs::path& path);

// The same for bytes from elsewhere, which errors call `name`.
std::vector<TextLine> decode_lines(std::string_view bytes, const std::string& name,
                                   Index max_line_bytes = longest_line_bytes);

// The undecoded content of a text file. A file larger than `largest_text_file_bytes` is a TextFileError.
std::string read_text_bytes(const fs::path& path);

// The text as UTF-8 if `bytes` starts with the byte-order mark of UTF-16 or UTF-32, and otherwise nothing.
std::optional<std::string> transcode_to_utf8(std::string_view bytes);

// Removes the first line and its end from `bytes`, and returns the line as it is.
std::string_view take_line(std::string_view& bytes);

// The text in NFC, or nothing if it is not UTF-8.
std::optional<std::string> to_nfc(std::string_view text);

// Without the spaces and tabs at either end.
std::string_view trimmed(std::string_view text);

// Every field between delimiters, even an empty one.
std::vector<std::string_view> split_at(std::string_view line, char delimiter);

// The pieces between spaces and tabs.
std::vector<std::string_view> split_words(std::string_view text);

}  // namespace sonant
