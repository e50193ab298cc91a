#include "data/dump_mapper.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <cmath>
#include <map>
#include <ranges>

#include "core/error.h"
#include "io/lfs_pointer.h"
#include "io/text_file.h"

namespace sonant {
namespace {

using Json = nlohmann::json;

constexpr std::uintmax_t max_mapper_bytes = 16'000'000;
constexpr Index max_id = 1'000'000;

// The functions below throw a DataError whose message is the diagnostic's `found`.

Json parse_mapper(const std::string& bytes) try {
  return Json::parse(transcode_to_utf8(bytes).value_or(bytes), nullptr, /*allow_exceptions=*/true,
                     /*ignore_comments=*/true);
} catch (const Json::exception& error) {
  const std::string_view message = error.what();
  throw DataError(fmt::format("invalid JSON: {}", message.substr(message.find("] ") + 2, 200)));
}

// Reads a table of the form {"name": id}.
std::map<Index, std::string> read_id_table(const Json& mapper, const char* key) {
  const auto table = mapper.find(key);
  if (table == mapper.end() || !table->is_object()) throw DataError(fmt::format("no object named {}", key));
  std::map<Index, std::string> names;
  for (const auto& [name, value] : table->items()) {
    const double id = value.is_number() ? value.get<double>() : -1;
    if (name.empty() || name.contains('\0')) throw DataError(fmt::format("an empty or invalid name in {}", key));
    if (id < 0 || id > max_id || id != std::floor(id)) {
      throw DataError(fmt::format("the id of \"{}\" in {} is {}, not an integer from 0 to {}", name, key,
                                  value.is_primitive() ? value.dump() : value.type_name(), max_id));
    }
    if (const auto [entry, is_new] = names.try_emplace(static_cast<Index>(id), name); !is_new)
      throw DataError(fmt::format(R"("{}" and "{}" both have id {} in {})", entry->second, name, entry->first, key));
  }
  return names;
}

// A processor that lists a symbol twice, as KSS's does with "-", keeps only its later id. The earlier id needs a
// placeholder, so that every other symbol keeps its row of the embedding.
std::vector<std::string> fill_id_gaps(const std::map<Index, std::string>& names) {
  if (names.empty()) throw DataError("no symbol in symbol_to_id");
  std::vector<std::string> symbols;
  for (const auto& [id, name] : names) {
    while (std::ssize(symbols) < id) symbols.push_back(fmt::format("<unused {}>", symbols.size()));
    symbols.push_back(name);
  }
  return symbols;
}

}  // namespace

void read_dump_mapper(const fs::path& path, DumpDescription& dump, Findings& findings) try {
  if (fs::file_size(path) > max_mapper_bytes) throw DataError("more than 16 MB");
  const std::string bytes = read_file(path);
  if (is_lfs_pointer(bytes))
    return findings.fatal({.file = path.filename(), .problem = lfs_pointer_problem, .fix = lfs_pointer_fix});
  const Json mapper = parse_mapper(bytes);
  std::vector<std::string> symbols = fill_id_gaps(read_id_table(mapper, "symbol_to_id"));
  dump.speakers = read_id_table(mapper, "speakers_map") | std::views::values | std::ranges::to<std::vector>();
  dump.symbols = std::move(symbols);
} catch (const DataError& error) {
  findings.fatal({.file = path.filename(),
                  .problem = "the mapper cannot be read",
                  .found = error.what(),
                  .expected = "JSON whose symbol_to_id and speakers_map give each name its own id",
                  .fix = preprocess_again});
}

}  // namespace sonant
