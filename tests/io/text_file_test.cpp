#include "io/text_file.h"

#include "message_of.h"
#include "support/files.h"

namespace sonant {
namespace {

using Lines = std::vector<std::pair<Index, std::string>>;

Lines lines_in(std::string_view bytes) {
  Lines lines;
  for (const TextLine& line : decode_lines(bytes, "list.txt")) lines.emplace_back(line.number, line.text);
  return lines;
}

TEST(TextFile, ReadsFilesAsPeopleSaveThem) {
  for (const char* bytes : {"a|café\n\n\tb\n", "\uFEFFa|café\r\n\r\n\tb\r\n", "a|café\r\r\tb\r", "a|café \t\n  \n\tb",
                            "a|cafe\u0301\n\n\tb\n\n\n"})
    EXPECT_EQ(lines_in(bytes), (Lines{{1, "a|café"}, {3, "\tb"}})) << bytes;
  EXPECT_EQ(lines_in("\xEF\xBB\xBF"), Lines());
}

TEST(TextFile, ReadsDoubledCarriageReturnAsOneLineEnd) {
  EXPECT_EQ(lines_in("a\r\r\nb\r\r\n\r\r\nc\r\r\n"), (Lines{{1, "a"}, {2, "b"}, {4, "c"}}));
}

TEST(TextFile, DecodesUtf16WithByteOrderMark) {
  const Lines expected{{1, "é"}, {2, "😀"}};
  EXPECT_EQ(lines_in({"\xFF\xFE\xE9\0\r\0\n\0\x3D\xD8\0\xDE", 12}), expected);
  EXPECT_EQ(lines_in({"\xFE\xFF\0\xE9\0\n\xD8\x3D\xDE\0", 10}), expected);
}

TEST(TextFile, RejectsGitLfsPointer) {
  const std::string pointer =
      "version https://git-lfs.github.com/spec/v1\noid sha256:" + std::string(64, '0') + "\nsize 12\n";
  EXPECT_CONTAINS(test::message_of<TextFileError>([&] { lines_in(pointer); }), "Git LFS");
}

TEST(TextFile, NamesTheLineThatIsNotUtf8) {
  const test::TemporaryFolder folder;
  for (const std::string& bytes : {std::string("caf\xE9"), std::string("a\0b\0", 4), std::string("\xED\xA0\x80")}) {
    const fs::path path = test::write_bytes(folder / "list.txt", "good\r\n" + bytes);
    EXPECT_EQ(test::message_of<TextFileError>([&] { read_lines(path); }),
              path.string() + ":2: the file is not UTF-8 text; save it as UTF-8");
  }
}

TEST(TextFile, LimitsTheLengthOfALine) {
  EXPECT_EQ(lines_in(std::string(longest_line_bytes, 'a')).size(), 1U);
  EXPECT_CONTAINS(test::message_of<TextFileError>([] { lines_in(std::string(longest_line_bytes + 1, 'a')); }),
                  "list.txt:1: the line is longer than 100,000 bytes");
}

}  // namespace
}  // namespace sonant
