#include "train/importing.h"

#include <fmt/format.h>

#include "core/log.h"
#include "core/wording.h"
#include "data/output_files.h"
#include "data/output_guard.h"
#include "train/setup.h"

namespace sonant {

void import_model(const Config& config, const fs::path& weights, const fs::path& out, bool force) {
  if (!fs::exists(weights))
    throw UsageError(fmt::format("{} does not exist; give the weights as a .safetensors file", weights.string()));
  if (!fs::is_regular_file(weights) || weights.extension() != ".safetensors") {
    throw UsageError(
        fmt::format("{} is not a .safetensors file; scripts/torch_to_safetensors.py makes one from a PyTorch file",
                    weights.string()));
  }
  check_output_extension(out, "--out", ".safetensors");
  OutputGuard guard("import", {weights}, force);
  const std::unique_ptr<Recipe> recipe = make_recipe(config);
  guard.add_locked_file(out, {.path = weights, .options = recipe->schema.to_yaml()});
  const SafetensorsFile file(weights);
  if (const std::set<std::string> unused = recipe->import_weights(file.tensors()); !unused.empty()) {
    log_warning(fmt::format("the config has no place for {}: {}", counted(std::ssize(unused), "tensor"),
                            fmt::join(unused, ", ")));
  }
  Snapshot(*recipe, 0).write(out);
  log_info(fmt::format("wrote {}: {}, {}", out.string(), recipe->name,
                       counted(recipe->parameters.weight_count(), "parameter")));
}

}  // namespace sonant
