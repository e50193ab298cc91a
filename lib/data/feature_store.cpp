#include "data/feature_store.h"

#include <fmt/core.h>

#include <algorithm>
#include <random>
#include <utility>

#include "core/error.h"

namespace sonant {
namespace {

constexpr Index full_shard_size = Index{1} << 30, small_shard_size = Index{8} << 20, most_small_shards = 16;

}  // namespace

void FeatureStore::refresh() {
  bool changed =
      std::erase_if(published_, [](const auto& item) { return stamp_of(item.first) != item.second.stamp; }) > 0;
  std::error_code no_folder;
  for (const fs::path& path : fs::directory_iterator(folder_, no_folder)) {
    if (path.extension() != ".shard" || published_.contains(path)) continue;
    try {
      open(path, stamp_of(path).value_or(FileStamp{}));
      changed = true;
    } catch (const Error&) {
      // What an unreadable shard held counts as missing.
    }
  }
  if (changed) locate_features();
}

void FeatureStore::open(const fs::path& path, const FileStamp& stamp) {
  const Shard& shard = mapped_.emplace_back(path);
  published_[path] = {stamp, &shard};
}

void FeatureStore::locate_features() {
  features_.clear();
  for (const auto& [path, file] : published_) {
    for (const ShardEntry& entry : file.shard->entries()) features_.emplace(entry.content, file.shard->features(entry));
  }
}

std::optional<std::span<const float>> FeatureStore::find(Hash content) const {
  const auto found = features_.find(content);
  return found == features_.end() ? std::nullopt : std::optional(found->second);
}

std::optional<Index> FeatureStore::count_of(Hash content) const {
  if (const auto features = find(content)) return std::ssize(*features);
  return pending_.contains(content) ? std::optional(pending_.at(content)) : std::nullopt;
}

void FeatureStore::add(Hash content, std::span<const float> features) {
  if (!count_of(content)) write(content, features);
}

void FeatureStore::write(Hash content, std::span<const float> features) {
  if (!writer_) {
    std::random_device random;
    writer_path_ = folder_ / fmt::format("{:08x}{:08x}.shard", random(), random());
    writer_.emplace(writer_path_);
  }
  try {
    writer_->add(content, features);
  } catch (const Error&) {
    drop_pending();  // after half a write, every later offset would be wrong
    throw;
  }
  pending_[content] = std::ssize(features);
}

bool FeatureStore::pending_shard_is_full() const { return writer_ && writer_->size() >= full_shard_size; }

void FeatureStore::publish() {
  if (!writer_) return;
  try {
    writer_->commit();
  } catch (const Error&) {
    drop_pending();
    throw;
  }
  drop_pending();
  open(writer_path_, stamp_of(writer_path_).value_or(FileStamp{}));
  const Shard& shard = mapped_.back();
  for (const ShardEntry& entry : shard.entries()) features_[entry.content] = shard.features(entry);
}

void FeatureStore::drop_pending() {
  writer_.reset();
  pending_.clear();
}

void FeatureStore::compact(const std::unordered_set<Hash>& wanted) {
  const auto is_small = [](const auto& item) { return item.second.shard->size() < small_shard_size; };
  const bool merge_small = std::ranges::count_if(published_, is_small) > most_small_shards;
  std::map<fs::path, std::vector<std::pair<Hash, std::span<const float>>>> leaving;
  std::vector<fs::path> moved;
  for (const auto& item : published_) {
    const Shard& shard = *item.second.shard;
    std::vector<std::pair<Hash, std::span<const float>>> kept;
    Index kept_size = 0;
    for (const ShardEntry& entry : shard.entries()) {
      const std::span<const float> features = shard.features(entry);
      const bool is_chosen_copy = features_.at(entry.content).data() == features.data();
      if (!is_chosen_copy || !wanted.contains(entry.content)) continue;
      kept.emplace_back(entry.content, features);
      kept_size += static_cast<Index>(features.size_bytes());
    }
    const bool mostly_unwanted = kept.size() < shard.entries().size() && 2 * kept_size <= shard.size();
    if (kept.empty()) {
      moved.push_back(item.first);
    } else if (mostly_unwanted || !shard.sealed() || (merge_small && is_small(item))) {
      leaving.emplace(item.first, std::move(kept));
    }
  }

  // A shard goes only when what was wanted of it is safely in another.
  const auto finish_moving = [&] {
    publish();
    for (const fs::path& path : std::exchange(moved, {})) {
      std::error_code ignored;
      fs::remove(path, ignored);
      published_.erase(path);
    }
  };
  finish_moving();  // frees the shards with nothing to move first
  for (const auto& [path, kept] : leaving) {
    for (const auto& [content, features] : kept) write(content, features);
    moved.push_back(path);
    if (pending_shard_is_full()) finish_moving();
  }
  finish_moving();
  locate_features();
}

}  // namespace sonant
