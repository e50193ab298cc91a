#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "core/error.h"
#include "core/types.h"
#include "support/configs.h"

// How a command describes itself. Only main.cpp sees the argument parser.
namespace sonant::apps {

struct Argument {
  std::string name;  // MODEL for a positional one, --out for an option; an optional path may be given without a value
  std::variant<bool*, Index*, std::string*, std::optional<std::string>*, fs::path*, std::optional<fs::path>*,
               std::vector<std::string>*, std::vector<fs::path>*, double*, std::optional<double>*, std::vector<double>*>
      value;
  std::string help;
  bool is_required = false;
  std::vector<std::string> choices;
  Index least = 0;                       // of a number
  std::vector<std::string> suggestions;  // for the shell to complete, where other values are allowed too
};

constexpr bool required = true;

// The sections of `sonant --help`.
enum class Group { training, models, tools };

struct Command {
  std::string name, summary, example;
  std::vector<Argument> arguments;
  std::function<ExitStatus()> run;
  Group group = Group::models;
};

// Arguments that several commands share.
inline Argument config_argument(fs::path& path) {
  return {.name = "CONFIG",
          .value = &path,
          .help = "A YAML file, or the name of a shipped config; `sonant init` lists those",
          .is_required = true,
          .suggestions = shipped_config_names()};
}
inline Argument model_argument(fs::path& path) {
  return {"MODEL", &path, "A run folder (its best model) or a .safetensors file", required};
}
inline Argument overrides_argument(std::vector<std::string>& overrides) {
  return {"SETTING", &overrides, "KEY=VALUE, such as data.root=corpus or train.max_steps=500"};
}
inline Argument device_argument(std::string& device) {
  return {.name = "--device",
          .value = &(device = "auto"),
          .help = "auto, cpu, cuda or cuda:N",
          .suggestions = {"auto", "cpu", "cuda"}};
}
inline Argument json_argument(bool& json) { return {"--json", &json, "Print one JSON object"}; }
inline Argument force_argument(bool& force) {
  return {"--force", &force, "Also replace files that this command did not write, but never an input"};
}

// The build defines this: each apps/<name>.cpp supplies <name>_command().
std::vector<Command> all_commands();

}  // namespace sonant::apps
