#include "io/table_cells.h"

#include <gtest/gtest.h>

namespace sonant {
namespace {

TEST(TableCells, TsvEscapesFormulasAndControlCharacters) {
  for (const std::string text : {"=1+1", "+a", "-a", "@a", " =a", "\"=a\""})
    EXPECT_EQ(format_tsv_text(text), "'" + text);
  for (const std::string text : {"", "0012", "a=b", "o'neil", "café"}) EXPECT_EQ(format_tsv_text(text), text);
  EXPECT_EQ(format_tsv_text("\t=a\n\x1b[2J"), R"(\t=a\n\x1b[2J)");
}

TEST(TableCells, CsvQuotesTextAndKeepsNumbersAsText) {
  EXPECT_EQ(format_csv_text("a,\"b\"\x1b"), R"("a,""b""\x1b")");
  EXPECT_EQ(format_csv_text(" =1+1"), R"("' =1+1")");
  EXPECT_EQ(format_csv_text("0012"), R"("'0012")");
}

}  // namespace
}  // namespace sonant
