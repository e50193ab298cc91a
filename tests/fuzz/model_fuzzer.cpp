#include <fmt/format.h>

#include <algorithm>

#include "fuzzer.h"
#include "io/text_file.h"
#include "recipe_words.h"
#include "tagger/tag_file.h"

// A stranger can give a file any settings and tables, with tensors that fit them and a right checksum. So does this.
namespace sonant::fuzz {
namespace {

constexpr Index most_values = 300'000;

void write_model(const fs::path& path, const std::string& settings, const std::map<std::string, std::string>& tables,
                 StoredTensors tensors = {}) {
  for (const auto& [name, bytes] : tables) tensors["table." + name] = {"U8", {std::ssize(bytes)}, bytes};
  write_safetensors(path, tensors, {{"sonant_format", "1"}, {"settings", settings}});
}

// Those that the settings and tables of `path` ask for, as far as they are small.
StoredTensors fitting_tensors(const fs::path& path) {
  static const std::string ones(most_values, '\1');
  const ModelFile file(path);
  const std::unique_ptr<Recipe> recipe = make_recipe(file.settings(), &file);
  recipe->build_model();
  StoredTensors tensors;
  Index left = most_values;
  for (const Parameters::Entry& entry : recipe->parameters.entries()) {
    const Index count = count_of(entry.shape);
    if (count < 0 || (left -= count) < 0) break;
    tensors[entry.name] = {"U8", entry.shape, std::string_view(ones).substr(0, count)};
  }
  return tensors;
}

// The defaults, with each size as small as the rules between them let it be.
Config smallest_settings(const RecipeFamily& family) {
  Config config = Config::from_text(family.self_tests[0].settings, "seed");
  const std::unique_ptr<Recipe> recipe = make_recipe(config);
  for (const Key& key : recipe->schema.keys()) {
    if (!key.name().starts_with("model.") || std::atof(key.value().c_str()) <= 8) continue;
    attempt([&] {
      Config smaller = config;
      smaller.apply_overrides({key.name() + "=8"});
      make_recipe(smaller);
      config = smaller;
    });
  }
  return config;
}

}  // namespace

// Settings, and tables on lines of their own: a name and its strings, with | after each.
void run(std::string_view input) {
  const std::vector<std::string> parts = parts_of(input, 2);
  std::map<std::string, std::string> tables;
  for (std::string_view rest = parts[1]; !rest.empty();) {
    std::vector<std::string> table = parts_of(take_line(rest), 2, "|");
    std::ranges::replace(table[1], '|', '\0');
    tables[table[0]] = table[1];
  }
  clear_scratch();
  const fs::path path = scratch() / "model.safetensors";
  write_model(path, parts[0], tables);
  write_model(path, parts[0], tables, fitting_tensors(path));
  const std::unique_ptr<Recipe> recipe = load_model(path, {}, "cpu");
  require(recipe->data.cache == recipe_of("recipe: " + recipe->name)->data.cache, "a model does not choose the cache");
  require(std::distance(fs::directory_iterator(scratch()), {}) == 1, "opening a model writes nothing");
  if (recipe->name == "tagger")
    tagger::tag_file(*recipe, {write_scratch("text", "Ann ran, 你好 12.\n"), {}, true}, [](std::string_view) {});
}

std::vector<std::string> seeds() {
  std::vector<std::string> all;
  for (const RecipeFamily& family : recipe_families()) {
    const Config config = smallest_settings(family);
    const std::unique_ptr<Recipe> recipe = make_recipe(config);
    recipe->invent_corpus(family.self_tests[0]);
    std::string seed = "data.cache: here\n";
    for (const Key& key : recipe->schema.keys()) {
      if (key.is_fixed() || config.find(key.name()) != nullptr)
        seed += fmt::format("{}: {}\n", key.name(), key.value());
    }
    seed += divider;
    for (auto [name, strings] : recipe->tables()) {
      strings.resize(std::min<std::size_t>(strings.size(), 8));
      seed += fmt::format("{}|{}{}\n", name, fmt::join(strings, "|"), strings.empty() ? "" : "|");
    }
    all.push_back(seed);
  }
  const std::string tagger = "recipe: tagger\nmodel: {embedding: 2, lstm: 2}\n";
  all.push_back(tagger + divider +
                "scheme|IOB2|\ntags|O|B-A|I-A|E-A|S-A|\nfeatures|=ann|\nvector_words|ran|\nvector_width|2|");
  all.push_back(tagger + "data.format: baker" + divider + "scheme|breaks|\ntags|#0|#1|\nfeatures|=好|");
  return all;
}

std::vector<std::string> words() {
  std::vector<std::string> all = recipe_words(": ");
  all.insert(all.end(),
             {"\nspeakers|a|b|", "\npinyin|", "BIOES", "runs", "U-", "M-", "mhanet", "reslstm", "conllu", "||"});
  return all;
}

}  // namespace sonant::fuzz
