#include "audio/audio_source.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <system_error>
#include <utility>

#include "audio/audio_extensions.h"
#include "audio/audio_file.h"

namespace sonant {
namespace {

[[noreturn]] void fail_to_reach(const fs::path& path, std::string problem, std::string detail, std::string fix) {
  AudioError error(path, std::move(problem), std::move(detail), std::move(fix));
  error.from_system = true;
  throw std::move(error);
}

[[noreturn]] void fail_with_code(const fs::path& path, int code) {
  if (code != ENOENT) {
    fail_to_reach(path, "the file cannot be read", std::generic_category().message(code),
                  "check its permissions and its disk");
  }
  std::error_code not_a_link;
  const fs::path target = fs::read_symlink(path, not_a_link);
  fail_to_reach(path, "the file does not exist", not_a_link ? "" : "a broken link to " + target.string(),
                "restore the file, or correct its path");
}

}  // namespace

AudioError::AudioError(const fs::path& path, std::string its_problem, std::string its_detail, std::string its_fix)
    : DataError(fmt::format("{}: {}{}; {}", path.string(), its_problem,
                            its_detail.empty() ? "" : fmt::format(" ({})", its_detail), its_fix)),
      problem(std::move(its_problem)),
      detail(std::move(its_detail)),
      fix(std::move(its_fix)) {}

AudioSource::AudioSource(fs::path path) : path_(std::move(path)) {
  struct stat status{};
  if (stat(path_.c_str(), &status) != 0) fail_with_code(path_, errno);
  if (!S_ISREG(status.st_mode)) {
    fail_to_reach(path_, "the path is not a regular file", S_ISDIR(status.st_mode) ? "a folder" : "a pipe or a device",
                  "save the audio in a file, and name that");
  }
  size_ = status.st_size;
  if (size_ == 0) throw AudioError(path_, "the file is empty", "0 bytes", "copy or export it again, or remove it");
  descriptor_ = open(path_.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor_ < 0) fail_with_code(path_, errno);
}

AudioSource::~AudioSource() { close(descriptor_); }

void AudioSource::restrict_to(Index offset, Index count) {
  offset = std::min(offset, size_);
  origin_ += offset;
  size_ = std::min(count, size_ - offset);
}

std::string AudioSource::bytes(Index offset, Index count) {
  std::string result(count, '\0');
  result.resize(read(offset, count, result.data()));
  throw_if_failed();
  return result;
}

Index AudioSource::read(Index offset, Index count, void* destination) noexcept {
  Index done = 0;
  count = offset < 0 ? 0 : std::min(count, size_ - offset);
  while (done < count && failure_ == 0) {
    const ssize_t got =
        pread(descriptor_, static_cast<char*>(destination) + done, count - done, origin_ + offset + done);
    if (got == 0) break;
    if (got > 0) done += got;
    if (got < 0 && errno != EINTR) failure_ = errno;
  }
  return done;
}

void AudioSource::throw_if_failed() const {
  if (failure_ != 0) fail_with_code(path_, failure_);
}

void AudioSource::fail_as_not_audio() const {
  const ExtensionClass extension_class = get_extension_class(path_);
  if (extension_class == ExtensionClass::undecodable) fail_as_undecodable(path_.extension().native());
  if (extension_class == ExtensionClass::headerless) {
    throw AudioError(path_, "the file has no header that gives its sample rate and encoding", "",
                     "convert it, as with `ffmpeg -f s16le -ar 16000 -i NAME.raw NAME.flac` for 16-bit mono at 16 kHz");
  }
  throw AudioError(path_, "the file is not audio in a known format", "",
                   "convert it to WAV, FLAC, Ogg Vorbis, Opus or MP3, or remove it");
}

void AudioSource::fail_as_undecodable(std::string_view format_name) const {
  throw AudioError(path_, "the file's format cannot be decoded", std::string(format_name),
                   fmt::format("convert it with `ffmpeg -i NAME{} NAME.{}`", path_.extension().native(),
                               path_.extension() == ".flac" ? "wav" : "flac"));
}

void AudioSource::fail_as_truncated(const std::string& detail) const {
  throw AudioError(path_, "the file is truncated or damaged", detail, "copy or download it again, or remove it");
}

}  // namespace sonant
