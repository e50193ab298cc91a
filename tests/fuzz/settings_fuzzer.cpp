#include "fuzzer.h"
#include "io/text_file.h"
#include "recipe_words.h"

namespace sonant::fuzz {

// A config, and overrides on lines of their own.
void run(std::string_view input) {
  const std::vector<std::string> parts = parts_of(input, 2);
  if (parts[1].find('\0') != std::string::npos) return;  // which no argument has
  std::vector<std::string> overrides;
  for (std::string_view rest = parts[1]; !rest.empty();) overrides.emplace_back(take_line(rest));
  Config config = Config::from_text(parts[0], "a.yaml");
  config.apply_overrides(overrides);
  const std::string stored = make_recipe(config)->schema.to_yaml();
  std::string again;
  attempt([&] { again = recipe_of(stored)->schema.to_yaml(); });
  require(again == stored, "the settings that a model stores read back the same");
}

std::vector<std::string> seeds() {
  std::vector<std::string> all{std::string("\ufeffrecipe: deepxi # a\r\ndata: &d {root: \"~/a\\tb\"}\r\ntrain:\r\n"
                                           "  freeze: [a, 'b c']\r\n  seed: 1_000\r\nmodel:\r\n") +
                               divider + "train.batch_size=8\ntrain.freeze=[x, \"y\"]\ndata.cache="};
  for (const RecipeFamily& family : recipe_families()) {
    all.push_back(recipe_of("recipe: " + family.name)->schema.to_yaml());
    all.push_back("recipe: " + family.name + divider + "train.seed=2\ndata.root=a");
    for (const Workload& workload : family.self_tests) all.push_back(workload.settings + divider + "data.root=a");
  }
  return all;
}

std::vector<std::string> words() {
  std::vector<std::string> all = recipe_words("=");
  all.insert(all.end(), {": ", "\n  ", "&a ", "*a", "<<: ", "---", "!!str ", "? ", "|\n", "- ", "~", "null", "\"\\0\"",
                         "\"\\x85\"", "\u2028", "\u0085", "\ufeff", "../", "%YAML 1.2"});
  return all;
}

}  // namespace sonant::fuzz
