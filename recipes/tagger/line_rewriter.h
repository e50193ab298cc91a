#pragma once

#include <string>
#include <string_view>
#include <utility>

#include "io/line_window.h"

namespace sonant::tagger {

// Copies the lines of a window from `first_line_number` on, and replaces some of them. Line ends are not changed.
class LineRewriter {
 public:
  LineRewriter(const LineWindow& window, Index first_line_number)
      : rest_(window.bytes()), line_number_(window.first_line_number()) {
    skip_to(first_line_number);
    copy_begin_ = rest_.data();
  }

  // Replaces the line with edit(line). Calls must have increasing line numbers.
  template <class Edit>
  void replace(Index line_number, const Edit& edit) {
    skip_to(line_number);
    const std::string_view line = take_line(rest_);
    ++line_number_;
    text_.append(copy_begin_, line.data()).append(edit(line));
    copy_begin_ = line.data() + line.size();
  }

  // Returns the lines before `end_line_number`.
  std::string finish(Index end_line_number) && {
    skip_to(end_line_number);
    return std::move(text_.append(copy_begin_, rest_.data()));
  }

 private:
  void skip_to(Index line_number) {
    for (; line_number_ < line_number; ++line_number_) take_line(rest_);
  }

  std::string_view rest_;
  Index line_number_;  // of the first line in `rest_`
  const char* copy_begin_ = nullptr;
  std::string text_;
};

}  // namespace sonant::tagger
