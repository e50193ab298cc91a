#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "io/files.h"
#include "io/text_file.h"

namespace sonant {

// A window of complete lines that moves through a text file or a pipe, so that memory does not grow with the input.
// It accepts the same encodings and line ends as read_lines. Line numbers start at 1.
class LineWindow {
 public:
  // `name` is the file's name in errors. The window is empty until the first call of `advance`.
  LineWindow(const fs::path& path, std::string name);

  // Discards the lines before `line_number`, and reads more lines. Returns false if the input had already ended.
  bool advance(Index line_number);
  bool advance() { return advance(end_line_number_); }

  // The lines that are not blank: all, or those numbered in [begin, end). Throws what decode_lines throws.
  std::vector<TextLine> decode() const { return decode(first_line_number_, end_line_number_); }
  std::vector<TextLine> decode(Index begin, Index end) const;

  const std::string& name() const { return name_; }
  std::string_view bytes() const { return std::string_view(buffer_).substr(0, window_size_); }  // UTF-16 is transcoded
  Index first_line_number() const { return first_line_number_; }
  Index end_line_number() const { return end_line_number_; }  // one past the last line
  Index read_byte_count() const { return read_byte_count_; }
  bool is_last() const { return is_last_; }

 private:
  std::string read_bytes(std::size_t byte_count);
  std::string read_utf8_chunk();

  FileDescriptor file_;
  std::string name_;
  std::string byte_order_mark_;  // of UTF-16 or UTF-32
  std::string buffer_;           // the window, followed by an incomplete line
  std::size_t window_size_ = 0;
  Index first_line_number_ = 1, end_line_number_ = 1, read_byte_count_ = 0;
  bool is_last_ = false;
};

}  // namespace sonant
