#pragma once

#include <algorithm>

#include "command.h"
#include "deepxi/gain.h"

namespace sonant::apps {

// What `enhance` and `evaluate` are told about gains.
struct GainArguments {
  std::vector<std::string> names;
  std::optional<double> attenuation_limit;

  Argument names_argument(const std::string& help) {
    return {.name = "--gain",
            .value = &names,
            .help = help + "; by default mmse-lsa, or a mask model's own mask",
            .choices = deepxi::gain_names()};
  }
  Argument limit_argument() {
    return {"--attenuation-limit", &attenuation_limit, "Turn nothing down by more than this many dB"};
  }

  // At least one, and none twice.
  std::vector<deepxi::GainChoice> choices() const {
    std::vector<deepxi::GainChoice> result;
    result.reserve(names.size());
    for (auto name = names.begin(); name != names.end(); ++name) {
      if (std::find(names.begin(), name, *name) == name)
        result.push_back({deepxi::gain_named(*name), attenuation_limit});
    }
    if (result.empty()) result.push_back({std::nullopt, attenuation_limit});
    return result;
  }
};

}  // namespace sonant::apps
