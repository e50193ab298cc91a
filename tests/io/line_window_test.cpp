#include "io/line_window.h"

#include <utility>

#include "message_of.h"
#include "support/files.h"

namespace sonant::test {
namespace {

// Expects `line_count` consecutively numbered lines that equal `expected_text`, in more than one window.
void check_lines(const std::string& bytes, const std::string& expected_text, Index line_count) {
  const TemporaryFolder directory;
  LineWindow window(write_bytes(directory / "lines.txt", bytes), "lines.txt");
  Index window_count = 0, matching_count = 0;
  for (; window.advance(); ++window_count) {
    for (const TextLine& line : window.decode())
      matching_count += line.number == matching_count + 1 && line.text == expected_text ? 1 : 0;
  }
  EXPECT_GT(window_count, 1);
  EXPECT_EQ(matching_count, line_count);
  EXPECT_EQ(window.end_line_number(), line_count + 1);
}

std::string repeat_text(const std::string& text, Index count) {
  std::string result;
  for (; count > 0; --count) result += text;
  return result;
}

TEST(LineWindow, KeepsLineEndsAndSurrogatePairsAcrossChunks) {
  for (const std::string line_end : {"\n", "\r", "\r\r\n"})
    check_lines(repeat_text("ab" + line_end, 100'000), "ab", 100'000);
  check_lines("\xFF\xFE" + repeat_text({"\x3D\xD8\x00\xDE\n\0", 6}, 100'000), "😀", 100'000);
}

TEST(LineWindow, KeepsTheRequestedLinesAndNumbersErrorsFromTheStartOfTheFile) {
  const TemporaryFolder directory;
  LineWindow window(write_bytes(directory / "a.txt", repeat_text("abc\n", 100'000) + "\xE9\n"), "a.txt");
  ASSERT_TRUE(window.advance());
  const Index kept_line_number = window.end_line_number() - 2;
  ASSERT_TRUE(window.advance(kept_line_number));
  EXPECT_EQ(window.first_line_number(), kept_line_number);
  EXPECT_EQ(window.decode(kept_line_number, 100'001).size(), 100'001 - kept_line_number);
  EXPECT_CONTAINS(message_of<TextFileError>([&] { window.decode(); }), "a.txt:100001: the file is not UTF-8");
}

TEST(LineWindow, RejectsALineWithoutReadingToItsEnd) {
  const TemporaryFolder directory;
  fs::resize_file(write_bytes(directory / "a.txt", "a\n"), Index{1} << 31);
  LineWindow window(directory / "a.txt", "a.txt");
  ASSERT_TRUE(window.advance());
  EXPECT_LT(window.read_byte_count(), 5 << 20);
  EXPECT_CONTAINS(message_of<TextFileError>([&] { window.decode(); }), "a.txt:2: the line is longer");
}

}  // namespace
}  // namespace sonant::test
