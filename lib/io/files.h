#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace sonant {

namespace fs = std::filesystem;

// Every failure here is an Error with the path and the system's reason.

class FileDescriptor {
 public:
  // `action` completes "cannot ..." in the error.
  FileDescriptor(const fs::path& path, int flags, std::string_view action);
  FileDescriptor(FileDescriptor&& other) noexcept;
  ~FileDescriptor();
  int get() const { return descriptor_; }

 private:
  int descriptor_;
};

// A whole file, mapped read-only. It stays readable if the file is removed or replaced.
class MappedFile {
 public:
  explicit MappedFile(const fs::path& path);
  MappedFile(MappedFile&& other) noexcept;
  ~MappedFile();
  std::string_view bytes() const { return bytes_; }

 private:
  std::string_view bytes_;
};

// Written under a hidden name beside `path`, which it replaces in `commit`. Without a commit it leaves nothing.
class AtomicFile {
 public:
  explicit AtomicFile(fs::path path);
  ~AtomicFile();
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;

  void write(std::string_view bytes);
  int descriptor() const { return file_.get(); }

  // `durable` also waits for the disk, so that the file survives a power cut.
  void commit(bool durable = true);

 private:
  fs::path path_;
  fs::path temporary_;
  FileDescriptor file_;
};

// Removes what killed processes left of their AtomicFiles in `folder`. Those still being written stay.
void remove_abandoned_files(const fs::path& folder);

// Holds an exclusive lock that dies with the process.
class FileLock {
 public:
  // Nothing if another process holds it.
  static std::optional<FileLock> try_lock(const fs::path& path);

 private:
  explicit FileLock(FileDescriptor file) : file_(std::move(file)) {}
  FileDescriptor file_;
};

std::string read_file(const fs::path& path);
void write_file(const fs::path& path, std::string_view bytes, bool durable = true);  // atomically
void append_to_file(const fs::path& path, std::string_view bytes);
void make_folders(const fs::path& path);

}  // namespace sonant
