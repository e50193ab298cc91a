#include "io/line_window.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <utility>

namespace sonant {
namespace {

constexpr std::size_t chunk_byte_count = 64 << 10;

// `advance` stops reading once it has added this many bytes or this many lines.
constexpr std::size_t step_byte_count = 4 << 20;
constexpr Index step_line_count = 64 << 10;

// The length of the lines that have certainly ended. A final CR may be the start of CRLF.
std::size_t measure_complete_lines(std::string_view bytes) {
  const std::size_t size = bytes.substr(0, bytes.find_last_not_of('\r') + 1).find_last_of("\r\n") + 1;
  // An overlong line is passed on as it is, so that `decode` rejects it without reading the rest.
  return std::cmp_greater(bytes.size() - size, longest_line_bytes) ? bytes.size() : size;
}

Index count_lines(std::string_view bytes) {
  if (bytes.ends_with('\n') && !bytes.contains('\r')) return std::ranges::count(bytes, '\n');
  Index line_count = 0;
  for (; !bytes.empty(); ++line_count) take_line(bytes);
  return line_count;
}

std::size_t measure_first_lines(std::string_view bytes, Index line_count) {
  std::string_view rest = bytes;
  for (; line_count > 0 && !rest.empty(); --line_count) take_line(rest);
  return bytes.size() - rest.size();
}

}  // namespace

LineWindow::LineWindow(const fs::path& path, std::string name)
    : file_(path, O_RDONLY, "read"), name_(std::move(name)) {}

std::string LineWindow::read_bytes(std::size_t byte_count) {
  std::string bytes(byte_count, '\0');
  std::size_t size = 0;
  while (size < byte_count && !is_last_) {
    const ssize_t result = read(file_.get(), bytes.data() + size, byte_count - size);
    if (result < 0 && errno != EINTR) throw Error(fmt::format("cannot read {}: {}", name_, std::strerror(errno)));
    if (result > 0) size += result;
    is_last_ = result == 0;
  }
  bytes.resize(size);
  read_byte_count_ += std::ssize(bytes);
  return bytes;
}

std::string LineWindow::read_utf8_chunk() {
  const bool is_first = read_byte_count_ == 0;
  std::string bytes = byte_order_mark_ + read_bytes(chunk_byte_count);
  std::optional<std::string> text = is_first || !byte_order_mark_.empty() ? transcode_to_utf8(bytes) : std::nullopt;
  if (!text) return bytes;
  if (is_first) byte_order_mark_ = bytes.substr(0, transcode_to_utf8(bytes.substr(0, 4)) == "" ? 4 : 2);
  // A chunk of UTF-16 that ends inside a surrogate pair needs one more code unit.
  if (byte_order_mark_.size() == 2 && text->ends_with("\uFFFD")) text = transcode_to_utf8(bytes + read_bytes(2));
  return text.value_or("");
}

bool LineWindow::advance(Index line_number) {
  if (is_last_) return false;
  const std::size_t discarded_size =
      line_number == end_line_number_ ? window_size_ : measure_first_lines(bytes(), line_number - first_line_number_);
  buffer_.erase(0, discarded_size);
  window_size_ -= discarded_size;
  first_line_number_ = line_number;

  const std::size_t max_size = window_size_ + step_byte_count;
  const Index max_line_number = end_line_number_ + step_line_count;
  while (!is_last_ && window_size_ < max_size && end_line_number_ < max_line_number) {
    buffer_ += read_utf8_chunk();
    std::string_view added = std::string_view(buffer_).substr(window_size_);
    if (!is_last_) added = added.substr(0, measure_complete_lines(added));
    window_size_ += added.size();
    end_line_number_ += count_lines(added);
  }
  return true;
}

std::vector<TextLine> LineWindow::decode(Index begin, Index end) const {
  std::string_view text = bytes().substr(measure_first_lines(bytes(), begin - first_line_number_));
  if (end < end_line_number_) text = text.substr(0, measure_first_lines(text, end - begin));
  try {
    std::vector<TextLine> lines = decode_lines(text, name_);
    for (TextLine& line : lines) line.number += begin - 1;
    return lines;
  } catch (const TextFileError& error) {
    throw TextFileError(name_, error.line + begin - 1, error.problem, error.fix);
  }
}

}  // namespace sonant
