#include "io/files.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <random>
#include <utility>

#include "core/error.h"
#include "io/commit_hook.h"

namespace sonant {
namespace {

constexpr std::string_view temporary_prefix = ".sonant-partial-";

CommitHook commit_hook;

[[noreturn]] void fail(std::string_view action, const fs::path& path, int code = errno) {
  throw Error(fmt::format("cannot {} {}: {}", action, path.string(), std::strerror(code)));
}

void write_all(int descriptor, std::string_view bytes, const fs::path& path) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) fail("write", path);
    if (written > 0) bytes.remove_prefix(written);
  }
}

// NFS and disk quotas can defer a write error until close(). Linux reports it when any duplicate of the descriptor is
// closed, so the original stays open and keeps its lock.
void check_deferred_write_error(const FileDescriptor& file, const fs::path& path) {
  const int duplicate = fcntl(file.get(), F_DUPFD_CLOEXEC, 0);
  if (duplicate < 0 || close(duplicate) != 0) fail("write", path);
}

std::size_t size_of(const FileDescriptor& file, const fs::path& path) {
  struct stat status{};
  if (fstat(file.get(), &status) != 0) fail("read", path);
  if (S_ISDIR(status.st_mode)) fail("read", path, EISDIR);
  return status.st_size;
}

fs::path folder_of(const fs::path& path) { return path.has_parent_path() ? path.parent_path() : "."; }

fs::path temporary_beside(const fs::path& path) {
  std::random_device random;
  return folder_of(path) / fmt::format("{}{:08x}{:08x}", temporary_prefix, random(), random());
}

}  // namespace

FileDescriptor::FileDescriptor(const fs::path& path, int flags, std::string_view action)
    : descriptor_(open(path.c_str(), flags | O_CLOEXEC, 0666)) {
  if (descriptor_ >= 0) return;
  const int code = errno;
  const bool temporary = path.filename().string().starts_with(temporary_prefix);
  fail(action, temporary ? path.parent_path() : path, code);
}

FileDescriptor::FileDescriptor(FileDescriptor&& other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)) {}

FileDescriptor::~FileDescriptor() {
  if (descriptor_ >= 0) close(descriptor_);
}

MappedFile::MappedFile(const fs::path& path) {
  const FileDescriptor file(path, O_RDONLY, "read");
  const std::size_t size = size_of(file, path);
  if (size == 0) return;
  const void* address = mmap(nullptr, size, PROT_READ, MAP_SHARED, file.get(), 0);
  if (address == MAP_FAILED) fail("read", path);
  bytes_ = {static_cast<const char*>(address), size};
}

MappedFile::MappedFile(MappedFile&& other) noexcept : bytes_(std::exchange(other.bytes_, {})) {}

MappedFile::~MappedFile() {
  if (!bytes_.empty()) munmap(const_cast<char*>(bytes_.data()), bytes_.size());
}

AtomicFile::AtomicFile(fs::path path)
    : path_(std::move(path)),
      temporary_(temporary_beside(path_)),
      file_(temporary_, O_RDWR | O_CREAT | O_EXCL, "write in") {
  flock(file_.get(), LOCK_EX);  // tells remove_abandoned_files that the writer lives
}

AtomicFile::~AtomicFile() {
  if (!temporary_.empty()) unlink(temporary_.c_str());
}

void AtomicFile::write(std::string_view bytes) { write_all(file_.get(), bytes, path_); }

void AtomicFile::commit(bool durable) {
  if (durable && fsync(file_.get()) != 0) fail("write", path_);
  check_deferred_write_error(file_, path_);
  const auto rename_file = [&] {
    if (rename(temporary_.c_str(), path_.c_str()) != 0) fail("write", path_);
  };
  commit_hook ? commit_hook(temporary_, path_, rename_file) : rename_file();
  temporary_.clear();
  if (durable) fsync(FileDescriptor(folder_of(path_), O_RDONLY | O_DIRECTORY, "read").get());
}

CommitHook exchange_commit_hook(CommitHook hook) { return std::exchange(commit_hook, std::move(hook)); }

void remove_abandoned_files(const fs::path& folder) {
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored)) {
    if (!entry.path().filename().string().starts_with(temporary_prefix)) continue;
    const int descriptor = open(entry.path().c_str(), O_RDWR | O_CLOEXEC);
    if (descriptor < 0) continue;
    if (flock(descriptor, LOCK_EX | LOCK_NB) == 0) unlink(entry.path().c_str());
    close(descriptor);
  }
}

std::optional<FileLock> FileLock::try_lock(const fs::path& path) {
  FileDescriptor file(path, O_RDWR | O_CREAT, "write");
  if (flock(file.get(), LOCK_EX | LOCK_NB) == 0) return FileLock(std::move(file));
  if (errno == EWOULDBLOCK) return std::nullopt;
  fail("lock", path);
}

std::string read_file(const fs::path& path) {
  const FileDescriptor file(path, O_RDONLY, "read");
  // A pipe reports no size, so the buffer can grow.
  std::string bytes(size_of(file, path) + 4096, '\0');
  std::size_t used = 0;
  while (true) {
    const ssize_t got = read(file.get(), bytes.data() + used, bytes.size() - used);
    if (got == 0) break;
    if (got < 0 && errno != EINTR) fail("read", path);
    if (got > 0) used += got;
    if (used == bytes.size()) bytes.resize(2 * used);
  }
  bytes.resize(used);
  return bytes;
}

void write_file(const fs::path& path, std::string_view bytes, bool durable) {
  AtomicFile file(path);
  file.write(bytes);
  file.commit(durable);
}

void append_to_file(const fs::path& path, std::string_view bytes) {
  const FileDescriptor file(path, O_WRONLY | O_CREAT | O_APPEND, "write");
  write_all(file.get(), bytes, path);
  check_deferred_write_error(file, path);
}

void make_folders(const fs::path& path) {
  std::error_code code;
  if (!path.empty()) fs::create_directories(path, code);
  if (code) fail("make the folder", path, code.value());
}

}  // namespace sonant
