#pragma once

#include <memory>

#include "train/model_file.h"
#include "train/recipe.h"

// The first steps of every command: from settings or a model file to a recipe that is ready.
namespace sonant {

// What becomes of a stored model.
enum class Reuse { as_it_is, fine_tuning };

// The recipe that `config` names, with its settings read.
std::unique_ptr<Recipe> make_recipe(const Config& config);

// The same, for carrying on from `stored`, if there is one: the fixed settings that `config` leaves out are the stored
// model's, and one that differs from the stored model's is a UsageError with both values.
std::unique_ptr<Recipe> make_recipe(Config config, const ModelFile* stored, Reuse reuse = Reuse::as_it_is);

// The model that `train.init_from` names, if it names one.
std::optional<ModelFile> starting_model(const Config& config);

// Builds the model, freezes what the settings name, and says how large it is.
void build_for_training(Recipe& recipe);

// A trained model on the device that `device_request` names.
std::unique_ptr<Recipe> load_model(const fs::path& model, const std::vector<std::string>& overrides,
                                   const std::string& device_request);
// The same, where `file` is model_path(model), already open.
std::unique_ptr<Recipe> load_model(const fs::path& model, const ModelFile& file,
                                   const std::vector<std::string>& overrides, const std::string& device_request);

// Puts a built model on `device`: with the values of `stored`, or else with new weights and its corpus's statistics.
void place_model(Recipe& recipe, Device device, const ModelFile* stored, Reuse reuse = Reuse::as_it_is);

// Chooses the device, and says which.
Device announce_device(const std::string& request, Precision precision);

// A line for findings that have been settled.
std::string verdict_on(const Findings& findings);

// Shows the findings, and throws a DataError if they stop the command.
void settle(const Findings& findings, OnError on_error);

}  // namespace sonant
