#include "train/embedded_files.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/log.h"
#include "train/stored_paths.h"

namespace sonant {
namespace {

// Files of word vectors have gigabytes, and only their start is read.
constexpr std::size_t max_hashed_bytes = 16 << 20;

std::string make_metadata_key(const std::string& key) { return "file_hash." + key; }

const Key& find_key(const Recipe& recipe, const std::string& name) {
  return *std::ranges::find(recipe.schema.keys(), name, &Key::name);
}

// Returns "none" for an empty path, the value itself for a key that is not a path, and nothing for a missing file.
std::optional<std::string> compute_file_hash(const Key& key) {
  if (!is_path_key(key)) return key.value();
  const fs::path path = Config::from_text("path: " + key.value(), key.name()).find("path")->path();
  if (path.empty()) return "none";
  if (std::error_code error; !fs::is_regular_file(path, error)) return std::nullopt;
  const MappedFile file(path);
  return fmt::format("{:016x}", hash_bytes(file.bytes().substr(0, max_hashed_bytes), file.bytes().size()));
}

}  // namespace

Metadata compute_embedded_file_hashes(const Recipe& recipe, const ModelFile* checkpoint) {
  Metadata hashes;
  for (const std::string& name : recipe.list_embedded_file_keys()) {
    const std::optional<std::string> hash = checkpoint != nullptr ? checkpoint->find_text(make_metadata_key(name))
                                                                  : compute_file_hash(find_key(recipe, name));
    if (hash) hashes[make_metadata_key(name)] = *hash;
  }
  return hashes;
}

void check_embedded_files(const Recipe& recipe, const Recipe& stored_recipe, const ModelFile& stored) {
  for (const std::string& name : recipe.list_embedded_file_keys()) {
    const Key &key = find_key(recipe, name), &stored_key = find_key(stored_recipe, name);
    if (key.value() == stored_key.value()) continue;
    // Files of 0.1.0 have no hash, so the earlier path is hashed if it still exists.
    const std::optional<std::string> expected_hash =
        stored.find_text(make_metadata_key(name)).or_else([&] { return compute_file_hash(stored_key); });
    if (!expected_hash || compute_file_hash(key) == expected_hash) continue;
    throw UsageError(fmt::format(
        "{} is {}, which is not what {} was trained with and stores; leave {} out, or fine-tune with --init-from", name,
        key.value(), stored.path().string(), name));
  }
}

void warn_of_edited_embedded_files(const Recipe& recipe, const ModelFile& checkpoint) {
  for (const std::string& name : recipe.list_embedded_file_keys()) {
    const Key& key = find_key(recipe, name);
    const std::optional<std::string> hash = compute_file_hash(key),
                                     expected_hash = checkpoint.find_text(make_metadata_key(name));
    if (!hash || !expected_hash || hash == expected_hash) continue;
    log_warning(fmt::format(
        "{} ({}) has been edited, but the run keeps the contents that it started with; to use the new contents, "
        "fine-tune with --init-from",
        name, key.value()));
  }
}

}  // namespace sonant
