#include "train/model_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <set>

#include "core/log.h"
#include "core/wording.h"
#include "train/legacy_settings.h"
#include "train/stored_paths.h"

namespace sonant {
namespace {

constexpr Index format_version = 1;

// A table is stored as bytes, each of its strings followed by a zero.
constexpr std::string_view table_prefix = "table.";
constexpr Index most_table_entries = 20'000'000;  // each takes far more memory than its one byte in a file

void expect_free_to_learn(const Parameters::Entry& entry) {
  if (!entry.is_frozen) return;
  throw UsageError(fmt::format("train.freeze covers {}, whose new rows could then never learn; name only other weights",
                               entry.name));
}

void log_tensors(const std::string& kind, const std::vector<std::string>& names) {
  constexpr std::size_t most_shown = 4;
  for (const std::string& name : std::span(names).first(std::min(names.size(), most_shown)))
    log_info(fmt::format("{} tensor: {}", kind, name));
  if (names.size() > most_shown) log_info(fmt::format("{} tensors: {} more", kind, names.size() - most_shown));
}

bool is_of_the_model(const std::string& tensor) {
  return !tensor.starts_with(table_prefix) && !tensor.starts_with("optimizer.") && !tensor.starts_with("training.");
}

}  // namespace

Snapshot::Snapshot(const Recipe& recipe, Index step, SnapshotKind kind)
    : metadata_{{"sonant_format", std::to_string(format_version)},
                {"settings", kind == SnapshotKind::checkpoint ? recipe.schema.to_yaml()
                                                              : write_settings_without_paths(recipe.schema)},
                {"step", std::to_string(step)}} {
  add_parts("", recipe.parameters.weights(), recipe.parameters, false);
  add_parts("", recipe.parameters.buffers(), recipe.parameters, true);
  for (const Parameters::Entry& entry : recipe.parameters.entries()) {
    if (kind == SnapshotKind::best_model && entry.is_optional) tensors_.erase(entry.name);
  }
  for (const auto& [key, strings] : recipe.tables()) {
    const auto bytes = std::make_shared<std::string>();
    for (const std::string& text : strings) bytes->append(text).push_back('\0');
    add_bytes(std::string(table_prefix) + key, bytes);
  }
}

void Snapshot::add_like_weights(const std::string& prefix, const Tensor& flat, const Parameters& parameters) {
  add_parts(prefix, flat, parameters, false);
}

void Snapshot::add_parts(const std::string& prefix, const Tensor& flat, const Parameters& parameters, bool of_buffers) {
  const auto values = std::make_shared<const std::vector<float>>(flat.values());
  owners_.push_back(values);
  for (const Parameters::Entry& entry : parameters.entries()) {
    if (entry.is_buffer != of_buffers) continue;
    tensors_[prefix + entry.name] = {"F32", entry.shape,
                                     bytes_of(std::span(*values).subspan(entry.offset, count_of(entry.shape)))};
  }
}

void Snapshot::add_bytes(const std::string& name, std::shared_ptr<const std::string> bytes) {
  tensors_[name] = {"U8", {std::ssize(*bytes)}, *bytes};
  owners_.push_back(std::move(bytes));
}

void Snapshot::set_number(const std::string& key, std::optional<double> value) {
  if (value && std::isfinite(*value)) metadata_[key] = fmt::format("{}", *value);
}

ModelFile::ModelFile(const fs::path& path) : path_(path), file_(path) {
  const std::optional<double> version = number("sonant_format");
  if (version && *version > format_version) {
    throw NewerFormat(fmt::format("{} has format version {}, and this program reads up to {}; use a newer Sonant",
                                  path.string(), *version, format_version));
  }
  if (!version || !file_.metadata().contains("settings") || !file_.metadata().contains("checksum")) {
    throw DataError(
        fmt::format("{} is not a Sonant model; give a run folder, its model.safetensors or a checkpoint, or convert "
                    "another toolkit's weights with `sonant import`",
                    path.string()));
  }
}

std::optional<double> ModelFile::number(const std::string& key) const {
  const auto found = file_.metadata().find(key);
  if (found == file_.metadata().end()) return std::nullopt;
  const std::string& text = found->second;
  double value = 0;
  if (std::from_chars(text.data(), text.data() + text.size(), value).ec != std::errc() || !(std::abs(value) < 1e15)) {
    throw DataError(fmt::format("{} is damaged: its {} is not a number; use another copy", path_.string(), key));
  }
  return value;
}

std::optional<std::string> ModelFile::find_text(const std::string& key) const {
  const auto found = file_.metadata().find(key);
  return found == file_.metadata().end() ? std::nullopt : std::optional(found->second);
}

Index ModelFile::step() const { return std::max<Index>(static_cast<Index>(number("step").value_or(0)), 0); }

std::string_view ModelFile::bytes(const std::string& tensor) const {
  return has(tensor) ? file_.tensors().at(tensor).bytes : std::string_view();
}

Tables ModelFile::tables() const {
  Tables tables;
  Index entries = 0;
  for (const auto& [name, tensor] : file_.tensors()) {
    if (!name.starts_with(table_prefix)) continue;
    if ((entries += std::ranges::count(tensor.bytes, '\0')) > most_table_entries) {
      throw DataError(fmt::format("{} is damaged: its tables have more than {} entries; use another copy",
                                  path_.string(), with_commas(most_table_entries)));
    }
    std::vector<std::string>& strings = tables[name.substr(table_prefix.size())];
    for (std::size_t start = 0, end = 0; (end = tensor.bytes.find('\0', start)) != std::string_view::npos;
         start = end + 1) {
      strings.emplace_back(tensor.bytes.substr(start, end - start));
    }
  }
  return tables;
}

Config ModelFile::settings() const {
  Config config = add_legacy_settings(Config::from_text(file_.metadata().at("settings"), path_.string()));
  config.apply_overrides({"data.cache="});
  return config;
}

const StoredTensor& ModelFile::expect(const std::string& name, const Shape& shape) const {
  const auto found = file_.tensors().find(name);
  if (found != file_.tensors().end() && found->second.shape == shape) return found->second;
  throw DataError(fmt::format("{} does not fit its own settings: {} should be {}, but is {}; use another copy",
                              path_.string(), name, shape_text(shape),
                              found == file_.tensors().end() ? "missing" : shape_text(found->second.shape)));
}

void ModelFile::load(Parameters& parameters, Device device) const {
  for (const Parameters::Entry& entry : parameters.entries()) expect(entry.name, entry.shape);
  parameters.allocate(device);
  upload_present_weights(parameters);
}

bool ModelFile::has_entry(const Parameters::Entry& entry) const {
  return has(entry.name) && file_.tensors().at(entry.name).shape == entry.shape;
}

bool ModelFile::has_inference_weights(const Parameters& parameters) const {
  return std::ranges::all_of(parameters.entries(),
                             [&](const Parameters::Entry& entry) { return entry.is_optional || has_entry(entry); });
}

void ModelFile::upload_present_weights(const Parameters& parameters) const {
  for (const Parameters::Entry& entry : parameters.entries()) {
    if (has_entry(entry)) entry.tensor.upload<float>(expect(entry.name, entry.shape).floats());
  }
}

void ModelFile::load_for_fine_tuning(Parameters& parameters, Device device, const Tables& tables, Index seed,
                                     const ModelFile* run_checkpoint) const {
  std::set<std::string> unused;
  for (const auto& stored : file_.tensors()) {
    if (is_of_the_model(stored.first)) unused.insert(stored.first);
  }
  const auto starts_afresh = [&](const Parameters::Entry& entry) { return entry.is_optional && !has_entry(entry); };
  for (const Parameters::Entry& entry : parameters.entries()) {
    if (entry.row_names.empty() && !starts_afresh(entry)) expect(entry.name, entry.shape);
    unused.erase(entry.name);
  }
  parameters.allocate(device);
  parameters.initialize(seed);
  Tables old_tables = this->tables();
  std::vector<std::string> fresh;
  for (const Parameters::Entry& entry : parameters.entries()) {
    if (starts_afresh(entry) && run_checkpoint != nullptr && run_checkpoint->has_entry(entry)) {
      entry.tensor.upload<float>(run_checkpoint->expect(entry.name, entry.shape).floats());
    } else if (starts_afresh(entry)) {
      fresh.push_back(entry.name);
    } else if (entry.row_names.empty()) {
      entry.tensor.upload<float>(expect(entry.name, entry.shape).floats());
    } else if (has(entry.name)) {
      load_rows(entry, old_tables[entry.row_names], tables.at(entry.row_names));
    } else {
      expect_free_to_learn(entry);
      log_info(fmt::format("new tensor: {}", entry.name));
    }
  }
  log_tensors("new", fresh);
  log_tensors("skipped", {unused.begin(), unused.end()});
}

void ModelFile::load_rows(const Parameters::Entry& entry, const std::vector<std::string>& old_names,
                          const std::vector<std::string>& names) const {
  const Index width = entry.shape.back();
  const std::vector<float> old_rows = expect(entry.name, {std::ssize(old_names), width}).floats();
  std::map<std::string_view, Index> old_places;
  for (Index row = 0; row < std::ssize(old_names); ++row) old_places.emplace(old_names[row], row);
  std::vector<float> rows = entry.tensor.values();
  std::vector<std::string> added;
  for (Index row = 0; row < std::ssize(names); ++row) {
    if (const auto old = old_places.find(names[row]); old != old_places.end()) {
      std::copy_n(old_rows.begin() + old->second * width, width, rows.begin() + row * width);
    } else {
      added.push_back("'" + names[row] + "'");
    }
  }
  entry.tensor.upload<float>(rows);
  if (added.empty()) return;
  expect_free_to_learn(entry);

  const std::span shown = std::span(added).first(std::min<std::size_t>(added.size(), 200));
  log_info(fmt::format("{} has {}: {}{}", entry.name, counted(std::ssize(added), "new row"), fmt::join(shown, " "),
                       shown.size() < added.size() ? " ..." : ""));
}

void ModelFile::load_like_weights(const std::string& prefix, const Tensor& flat, const Parameters& parameters) const {
  for (const Parameters::Entry& entry : parameters.entries()) {
    if (!entry.is_buffer)
      flat.part(entry.offset, entry.shape).upload<float>(expect(prefix + entry.name, entry.shape).floats());
  }
}

}  // namespace sonant
