#include "train/legacy_settings.h"

#include "train/recipe.h"

namespace sonant {

Config get_legacy_settings(const Config& stored_settings) {
  Config legacy;
  legacy.apply_overrides({"data.legacy_audio=true"});
  const ConfigEntry* name = stored_settings.find("recipe");
  for (const RecipeFamily& family : recipe_families()) {
    if (name != nullptr && name->items == std::vector{family.name})
      legacy.apply_overrides(family.make()->list_legacy_settings());
  }
  // In 0.1.0, train.seed also selected the held-out split.
  if (const ConfigEntry* seed = stored_settings.find("train.seed"))
    legacy.set({"data.split_seed", seed->items, false, seed->origin, seed->base});
  return legacy;
}

Config add_legacy_settings(Config stored_settings) {
  for (const ConfigEntry& entry : get_legacy_settings(stored_settings).entries()) {
    if (stored_settings.find(entry.key) == nullptr) stored_settings.set(entry);
  }
  return stored_settings;
}

}  // namespace sonant
