#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "io/config.h"

// The configs that ship inside the program.
namespace sonant::apps {

// Their text, by name. The build defines this, from configs/.
std::map<std::string, std::string_view> shipped_configs();

std::vector<std::string> shipped_config_names();

// A CONFIG argument: a file, or else a shipped config's name. A path in a shipped config is relative to the working
// folder, as it would be in the copy that `sonant init` leaves there.
Config read_config(const fs::path& file_or_name);

}  // namespace sonant::apps
