#pragma once

#include <string>
#include <string_view>

#include "core/types.h"
#include "io/files.h"

namespace sonant {

// The bytes of an audio file. Every failure is an AudioError.
class AudioSource {
 public:
  explicit AudioSource(fs::path path);
  ~AudioSource();
  AudioSource(const AudioSource&) = delete;
  AudioSource& operator=(const AudioSource&) = delete;

  const fs::path& path() const { return path_; }
  Index size() const { return size_; }

  // Makes the source the `count` bytes at `offset`, or as many of them as exist. Later offsets are relative to them.
  void restrict_to(Index offset, Index count);

  // Fewer than `count` at the end of the file.
  std::string bytes(Index offset, Index count);

  // For a C library's callback, which must not throw: a failure waits for throw_if_failed.
  Index read(Index offset, Index count, void* destination) noexcept;
  void throw_if_failed() const;

  // Names the format if the extension is that of one that cannot be decoded.
  [[noreturn]] void fail_as_not_audio() const;
  [[noreturn]] void fail_as_undecodable(std::string_view format_name) const;
  [[noreturn]] void fail_as_truncated(const std::string& detail) const;

 private:
  fs::path path_;
  int descriptor_ = -1;
  int failure_ = 0;  // an errno
  Index origin_ = 0, size_ = 0;
};

}  // namespace sonant
