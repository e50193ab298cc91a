#pragma once

#include <span>
#include <vector>

#include "core/types.h"
#include "data/file_stamp.h"
#include "io/files.h"
#include "io/hash.h"

namespace sonant {

// A shard holds the features of many recordings as float32, then a table of them, then a footer. It never changes.

struct ShardEntry {
  Hash content;         // of the recording
  Index offset, count;  // in floats
  Hash checksum;        // of the features
};

class ShardWriter {
 public:
  explicit ShardWriter(const fs::path& path) : file_(path) {}
  void add(Hash content, std::span<const float> features);
  Index size() const { return floats_ * Index{sizeof(float)}; }
  void commit();

 private:
  AtomicFile file_;
  std::vector<ShardEntry> table_;
  Index floats_ = 0;
};

class Shard {
 public:
  // Throws Error if the file cannot be read. What is damaged is left out of `entries`.
  explicit Shard(const fs::path& path);
  ~Shard();
  Shard(const Shard&) = delete;
  Shard& operator=(const Shard&) = delete;

  // Throws an Error if the file of any open shard has been written to, so that the features just read may be wrong.
  // Removing or replacing a file does no harm. Thread-safe.
  static void expect_all_unchanged();

  const std::vector<ShardEntry>& entries() const { return entries_; }
  std::span<const float> features(const ShardEntry& entry) const;
  Index size() const { return std::ssize(file_.bytes()); }

  // Whether nothing has written to the file since it was made. If not, every opening reads all of it.
  bool sealed() const { return sealed_; }

 private:
  void read_table();
  bool is_whole(const ShardEntry& entry) const;
  void expect_unchanged();

  fs::path path_;
  FileStamp stamp_;
  MappedFile file_;
  std::vector<ShardEntry> entries_;
  bool sealed_ = false;
};

}  // namespace sonant
