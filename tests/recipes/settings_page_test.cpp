// docs/settings.md is made from the declarations of the keys. SONANT_UPDATE_DOCS=1 rewrites it.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <sstream>

#include "support/files.h"
#include "support/source_tree.h"
#include "train/setup.h"

namespace sonant {
namespace {

constexpr const char* introduction = R"(# Settings

<!-- Generated from the declarations. To update it: SONANT_UPDATE_DOCS=1 build/tests/recipes_tests -->

Every key, with the value that it has when neither the config nor the command line sets it.
[Training](training.md#settings) shows how to set them.
)";

using Lines = std::vector<std::string>;
constexpr std::size_t header_lines = 2;

Lines table_of(const RecipeFamily& family) {
  std::istringstream table(make_recipe(Config::from_text("recipe: " + family.name, family.name))->schema.to_markdown());
  Lines lines;
  for (std::string line; std::getline(table, line);) lines.push_back(line);
  return lines;
}

std::string settings_page() {
  std::vector<Lines> tables;
  for (const RecipeFamily& family : recipe_families()) tables.push_back(table_of(family));

  const auto section = [&](const std::string& title, const Lines& table, bool of_common_keys) {
    std::string text = fmt::format("\n## {}\n\n", title);
    for (std::size_t place = 0; place < table.size(); ++place) {
      const bool is_common =
          std::ranges::all_of(tables, [&](const Lines& other) { return std::ranges::count(other, table[place]) > 0; });
      if (place < header_lines || is_common == of_common_keys) text += table[place] + '\n';
    }
    return text;
  };
  std::string page = introduction + section("Every recipe", tables[0], true);
  for (std::size_t place = 0; place < tables.size(); ++place)
    page += section(fmt::format("`recipe: {}`", recipe_families()[place].name), tables[place], false);
  return page;
}

TEST(SettingsPage, MatchesTheDeclarations) {
  const fs::path path = test::in_source_tree("docs/settings.md");
  const std::string page = settings_page();
  const char* update = std::getenv("SONANT_UPDATE_DOCS");
  if (update != nullptr && std::string_view(update) == "1") test::write_bytes(path, page);
  EXPECT_EQ(test::read_bytes(path), page) << "run this test with SONANT_UPDATE_DOCS=1 to rewrite " << path;
}

}  // namespace
}  // namespace sonant
