#include "io/safetensors.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cstring>
#include <limits>

#include "core/error.h"
#include "core/wording.h"
#include "io/hash.h"
#include "io/lfs_pointer.h"
#include "io/scalars.h"

namespace sonant {
namespace {

using Json = nlohmann::json;

constexpr const char* metadata_key = "__metadata__";
constexpr const char* checksum_key = "checksum";
constexpr std::string_view checksum_prefix = "sonant-xxh3:";
constexpr Index length_bytes = 8;
constexpr Index largest_header_bytes = 32 << 20;
constexpr Index most_header_values = 1'000'000;
constexpr Index deepest_nesting = 3;

// What is wrong with a file, before its path is added.
struct Damage : std::runtime_error {
  using std::runtime_error::runtime_error;
};

std::string checksum_digits(const StoredTensors& tensors, const Metadata& metadata) {
  Hash hash = 0;
  for (const auto& [key, value] : metadata) {
    if (key != checksum_key) hash = hash_bytes(value, hash_bytes(key, hash));
  }
  for (const auto& [name, tensor] : tensors) {
    hash = hash_bytes(tensor.type, hash_bytes(name, hash));
    hash = hash_bytes(tensor.bytes, hash_bytes(bytes_of(std::span(tensor.shape)), hash));
  }
  return fmt::format("{:016x}", hash);
}

// A file is known as ours by the key, the prefix and the digits, so that damage to one of them cannot disable the
// check.
void check_checksum(std::string_view header, const StoredTensors& tensors, const Metadata& metadata) {
  const auto found = metadata.find(checksum_key);
  if (found == metadata.end()) {
    for (const auto& [key, value] : metadata) {
      if (value.starts_with(checksum_prefix)) throw Damage("its checksum has lost its name");
    }
    return;
  }
  const std::string& stored = found->second;
  const std::string digits = checksum_digits(tensors, metadata);
  if (!stored.starts_with(checksum_prefix) && !stored.ends_with(digits)) return;
  if (stored != fmt::format("{}{}", checksum_prefix, digits)) throw Damage("its contents do not match its checksum");
  if (header[header.find_last_not_of(' ')] != '}') throw Damage("the padding of its header is not blank");
}

std::string_view header_of(std::string_view file) {
  if (std::ssize(file) < length_bytes) throw Damage("it has only " + counted(std::ssize(file), "byte"));
  std::uint64_t length = 0;
  std::memcpy(&length, file.data(), length_bytes);
  if (length > largest_header_bytes) {
    throw Damage(
        fmt::format("it does not start with the length of a header of at most {} MiB", largest_header_bytes >> 20));
  }
  if (length > file.size() - length_bytes) throw Damage("it is cut short inside its header");
  return file.substr(length_bytes, length);
}

// A parsed tree takes many times the memory of its text, so its size is bounded first.
void check_tree_size(std::string_view header) {
  Index depth = 0;
  Index values = 0;
  bool in_string = false;
  for (std::size_t at = 0; at < header.size(); ++at) {
    const char letter = header[at];
    if (letter == '"') in_string = !in_string;
    if (letter == '\\') ++at;
    if (in_string) continue;
    if (letter == ']' || letter == '}') --depth;
    if ((letter == '[' || letter == '{') && ++depth > deepest_nesting) throw Damage("its header is nested too deeply");
    if ((letter == ',' || letter == '[' || letter == '{') && ++values > most_header_values) {
      throw Damage("its header has more than " + counted(most_header_values, "value"));
    }
  }
}

Metadata parse_metadata(const Json& object) {
  if (!object.is_object() && !object.is_null()) throw Damage("its metadata is not a JSON object");
  Metadata metadata;
  for (const auto& [key, value] : object.items()) {
    if (!value.is_string()) throw Damage(fmt::format("its metadata '{}' is not text", excerpt(key)));
    metadata[key] = value.get<std::string>();
  }
  return metadata;
}

[[noreturn]] void fail_tensor(const std::string& name, const std::string& problem) {
  throw Damage(fmt::format("the tensor '{}' {}", excerpt(name), problem));
}

std::vector<Index> parse_sizes(const std::string& name, const Json& description, const char* field) {
  const auto is_size = [](const Json& item) {
    return item.is_number_unsigned() && item.get<std::uint64_t>() <= std::numeric_limits<Index>::max();
  };
  const auto list = description.find(field);
  if (list == description.end() || !list->is_array() || !std::all_of(list->begin(), list->end(), is_size)) {
    fail_tensor(name, fmt::format("has no list of sizes as its {}", field));
  }
  return list->get<std::vector<Index>>();
}

StoredTensor parse_tensor(const std::string& name, const Json& description, std::string_view data) {
  const auto type = description.find("dtype");
  if (type == description.end() || !type->is_string()) fail_tensor(name, "has no dtype");
  const std::vector<Index> offsets = parse_sizes(name, description, "data_offsets");
  if (offsets.size() != 2 || offsets[0] > offsets[1]) fail_tensor(name, "has no start and end as its data_offsets");
  if (offsets[1] > std::ssize(data)) fail_tensor(name, "is cut short by the end of the file");
  StoredTensor tensor{type->get<std::string>(), parse_sizes(name, description, "shape"),
                      data.substr(offsets[0], offsets[1] - offsets[0])};
  if (const std::string problem = tensor.inconsistency(); !problem.empty()) fail_tensor(name, problem);
  return tensor;
}

// Overlaps would let a small file stand for any amount of memory.
void check_coverage(const StoredTensors& tensors, std::string_view data) {
  std::vector<std::pair<Index, Index>> stretches;
  for (const auto& [name, tensor] : tensors)
    stretches.emplace_back(tensor.bytes.data() - data.data(), tensor.bytes.size());
  std::sort(stretches.begin(), stretches.end());
  Index covered = 0;
  for (const auto& [start, size] : stretches) {
    if (start != covered) throw Damage("its tensors overlap or leave a gap");
    covered += size;
  }
  if (covered != std::ssize(data)) throw Damage("it has bytes after its last tensor");
}

MappedFile map_input(const fs::path& path) {
  try {
    return MappedFile(path);
  } catch (const Error& fault) {
    throw DataError(fault.what());
  }
}

void check_writable(const fs::path& path, const StoredTensors& tensors, const Metadata& metadata) {
  for (const auto& [name, tensor] : tensors) {
    const std::string problem = name == metadata_key || !is_utf8(name) ? "needs another name" : tensor.inconsistency();
    if (!problem.empty()) throw Error(fmt::format("cannot write {}: the tensor '{}' {}", path.string(), name, problem));
  }
  for (const auto& [key, value] : metadata) {
    if (!is_utf8(key) || !is_utf8(value)) {
      throw Error(fmt::format("cannot write {}: the metadata '{}' is not valid UTF-8", path.string(), key));
    }
  }
}

}  // namespace

void write_safetensors(const fs::path& path, const StoredTensors& tensors, const Metadata& metadata) {
  check_writable(path, tensors, metadata);
  Json description;
  description[metadata_key] = metadata;
  description[metadata_key][checksum_key] = fmt::format("{}{}", checksum_prefix, checksum_digits(tensors, metadata));

  // Widest elements first, after a padded header, leaves every tensor aligned.
  std::vector<std::string_view> pieces;
  std::size_t offset = 0;
  for (const Index element_size : {8, 4, 2, 1}) {
    for (const auto& [name, tensor] : tensors) {
      if (tensor.element_size() != element_size) continue;
      const std::size_t end = offset + tensor.bytes.size();
      description[name] = {{"dtype", tensor.type}, {"shape", tensor.shape}, {"data_offsets", {offset, end}}};
      pieces.push_back(tensor.bytes);
      offset = end;
    }
  }
  std::string header = description.dump();
  const Index length = round_up(std::ssize(header), length_bytes);
  if (length > largest_header_bytes) {
    throw Error(fmt::format("cannot write {}: its header would exceed {} MiB; store large tables as tensors",
                            path.string(), largest_header_bytes >> 20));
  }
  header.resize(length, ' ');

  AtomicFile file(path);
  file.write(bytes_of(std::span(&length, 1)));
  file.write(header);
  for (const std::string_view piece : pieces) file.write(piece);
  file.commit();
}

SafetensorsFile::SafetensorsFile(const fs::path& path) : file_(map_input(path)) {
  check_not_lfs_pointer(path, file_.bytes());
  try {
    const std::string_view header = header_of(file_.bytes());
    const std::string_view data = file_.bytes().substr(length_bytes + header.size());
    check_tree_size(header);
    const Json description = Json::parse(header, nullptr, /*allow_exceptions=*/false);
    if (!description.is_object()) throw Damage("its header is not a JSON object");
    for (const auto& [name, value] : description.items()) {
      if (name == metadata_key) {
        metadata_ = parse_metadata(value);
      } else {
        tensors_[name] = parse_tensor(name, value, data);
      }
    }
    check_coverage(tensors_, data);
    check_checksum(header, tensors_, metadata_);
  } catch (const Damage& damage) {
    throw DataError(fmt::format("{} is damaged or is not a safetensors file: {}; copy or export it again",
                                path.string(), damage.what()));
  }
}

}  // namespace sonant
