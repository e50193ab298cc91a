#include "train/setup.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/log.h"
#include "core/wording.h"
#include "train/embedded_files.h"
#include "train/legacy_settings.h"
#include "train/run_folder.h"
#include "train/stored_paths.h"

namespace sonant {
namespace {

const RecipeFamily& family_of(const Config& config) {
  const ConfigEntry* entry = config.find("recipe");
  std::vector<std::string> names;
  for (const RecipeFamily& family : recipe_families()) {
    if (entry != nullptr && entry->items == std::vector{family.name}) return family;
    names.push_back(family.name);
  }
  if (entry == nullptr || entry->items.empty())
    throw UsageError(fmt::format("the settings name no recipe; add `recipe:` with one of {}", fmt::join(names, ", ")));
  throw UsageError(fmt::format("{}: there is no recipe '{}'; choose one of {}", entry->origin,
                               fmt::join(entry->items, ", "), fmt::join(names, ", ")));
}

// A best model takes the paths that it omits from its run directory.
Config read_model_settings(const ModelFile& model) {
  Config settings = model.settings();
  if (const std::optional<RunFolder> run = find_run_of_best_model(model)) restore_paths(settings, run->read_settings());
  return settings;
}

}  // namespace

std::unique_ptr<Recipe> make_recipe(const Config& config) {
  std::unique_ptr<Recipe> recipe = family_of(config).make();
  recipe->schema.add("recipe", recipe->name, "The model family.").fixed();
  recipe->data.declare(recipe->schema);
  recipe->declare();
  recipe->train.declare(recipe->schema);
  recipe->schema.read(config);
  return recipe;
}

std::unique_ptr<Recipe> make_recipe(Config config, const ModelFile* stored, Reuse reuse) {
  if (stored == nullptr) return make_recipe(config);
  const Config stored_config = read_model_settings(*stored);
  const std::unique_ptr<Recipe> original = make_recipe(stored_config);
  if (config.find("recipe") != nullptr && family_of(config).name != original->name) {
    throw UsageError(fmt::format("{} is a {} model, but the settings are for {}", stored->path().string(),
                                 original->name, family_of(config).name));
  }
  const Config legacy_settings = get_legacy_settings(stored_config);
  for (const Key& key : original->schema.keys()) {
    const bool is_inherited = key.is_inherited() || legacy_settings.find(key.name()) != nullptr;
    const ConfigEntry* inherited = stored_config.find(key.name());
    if (is_inherited && inherited != nullptr && config.find(key.name()) == nullptr) config.set(*inherited);
  }
  std::unique_ptr<Recipe> recipe = make_recipe(config);

  std::vector<std::string> conflicts;
  for (std::size_t place = 0; place < recipe->schema.keys().size(); ++place) {
    const Key &key = recipe->schema.keys()[place], &old = original->schema.keys()[place];
    if (!(reuse == Reuse::fine_tuning ? key.is_fixed() : key.is_inherited()) || key.value() == old.value()) continue;
    conflicts.push_back(fmt::format("{}: {} is {}, but {} was trained with {}", config.find(key.name())->origin,
                                    key.name(), key.value(), stored->path().string(), old.value()));
  }
  if (conflicts.empty()) {
    if (reuse == Reuse::as_it_is) check_embedded_files(*recipe, *original, *stored);
    recipe->restore_tables(stored->tables(), reuse == Reuse::fine_tuning);
    return recipe;
  }
  throw UsageError(fmt::format(
      "{}\n  fix       a trained model keeps its sizes and features: leave these settings out, or train a new model",
      fmt::join(conflicts, "\n")));
}

std::unique_ptr<Recipe> load_model(const fs::path& model, const std::vector<std::string>& overrides,
                                   const std::string& device_request) {
  return load_model(model, ModelFile(model_path(model)), overrides, device_request);
}

std::unique_ptr<Recipe> load_model(const fs::path& model, const ModelFile& file,
                                   const std::vector<std::string>& overrides, const std::string& device_request) {
  Config config = read_model_settings(file);
  RunFolder(model).lend_cache(config);
  config.apply_overrides(overrides);
  std::unique_ptr<Recipe> recipe = make_recipe(config, &file);
  const Device device = announce_device(device_request, recipe->train.precision);
  recipe->build_model();
  place_model(*recipe, device, &file);
  return recipe;
}

// This key is read ahead of the others, since the model that it names supplies some of them.
std::optional<ModelFile> starting_model(const Config& config) {
  const ConfigEntry* entry = config.find("train.init_from");
  if (entry == nullptr) return std::nullopt;
  Config only;
  only.set(*entry);
  Schema schema;
  fs::path path;
  schema.add(entry->key, path, "");
  schema.read(only);
  if (path.empty()) return std::nullopt;
  return ModelFile(model_path(path));
}

void build_for_training(Recipe& recipe) {
  recipe.build_model();
  const Index frozen = recipe.parameters.freeze(recipe.train.freeze);
  log_info(fmt::format("model: {}, {}{}", recipe.name, counted(recipe.parameters.weight_count(), "parameter"),
                       frozen > 0 ? ", " + with_commas(frozen) + " of them frozen" : ""));
}

void place_model(Recipe& recipe, Device device, const ModelFile* stored, Reuse reuse) {
  if (stored != nullptr && reuse == Reuse::fine_tuning) {
    const bool lacks_training_weights = std::ranges::any_of(
        recipe.parameters.entries(), [&](const auto& entry) { return entry.is_optional && !stored->has(entry.name); });
    const std::optional<ModelFile> checkpoint = lacks_training_weights ? find_run_checkpoint(*stored) : std::nullopt;
    stored->load_for_fine_tuning(recipe.parameters, device, recipe.tables(), recipe.train.seed,
                                 checkpoint ? &*checkpoint : nullptr);
  } else if (stored != nullptr) {
    stored->load(recipe.parameters, device);
  } else {
    recipe.parameters.allocate(device);
    recipe.parameters.initialize(recipe.train.seed);
  }
  recipe.on_device();
  if (stored == nullptr) recipe.fit_to_corpus();
}

Device announce_device(const std::string& request, Precision precision) {
  const Device device = select_device(request, precision);
  log_info("device: " + describe(device));
  return device;
}

std::string verdict_on(const Findings& findings) {
  const Index errors = std::ssize(findings.errors());
  return fmt::format("ready to train: {}, {}", errors == 0 ? "no errors" : counted(errors, "error") + " skipped",
                     counted(std::ssize(findings.warnings()), "warning"));
}

void settle(const Findings& findings, OnError on_error) {
  const auto errors = std::ssize(findings.errors());
  const bool stops = findings.has_fatal() || (on_error == OnError::stop && errors > 0);
  std::string text = findings.to_text();
  while (text.ends_with('\n')) text.pop_back();
  if (!text.empty()) log_info(text);
  if (stops) {
    throw DataError(fmt::format("the data has {}; `sonant validate --json` lists them all{}", counted(errors, "error"),
                                findings.has_fatal() ? "" : ", and data.on_error=skip leaves those items out"));
  }
  if (errors == 0) return;
  log_warning(fmt::format("data.on_error=skip passes over {}:", counted(errors, "error")));
  for (const Finding& finding : findings.errors()) {
    log_info(fmt::format("  {}{}: {}", finding.file, finding.line > 0 ? fmt::format(":{}", finding.line) : "",
                         finding.problem));
  }
}

}  // namespace sonant
