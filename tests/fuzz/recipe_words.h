#pragma once

#include "train/setup.h"

namespace sonant::fuzz {

inline std::unique_ptr<Recipe> recipe_of(const std::string& yaml) {
  return make_recipe(Config::from_text(yaml, "seed"));
}

// Every key of every recipe as `key<between>`, and values at the edges.
inline std::vector<std::string> recipe_words(const std::string& between) {
  std::vector<std::string> words{"0",
                                 "-1",
                                 "1",
                                 "1e-300",
                                 "1e18",
                                 "1e308",
                                 "9223372036854775807",
                                 "2147483648",
                                 "16384",
                                 "true",
                                 "[]",
                                 "[1, 2]",
                                 "[9223372036854775807, 3]"};
  for (const RecipeFamily& family : recipe_families()) {
    words.push_back(family.name);
    const std::unique_ptr<Recipe> recipe = recipe_of("recipe: " + family.name);
    for (const Key& key : recipe->schema.keys()) words.push_back("\n" + key.name() + between);
  }
  return words;
}

}  // namespace sonant::fuzz
