#include <fmt/core.h>

#include <algorithm>
#include <memory>
#include <sstream>

#include "command.h"

namespace sonant::apps {
namespace {

// The first sentence of the comment that opens a config.
std::string summary_of(std::string_view yaml) {
  std::istringstream lines{std::string(yaml)};
  std::string comment;
  for (std::string line; std::getline(lines, line) && line.starts_with("# ");) comment += line.substr(2) + ' ';
  return comment.substr(0, comment.find(". "));
}

// A line for each config, every one preceded by a line break.
std::string listing() {
  std::size_t width = 0;
  for (const std::string& name : shipped_config_names()) width = std::max(width, name.size());
  std::string text;
  for (const auto& [name, yaml] : shipped_configs())
    text += fmt::format("\n  {:<{}}  {}", name, width, summary_of(yaml));
  return text;
}

ExitStatus init(const std::optional<std::string>& name) {
  const auto shipped = shipped_configs();
  if (name && !shipped.contains(*name))
    throw UsageError(fmt::format("there is no config '{}'; choose one of these:{}", *name, listing()));
  if (name) {
    fmt::print("{}", shipped.at(*name));
  } else {
    fmt::print("# `sonant init CONFIG_NAME` prints one of these:{}\n", listing());
  }
  return ExitStatus::done;
}

}  // namespace

Command init_command() {
  const auto name = std::make_shared<std::optional<std::string>>();
  return {"init",
          "Print a commented config to start from",
          "sonant init deepxi_small > mine.yaml",
          {{.name = "CONFIG_NAME",
            .value = name.get(),
            .help = "A shipped config; leave it out to list them",
            .suggestions = shipped_config_names()}},
          [=] { return init(*name); },
          Group::training};
}

}  // namespace sonant::apps
