#include "support/cache_report.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <string>
#include <vector>

#include "core/log.h"
#include "core/quoting.h"
#include "core/wording.h"
#include "data/cache_inventory.h"

namespace sonant::apps {
namespace {

using Json = nlohmann::ordered_json;

std::string format_size(Index byte_count) {
  const auto bytes = static_cast<double>(byte_count);
  if (byte_count >= 1 << 30) return fmt::format("{:.1f} GiB", bytes / (1 << 30));
  if (byte_count >= 1 << 20) return fmt::format("{:.1f} MiB", bytes / (1 << 20));
  return fmt::format("{} KiB", divide_up(byte_count, 1024));
}

std::vector<std::string> list_corpus_directories(const CacheSummary& cache) {
  return {cache.corpus_directories.begin(), cache.corpus_directories.end()};
}

std::string describe_corpus(const CacheSummary& cache) {
  if (!cache.error.empty()) return "unknown: " + cache.error;
  if (cache.file_count == 0) return "unknown";
  std::string text = fmt::format("{}", fmt::join(list_corpus_directories(cache), ", "));
  if (cache.is_corpus_gone()) return text + " (gone)";
  if (cache.missing_file_count == 0) return text;
  return fmt::format("{} ({} gone)", text, counted(cache.missing_file_count, "file"));
}

std::string describe_last_use(const CacheSummary& cache) {
  if (!cache.error.empty()) return "";
  if (cache.is_in_use) return "in use";
  return cache.unused_days == 0 ? "today" : counted(cache.unused_days, "day") + " ago";
}

// Returns false if a cache could not be pruned.
bool prune_caches(const fs::path& root) {
  Index removed_count = 0, freed_byte_count = 0;
  bool has_failed = false;
  for (const CacheSummary& cache : list_caches(root)) {
    if (!cache.is_obsolete() && cache.missing_file_count == 0) continue;
    try {
      const PruneResult result = prune_cache(cache.directory);
      removed_count += result.is_removed ? 1 : 0;
      freed_byte_count += result.freed_byte_count;
      if (!result.is_removed) continue;
      log_info(fmt::format("removed {}: {}, last used {}, of {}", cache.directory.filename().string(),
                           format_size(result.freed_byte_count), describe_last_use(cache), describe_corpus(cache)));
    } catch (const Error& error) {
      log_error(error.what());
      has_failed = true;
    }
  }
  log_info(fmt::format("removed {}, and freed {}", counted(removed_count, "cache"), format_size(freed_byte_count)));
  return !has_failed;
}

void print_table(const fs::path& root, const std::vector<CacheSummary>& caches) {
  const auto print_row = [](const auto&... cells) { fmt::print("{:<16}  {:>10}  {:>9}  {:<12}  {}\n", cells...); };
  if (!caches.empty()) print_row("cache", "size", "files", "last used", "corpus");
  Index byte_count = 0;
  for (const CacheSummary& cache : caches) {
    print_row(cache.directory.filename().string(), format_size(cache.byte_count), with_commas(cache.file_count),
              describe_last_use(cache), escape_control_characters(describe_corpus(cache)));
    byte_count += cache.byte_count;
  }
  fmt::print("{} in {}: {}\n", counted(std::ssize(caches), "cache"), escape_control_characters(root.string()),
             format_size(byte_count));
}

void print_json(const std::vector<CacheSummary>& caches) {
  Json rows = Json::array();
  for (const CacheSummary& cache : caches) {
    Json& row = rows.emplace_back(Json{{"directory", cache.directory.string()},
                                       {"corpus", list_corpus_directories(cache)},
                                       {"bytes", cache.byte_count},
                                       {"files", cache.file_count},
                                       {"missing_files", cache.missing_file_count},
                                       {"unused_days", cache.unused_days},
                                       {"in_use", cache.is_in_use}});
    if (!cache.error.empty()) row["error"] = cache.error;
  }
  fmt::print("{}\n", Json{{"caches", rows}}.dump(2, ' ', false, Json::error_handler_t::replace));
}

}  // namespace

ExitStatus report_caches(const fs::path& root, bool should_prune, bool as_json) {
  const bool has_failed = should_prune && !prune_caches(root);
  const std::vector<CacheSummary> caches = list_caches(root);
  as_json ? print_json(caches) : print_table(root, caches);
  return has_failed ? ExitStatus::failed : ExitStatus::done;
}

}  // namespace sonant::apps
