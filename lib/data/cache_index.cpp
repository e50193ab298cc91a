// The file is a run of entries, then a hash of them.

#include "data/cache_index.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "core/error.h"

namespace sonant {
namespace {

template <class Path, class Entry, class Visit>
void for_each_field(Path& path, Entry& entry, const Visit& visit) {
  auto& recording = entry.recording;
  [&](auto&... fields) { (visit(fields), ...); }(path, entry.stamp, recording.problem, recording.detail, recording.fix,
                                                 recording.content, recording.source_rate, recording.source_channels,
                                                 recording.samples, recording.peak, recording.feature_count);
}

template <class T>
void put(std::string& bytes, const T& value) {
  bytes += bytes_of(std::span(&value, 1));
}

void put(std::string& bytes, const std::string& text) {
  put(bytes, static_cast<std::uint32_t>(text.size()));
  bytes += text;
}

std::string_view take_bytes(std::string_view& bytes, std::size_t count) {
  if (count > bytes.size()) throw Error("the cache's index ends early");
  return std::exchange(bytes, bytes.substr(count)).substr(0, count);
}

template <class T>
void take(std::string_view& bytes, T& value) {
  std::memcpy(&value, take_bytes(bytes, sizeof value).data(), sizeof value);
}

void take(std::string_view& bytes, std::string& text) {
  std::uint32_t size = 0;
  take(bytes, size);
  text = take_bytes(bytes, size);
}

}  // namespace

std::string index_key(const AudioStretch& stretch, const fs::path& working_folder) {
  std::string key = stretch.path.is_absolute() ? stretch.path.native() : (working_folder / stretch.path).native();
  // A ".." stays, since it may follow a link.
  for (std::size_t dot = 0; (dot = key.find("/./", dot)) != std::string::npos;) key.erase(dot, 2);
  if (stretch.is_whole() && !stretch.channel && !stretch.archive_offset) return key;
  return key + '\0' +
         fmt::format("{} {} {} {}", stretch.start.value_or(0), stretch.end.value_or(-1), stretch.channel.value_or(-1),
                     stretch.archive_offset.value_or(-1));
}

std::string file_of_key(const std::string& key) { return key.substr(0, key.find('\0')); }

CacheIndex read_cache_index(const fs::path& path) try {
  const std::string file = read_file(path);
  std::string_view rest = file;
  std::string_view entries = take_bytes(rest, rest.size() - std::min(rest.size(), sizeof(Hash)));
  Hash checksum = 0;
  take(rest, checksum);
  if (checksum != hash_bytes(entries)) return {};
  CacheIndex index;
  while (!entries.empty()) {
    std::string key;
    IndexEntry entry;
    for_each_field(key, entry, [&](auto& field) { take(entries, field); });
    index.emplace(std::move(key), std::move(entry));
  }
  return index;
} catch (const Error&) {
  return {};
}

void write_cache_index(const fs::path& path, const CacheIndex& index) {
  std::string bytes;
  for (const auto& [key, entry] : index) for_each_field(key, entry, [&](const auto& field) { put(bytes, field); });
  put(bytes, hash_bytes(bytes));
  write_file(path, bytes, /*durable=*/false);
}

}  // namespace sonant
