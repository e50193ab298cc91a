#include "io/text_file.h"

#include <fmt/core.h>
#include <unicode/bytestream.h>
#include <unicode/normalizer2.h>
#include <unicode/ucnv.h>
#include <unicode/ustring.h>

#include <algorithm>
#include <cstdint>
#include <utility>

#include "core/wording.h"
#include "io/lfs_pointer.h"

namespace sonant {
namespace {

constexpr std::string_view blanks = " \t", byte_order_mark = "\xEF\xBB\xBF";

bool is_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; });
}

std::string decode_line(std::string_view bytes, const std::string& name, Index number, Index max_line_bytes) {
  if (std::ssize(bytes) > max_line_bytes) {
    throw TextFileError(name, number, fmt::format("the line is longer than {} bytes", with_commas(max_line_bytes)),
                        "break it into shorter lines, or check that this is the right file");
  }
  // Files that were joined end to end have a mark where each began.
  if (bytes.starts_with(byte_order_mark)) bytes.remove_prefix(byte_order_mark.size());
  std::optional<std::string> text = to_nfc(bytes.substr(0, bytes.find_last_not_of(blanks) + 1));
  // UTF-16 without a byte-order mark can be valid UTF-8 that contains zero bytes.
  if (!text || text->find('\0') != std::string::npos)
    throw TextFileError(name, number, "the file is not UTF-8 text", "save it as UTF-8");
  return std::move(*text);
}

}  // namespace

TextFileError::TextFileError(const std::string& file, Index line_number, std::string what_is_wrong, std::string remedy)
    : DataError(fmt::format("{}:{}: {}; {}", file, line_number, what_is_wrong, remedy)),
      line(line_number),
      problem(std::move(what_is_wrong)),
      fix(std::move(remedy)) {}

std::vector<TextLine> read_lines(const fs::path& path) { return decode_lines(read_text_bytes(path), path.string()); }

std::string read_text_bytes(const fs::path& path) {
  if (fs::is_regular_file(path) && fs::file_size(path) > largest_text_file_bytes) {
    throw TextFileError(path, 1, fmt::format("the file is larger than {} GiB", largest_text_file_bytes >> 30),
                        "split it, or check that this is the right file");
  }
  return read_file(path);
}

std::vector<TextLine> decode_lines(std::string_view bytes, const std::string& name, Index max_line_bytes) {
  if (is_lfs_pointer(bytes)) throw TextFileError(name, 1, lfs_pointer_problem, lfs_pointer_fix);
  const std::optional<std::string> transcoded = transcode_to_utf8(bytes);
  if (transcoded) bytes = *transcoded;
  std::vector<TextLine> lines;
  for (Index number = 1; !bytes.empty(); ++number) {
    std::string text = decode_line(take_line(bytes), name, number, max_line_bytes);
    if (!text.empty()) lines.push_back({number, std::move(text)});
  }
  return lines;
}

std::optional<std::string> transcode_to_utf8(std::string_view bytes) {
  if (!std::in_range<std::int32_t>(bytes.size())) return std::nullopt;
  const auto size = static_cast<std::int32_t>(bytes.size());
  UErrorCode status = U_ZERO_ERROR;
  std::int32_t mark_size = 0;
  const char* const detected = ucnv_detectUnicodeSignature(bytes.data(), size, &mark_size, &status);
  const std::string_view encoding = detected == nullptr ? "" : detected;
  if (!encoding.starts_with("UTF-16") && !encoding.starts_with("UTF-32")) return std::nullopt;
  std::string text;
  icu::UnicodeString(bytes.data() + mark_size, size - mark_size, detected).toUTF8String(text);
  return text;
}

std::string_view take_line(std::string_view& bytes) {
  const auto end = std::ranges::find_if(bytes, [](char byte) { return byte == '\n' || byte == '\r'; });
  const std::string_view line(bytes.begin(), end);
  bytes.remove_prefix(line.size());
  // A program that writes CRLF to a file in Windows text mode produces CR CR LF.
  if (!bytes.empty()) bytes.remove_prefix(bytes.starts_with("\r\r\n") ? 3 : bytes.starts_with("\r\n") ? 2 : 1);
  return line;
}

std::optional<std::string> to_nfc(std::string_view text) {
  if (is_ascii(text)) return std::string(text);
  if (!std::in_range<std::int32_t>(text.size())) return std::nullopt;
  const auto size = static_cast<std::int32_t>(text.size());
  UErrorCode status = U_ZERO_ERROR;
  u_strFromUTF8(nullptr, 0, nullptr, text.data(), size, &status);  // Only validates, since there is no destination.
  if (status == U_INVALID_CHAR_FOUND) return std::nullopt;
  status = U_ZERO_ERROR;
  std::string composed;
  icu::StringByteSink<std::string> sink(&composed, size);
  icu::Normalizer2::getNFCInstance(status)->normalizeUTF8(0, {text.data(), size}, sink, nullptr, status);
  return composed;
}

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
  return text.substr(0, text.find_last_not_of(blanks) + 1);
}

std::vector<std::string_view> split_at(std::string_view line, char delimiter) {
  std::vector<std::string_view> fields;
  fields.reserve(std::ranges::count(line, delimiter) + 1);
  for (std::size_t end = 0; (end = line.find(delimiter)) != line.npos; line.remove_prefix(end + 1))
    fields.push_back(line.substr(0, end));
  fields.push_back(line);
  return fields;
}

std::vector<std::string_view> split_words(std::string_view text) {
  std::vector<std::string_view> words;
  while (!(text = trimmed(text)).empty()) {
    words.push_back(text.substr(0, text.find_first_of(blanks)));
    text.remove_prefix(words.back().size());
  }
  return words;
}

}  // namespace sonant
