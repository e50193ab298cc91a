#include "data/findings.h"

#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

namespace sonant {
namespace {

TEST(Findings, ShowTheItemTheRuleAndTheFix) {
  Findings findings;
  EXPECT_EQ(findings.to_text(), "");
  findings.error({"val_noise/a.wav", 0, "a", "the name carries no SNR", "", "<speech>_<noise>_<SNR>dB", "rename it"});
  findings.warning({"metadata.csv", 12, "LJ1", "the text is long", "900 letters", "", "split it"});
  EXPECT_EQ(findings.to_text(),
            "warning: metadata.csv:12: LJ1: the text is long\n"
            "  found     900 letters\n"
            "  fix       split it\n"
            "error: val_noise/a.wav: the name carries no SNR\n"
            "  expected  <speech>_<noise>_<SNR>dB\n"
            "  fix       rename it\n");
  EXPECT_FALSE(findings.has_fatal());
}

TEST(Findings, AreGroupedByKindAndCounted) {
  Findings findings;
  findings.error({.file = "a", .problem = "empty"});
  findings.fatal({.problem = "no speech"});
  for (const char* file : {"b", "c", "d"}) findings.error({.file = file, .problem = "empty"});
  EXPECT_EQ(findings.to_text(2),
            "error: a: empty\nerror: b: empty\n  ... and 2 more of this kind, 4 in all\nerror: no speech\n");
  EXPECT_TRUE(findings.has_fatal());
}

TEST(Findings, JsonSurvivesANameThatIsNotUtf8) {
  Findings findings;
  findings.error({"caf\xe9.wav", 3, "x", "wrong rate", "8", "16", "convert it"});
  EXPECT_EQ(nlohmann::json::parse(findings.to_json()), nlohmann::json::parse(R"({"warnings": [], "errors": [
      {"file": "caf\ufffd.wav", "line": 3, "id": "x", "problem": "wrong rate; found 8; expected 16",
       "fix": "convert it"}]})"));
}

TEST(Findings, EscapeControlCharactersOfNamesAndTexts) {
  Findings findings;
  findings.error({.file = "a\nb.wav", .id = "c\td", .problem = "the text is wrong", .found = "\x1b[2J"});
  EXPECT_EQ(findings.to_text(), "error: a\\nb.wav: c\\td: the text is wrong\n  found     \\x1b[2J\n");
}

}  // namespace
}  // namespace sonant
