#pragma once

#include <map>
#include <string>

#include "io/files.h"
#include "io/stored_tensor.h"

namespace sonant {

using StoredTensors = std::map<std::string, StoredTensor>;
using Metadata = std::map<std::string, std::string>;

// Writes atomically and durably. It adds the metadata key `checksum`, over the other metadata and every tensor's name,
// type, shape and bytes.
void write_safetensors(const fs::path& path, const StoredTensors& tensors, const Metadata& metadata);

// Opening checks the whole header, and the checksum if the file has one of ours. A fault is a DataError with the path.
class SafetensorsFile {
 public:
  explicit SafetensorsFile(const fs::path& path);
  const StoredTensors& tensors() const { return tensors_; }
  const Metadata& metadata() const { return metadata_; }
  std::string_view bytes() const { return file_.bytes(); }

 private:
  MappedFile file_;
  StoredTensors tensors_;
  Metadata metadata_;
};

}  // namespace sonant
