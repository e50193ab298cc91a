#pragma once

#include <deque>
#include <map>
#include <optional>
#include <span>
#include <unordered_map>
#include <unordered_set>

#include "data/file_stamp.h"
#include "data/shard.h"

namespace sonant {

// Features by content hash, in the shards of one folder. Not thread-safe.
class FeatureStore {
 public:
  explicit FeatureStore(fs::path folder) : folder_(std::move(folder)) {}

  // Catches up with the shards that have come, gone or changed.
  void refresh();

  // Published features, which stay mapped while the store lives.
  std::optional<std::span<const float>> find(Hash content) const;

  // How many floats are stored, published or not.
  std::optional<Index> count_of(Hash content) const;

  void add(Hash content, std::span<const float> features);
  bool pending_shard_is_full() const;
  void publish();
  void drop_pending();

  // Deletes the shards that are mostly unwanted, damaged, or small and many, after moving out what is wanted.
  void compact(const std::unordered_set<Hash>& wanted);

 private:
  struct Published {
    FileStamp stamp;
    const Shard* shard;
  };

  void open(const fs::path& path, const FileStamp& stamp);
  void locate_features();
  void write(Hash content, std::span<const float> features);

  fs::path folder_;
  std::deque<Shard> mapped_;
  std::map<fs::path, Published> published_;
  std::unordered_map<Hash, std::span<const float>> features_;

  std::optional<ShardWriter> writer_;
  fs::path writer_path_;
  std::unordered_map<Hash, Index> pending_;  // the counts of what `writer_` holds
};

}  // namespace sonant
