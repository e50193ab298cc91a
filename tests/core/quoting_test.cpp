#include "core/quoting.h"

#include <gtest/gtest.h>

namespace sonant::test {
namespace {

TEST(Quoting, QuotesOnlyArgumentsThatShellWouldInterpret) {
  EXPECT_EQ(quote_for_shell("runs/día-1.a"), "runs/día-1.a");
  EXPECT_EQ(quote_for_shell(""), "''");
  EXPECT_EQ(quote_for_shell("my run; $(x)"), "'my run; $(x)'");
  EXPECT_EQ(quote_for_shell("Bo's"), R"('Bo'\''s')");
  EXPECT_EQ(quote_for_shell("Bo's\n\\"), R"($'Bo\'s\n\\')");
  EXPECT_EQ(quote_path("-run"), "./-run");
}

TEST(Quoting, EscapesControlCharactersExceptPreservedOnes) {
  EXPECT_EQ(escape_control_characters("a\tb\x1b[2J\u009b£\n"), R"(a\tb\x1b[2J\xc2\x9b£\n)");
  EXPECT_EQ(escape_control_characters("a\r\n", "\n"), "a\\r\n");
}

}  // namespace
}  // namespace sonant::test
