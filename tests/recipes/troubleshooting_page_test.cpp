#include <gtest/gtest.h>

#include <regex>

#include "support/files.h"
#include "support/source_tree.h"

namespace sonant {
namespace {

namespace fs = std::filesystem;

// The words of a problem follow one of these in the source.
TEST(TroubleshootingPage, HasEveryFinding) {
  const std::string page = test::read_bytes(test::in_source_tree("docs/troubleshooting.md"));
  const std::regex words(R"re(^\s*(?:[\w.()_]+,\s*)?"([^"|{]{10,})")re");
  int count = 0;
  for (const char* folder : {"lib/audio", "lib/data", "lib/text", "recipes"}) {
    for (const fs::directory_entry& file : fs::recursive_directory_iterator(test::in_source_tree(folder))) {
      const std::string source = file.path().extension() == ".cpp" ? test::read_bytes(file) : "";
      for (const std::string opening :
           {".problem =", "finding(", "AudioError(", "TextError(", " warn(", "fail_to_reach("}) {
        for (std::size_t at = 0; (at = source.find(opening, at)) != std::string::npos;) {
          const std::string rest = source.substr(at += opening.size(), 250);
          std::smatch match;
          if (!std::regex_search(rest, match, words, std::regex_constants::match_continuous)) continue;
          const std::string problem = match.str(1).substr(0, match.str(1).find_last_not_of(' ') + 1);
          EXPECT_NE(page.find(problem), std::string::npos) << "add `" << problem << "`, of " << file.path();
          ++count;
        }
      }
    }
  }
  EXPECT_GT(count, 80);
}

}  // namespace
}  // namespace sonant
