#pragma once

#include <span>
#include <string>
#include <vector>

#include "io/files.h"
#include "io/stored_tensor.h"

namespace sonant {

// A NumPy array of floats or integers of any width, byte order and memory order. Opening it reads the header alone.
// Every fault is a DataError that names the file.
class NpyFile {
 public:
  explicit NpyFile(const fs::path& path);

  const std::vector<Index>& shape() const { return stored_.shape; }

  // In row-major order.
  std::vector<float> floats() const;
  std::vector<Index> integers() const;  // refuses a value that is not whole, or does not fit

  // Of an array with at most one other axis that is longer than 1: `count` places along `axis`, as [count, other].
  std::vector<float> floats_along(std::size_t axis, Index first, Index count) const;

 private:
  std::string row_major_little_endian() const;

  fs::path path_;
  MappedFile file_;
  StoredTensor stored_;
  bool is_big_endian_ = false, is_column_major_ = false;
};

// Atomically, as float32 and as int32.
void write_npy(const fs::path& path, std::span<const float> values, const std::vector<Index>& shape);
void write_npy(const fs::path& path, std::span<const Index> values, const std::vector<Index>& shape);

// Writes a float32 array atomically, some rows at a time, without knowing how many there will be.
class NpyWriter {
 public:
  NpyWriter(const fs::path& path, const std::vector<Index>& row_shape);
  void write(std::span<const float> rows);
  void commit();

 private:
  AtomicFile file_;
  std::vector<Index> shape_;
  Index row_size_ = 1, header_size_ = 0;
};

}  // namespace sonant
