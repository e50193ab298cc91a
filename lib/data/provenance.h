#pragma once

#include <optional>
#include <unordered_map>
#include <vector>

#include "io/files.h"
#include "io/hash.h"

// Each output directory has a hidden, append-only record of the files that Sonant wrote there. It holds only hashes, so
// it discloses no name or path, and it stays valid when the directory is copied or moved.
namespace sonant {

// Streams the file, so that memory does not grow with its size. Returns nothing unless it is a readable regular file.
std::optional<Hash> hash_file(const fs::path& path);

struct Provenance {
  Hash content = 0;                          // of the output file
  Hash source_path = 0, source_content = 0;  // of the input that it was computed from

  bool operator==(const Provenance&) const = default;
};

// Each user has a separate record, since users who share a directory cannot append to one another's files.
fs::path get_provenance_path(const fs::path& directory);

// The record of one directory, as it was when it was read. A missing record is empty.
class ProvenanceRecord {
 public:
  explicit ProvenanceRecord(const fs::path& directory);

  // Returns an entry for each version of the file that Sonant has written.
  std::vector<Provenance> find_entries(const fs::path& file_name) const;

  // Returns the entries that match the present contents of `path`, a file in the record's directory.
  std::vector<Provenance> find_current_entries(const fs::path& path) const;

 private:
  std::unordered_multimap<Hash, Provenance> entries_;  // by the hash of the file name
};

// Holds the exclusive lock on the record of `directory`, and waits for it if necessary.
class ProvenanceWriter {
 public:
  explicit ProvenanceWriter(const fs::path& directory);
  void append_entry(const fs::path& file_name, const Provenance& provenance) const;

 private:
  fs::path path_;
  FileDescriptor file_;
};

}  // namespace sonant
