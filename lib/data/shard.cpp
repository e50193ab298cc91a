#include "data/shard.h"

#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <ctime>
#include <mutex>
#include <set>
#include <string>

#include "core/error.h"

namespace sonant {
namespace {

constexpr Index floats_per_cache_line = 16;

struct Footer {
  std::uint64_t entries;
  Index seal;     // the time, in seconds, that the file was given as its mtime
  Hash checksum;  // of the table
};

std::mutex open_shards_mutex;
std::set<Shard*> open_shards;

}  // namespace

void ShardWriter::add(Hash content, std::span<const float> features) {
  const Index count = std::ssize(features), padded = round_up(count, floats_per_cache_line);
  file_.write(bytes_of(features));
  file_.write(std::string((padded - count) * sizeof(float), '\0'));
  table_.push_back({content, floats_, count, hash_bytes(bytes_of(features))});
  floats_ += padded;
}

void ShardWriter::commit() {
  // An even second, which every file system can store; and a past one, so that any later write changes it.
  const std::time_t seal = std::time(nullptr) / 2 * 2 - 10;
  const Footer footer{table_.size(), seal, hash_bytes(bytes_of(std::span(table_)))};
  file_.write(bytes_of(std::span(table_)));
  file_.write(bytes_of(std::span(&footer, 1)));
  const std::array<timespec, 2> times{{{0, UTIME_OMIT}, {seal, 0}}};
  futimens(file_.descriptor(), times.data());
  file_.commit();
}

Shard::Shard(const fs::path& path) : path_(path), stamp_(stamp_of(path).value_or(FileStamp{})), file_(path) {
  read_table();
  const std::lock_guard lock(open_shards_mutex);
  if (!entries_.empty()) open_shards.insert(this);
}

Shard::~Shard() {
  const std::lock_guard lock(open_shards_mutex);
  open_shards.erase(this);
}

void Shard::expect_all_unchanged() {
  const std::lock_guard lock(open_shards_mutex);
  for (Shard* shard : open_shards) shard->expect_unchanged();
}

// People touch files to keep them from a cluster's purge, so new times alone are no fault.
void Shard::expect_unchanged() {
  const std::optional<FileStamp> now = stamp_of(path_);
  if (!now || now->inode != stamp_.inode || (now->size == stamp_.size && now->modified == stamp_.modified)) return;
  if (now->size < size() || !std::ranges::all_of(entries_, [&](const ShardEntry& entry) { return is_whole(entry); })) {
    throw Error(fmt::format("the cache's file {} was damaged while it was in use; the next start makes it again",
                            path_.string()));
  }
  stamp_ = *now;
}

bool Shard::is_whole(const ShardEntry& entry) const { return hash_bytes(bytes_of(features(entry))) == entry.checksum; }

void Shard::read_table() {
  std::string_view bytes = file_.bytes();
  Footer footer{};
  if (bytes.size() < sizeof footer) return;
  std::memcpy(&footer, bytes.data() + bytes.size() - sizeof footer, sizeof footer);
  bytes.remove_suffix(sizeof footer);
  if (footer.entries == 0 || footer.entries > bytes.size() / sizeof(ShardEntry)) return;
  const std::string_view table = bytes.substr(bytes.size() - footer.entries * sizeof(ShardEntry));
  if (hash_bytes(table) != footer.checksum) return;
  entries_.resize(footer.entries);
  std::memcpy(entries_.data(), table.data(), table.size());

  const Index modified = stamp_.modified;
  sealed_ = modified % 1'000'000'000 == 0 && modified / 1'000'000'000 == footer.seal;
  const auto floats = static_cast<Index>((bytes.size() - table.size()) / sizeof(float));
  std::erase_if(entries_, [&](const ShardEntry& entry) {
    if (entry.offset < 0 || entry.count < 0 || entry.count > floats - entry.offset) return true;
    return !sealed_ && !is_whole(entry);
  });
}

std::span<const float> Shard::features(const ShardEntry& entry) const {
  return {reinterpret_cast<const float*>(file_.bytes().data()) + entry.offset, static_cast<std::size_t>(entry.count)};
}

}  // namespace sonant
