#pragma once

#include <optional>
#include <string>
#include <vector>

#include "io/safetensors.h"
#include "train/recipe.h"

namespace sonant {

// Only a checkpoint stores absolute paths. A best model omits the weights that only training needs.
enum class SnapshotKind { checkpoint, best_model, imported_model };

// Returns the bytes of `values`, for Snapshot::add_bytes.
template <class Value>
std::shared_ptr<const std::string> encode_array(const std::vector<Value>& values) {
  return std::make_shared<const std::string>(bytes_of(std::span(values)));
}

// A model or a checkpoint that is about to be written. It holds its own copy of every tensor, so training can go on.
class Snapshot {
 public:
  // The settings, the tables and the parameters after `step` steps.
  Snapshot(const Recipe& recipe, Index step, SnapshotKind kind = SnapshotKind::imported_model);

  // The weights' parts of a flat tensor that is laid out as they are, each as <prefix><name>.
  void add_like_weights(const std::string& prefix, const Tensor& flat, const Parameters& parameters);
  void add_bytes(const std::string& name, std::shared_ptr<const std::string> bytes);
  void set_number(const std::string& key, std::optional<double> value);  // Omits a value that is not finite.
  void set_text(const std::string& key, std::string value) { metadata_[key] = std::move(value); }

  void write(const fs::path& path) const { write_safetensors(path, tensors_, metadata_); }

 private:
  void add_parts(const std::string& prefix, const Tensor& flat, const Parameters& parameters, bool of_buffers);

  StoredTensors tensors_;
  Metadata metadata_;
  std::vector<std::shared_ptr<const void>> owners_;
};

struct NewerFormat : DataError {
  using DataError::DataError;
};

// A model or a checkpoint on disk. Opening it checks its checksum and format version. Every fault is a DataError.
class ModelFile {
 public:
  explicit ModelFile(const fs::path& path);

  const fs::path& path() const { return path_; }
  Index step() const;
  std::optional<double> number(const std::string& key) const;
  std::optional<std::string> find_text(const std::string& key) const;
  bool has(const std::string& tensor) const { return file_.tensors().contains(tensor); }
  std::string_view bytes(const std::string& tensor) const;

  // The inverse of encode_array. The result is empty if the file lacks `tensor`.
  template <class Value>
  std::vector<Value> read_array(const std::string& tensor) const {
    const std::string_view data = bytes(tensor);
    std::vector<Value> values(data.size() / sizeof(Value));
    data.copy(reinterpret_cast<char*>(values.data()), values.size() * sizeof(Value));
    return values;
  }

  // Copies the file as it was when it was opened, even if it has since been replaced or removed.
  void copy_to(const fs::path& destination) const { write_file(destination, file_.bytes()); }

  Tables tables() const;

  // Without `data.cache`: a file from elsewhere does not get to say where we write.
  Config settings() const;

  // Allocates `parameters` on `device` and fills them, once it has found that every one is here.
  void load(Parameters& parameters, Device device) const;
  // The same for a model whose `tables` may have grown. Rows that they name are matched by name, and new ones start as
  // `seed` has them. Training-only weights that this file lacks come from `run_checkpoint`, if there is one. It logs
  // what was new and what was not used.
  void load_for_fine_tuning(Parameters& parameters, Device device, const Tables& tables, Index seed,
                            const ModelFile* run_checkpoint) const;
  // Whether the file has every entry of `parameters` with its shape, except those that only training needs.
  bool has_inference_weights(const Parameters& parameters) const;
  // Overwrites each entry of the allocated `parameters` that the file has.
  void upload_present_weights(const Parameters& parameters) const;
  void load_like_weights(const std::string& prefix, const Tensor& flat, const Parameters& parameters) const;

 private:
  bool has_entry(const Parameters::Entry& entry) const;
  const StoredTensor& expect(const std::string& name, const Shape& shape) const;
  void load_rows(const Parameters::Entry& entry, const std::vector<std::string>& old_names,
                 const std::vector<std::string>& names) const;

  fs::path path_;
  SafetensorsFile file_;
};

}  // namespace sonant
