#include "data/output_guard.h"

#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>
#include <list>
#include <map>
#include <ranges>
#include <set>
#include <unordered_map>
#include <utility>

#include "core/error.h"
#include "core/threads.h"
#include "core/wording.h"
#include "data/file_stamp.h"
#include "data/output_files.h"
#include "data/output_lock.h"
#include "data/provenance.h"
#include "io/commit_hook.h"

namespace sonant {
namespace {

constexpr std::size_t max_listed_conflicts = 5;

using FileId = std::pair<dev_t, ino_t>;

std::optional<FileId> get_file_id(const fs::path& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) return std::nullopt;
  return FileId{status.st_dev, status.st_ino};
}

// Unlike fs::exists, it is true for a broken symbolic link.
bool has_directory_entry(const fs::path& path) {
  std::error_code unreachable;
  return fs::exists(fs::symlink_status(path, unreachable));
}

bool is_hidden(const fs::path& path) { return path.filename().native().starts_with('.'); }

// Lists the files below `directory`, without the hidden ones, which include records, locks and temporary files.
std::vector<fs::path> list_visible_files(const fs::path& directory) {
  std::vector<fs::path> files;
  for (const fs::directory_entry& entry : fs::directory_iterator(directory)) {
    if (is_hidden(entry.path())) continue;
    if (fs::is_directory(entry.symlink_status())) {
      files.append_range(list_visible_files(entry.path()));
    } else {
      files.push_back(entry.path());
    }
  }
  std::ranges::sort(files);
  return files;
}

// Returns the number of visible files that stay. A subdirectory in which none stays is removed too.
std::size_t remove_recorded_files(const fs::path& directory) {
  remove_abandoned_files(directory);
  const ProvenanceRecord record(directory);
  std::size_t remaining_count = 0;
  for (const fs::directory_entry& entry : std::vector(fs::directory_iterator(directory), {})) {
    if (!record.find_current_entries(entry.path()).empty()) {
      fs::remove(entry.path());
      continue;
    }
    if (is_hidden(entry.path())) continue;
    if (fs::is_directory(entry.symlink_status())) {
      const bool has_outputs = fs::exists(get_provenance_path(entry.path()));
      remaining_count += remove_recorded_files(entry.path());
      if (std::error_code not_empty; has_outputs) fs::remove(entry.path(), not_empty);
    } else {
      ++remaining_count;
    }
  }
  if (remaining_count == 0) fs::remove(get_provenance_path(directory));
  return remaining_count;
}

void reject_conflicts(std::vector<std::string> conflicts, const std::string& context) {
  std::erase(conflicts, "");
  if (conflicts.empty()) return;
  constexpr const char* fix = "give another --out, or add --force to replace";
  if (conflicts.size() == 1) throw UsageError(fmt::format("{}{}; {} it", context, conflicts[0], fix));
  throw UsageError(fmt::format("{}{} would be replaced; {} them\n  {}{}", context,
                               counted(std::ssize(conflicts), "existing file"), fix,
                               fmt::join(conflicts | std::views::take(max_listed_conflicts), "\n  "),
                               conflicts.size() > max_listed_conflicts ? "\n  ..." : ""));
}

}  // namespace

class OutputGuard::State {
 public:
  State(std::string command, const std::vector<fs::path>& inputs, bool force)
      : command_(std::move(command)), force_(force) {
    for (const fs::path& input : inputs) {
      if (const std::optional<FileId> id = get_file_id(input)) inputs_.emplace(*id, input);
    }
    previous_hook_ = exchange_commit_hook(std::bind_front(&State::commit_file, this));
  }
  ~State() { exchange_commit_hook(std::move(previous_hook_)); }
  State(const State&) = delete;
  State& operator=(const State&) = delete;

  // Returns the directories of `outputs`.
  std::vector<fs::path> check_files(const std::vector<PlannedOutput>& outputs, const std::string& context = "") {
    struct Directory {
      fs::path resolved_path;
      std::optional<ProvenanceRecord> record;  // read only if an output exists
    };
    std::map<fs::path, Directory> directories;
    std::vector<std::pair<const PlannedOutput*, const Directory*>> existing;
    for (const PlannedOutput& output : outputs) {
      const auto [entry, is_new] = directories.try_emplace(output.path.parent_path());
      Directory& directory = entry->second;
      if (is_new) check_output_directory(entry->first);
      if (is_new) directory.resolved_path = resolve_path(entry->first);
      const fs::path resolved_path = directory.resolved_path / output.path.filename();
      files_[output.path.native()] = {output.source, stamp_of(resolved_path)};
      if (!has_directory_entry(resolved_path)) continue;
      check_replaceable(output.path, resolved_path);
      if (!directory.record) directory.record.emplace(directory.resolved_path);
      existing.emplace_back(&output, &directory);
    }
    std::vector<std::string> conflicts(existing.size());
    parallel_items(std::ssize(existing), [&](Index index) {
      const auto [output, directory] = existing[index];
      conflicts[index] =
          describe_conflict(*output, directory->resolved_path / output->path.filename(), *directory->record);
    });
    reject_conflicts(std::move(conflicts), context);
    return directories | std::views::keys | std::ranges::to<std::vector>();
  }

  // Rejects `directory` if it is an input directory, lies in one, or contains one.
  void check_apart_from_input_directories(const fs::path& directory) const {
    for (const fs::path& input : inputs_ | std::views::values) {
      if (!fs::is_directory(input) || !(is_within(directory, input) || is_within(input, directory))) continue;
      throw UsageError(fmt::format("the output directory {} overlaps the input directory {}; give another --out",
                                   directory.string(), input.string()));
    }
  }

  std::list<OutputLock> locks;
  std::vector<PlannedOutput> output_directories;

 private:
  struct CheckedFile {
    OutputSource source;
    std::optional<FileStamp> stamp;  // when it was checked; nothing if it did not exist
  };

  Hash hash_options(const OutputSource& source) const { return hash_bytes(source.options, hash_bytes(command_)); }

  Hash hash_source_path(const OutputSource& source) const {
    return hash_bytes(source.path.empty() ? "" : resolve_path(source.path).native(), hash_options(source));
  }

  Hash hash_source_content(const OutputSource& source) const {
    const std::optional<Hash> content = source.content.or_else([&] { return hash_file(source.path); });
    return content ? hash_bytes(bytes_of(std::span(&*content, 1)), hash_options(source)) : hash_source_path(source);
  }

  // Rejects what even `force` does not replace.
  void check_replaceable(const fs::path& path, const fs::path& resolved_path) const {
    if (fs::is_directory(fs::symlink_status(resolved_path)))
      throw UsageError(fmt::format("{} is a directory; move it, or give another --out", path.string()));
    if (const std::optional<FileId> id = get_file_id(resolved_path); id && inputs_.contains(*id)) {
      throw UsageError(fmt::format("writing {} would overwrite an input, {}; give another --out", path.string(),
                                   inputs_.at(*id).string()));
    }
  }

  // Returns why the existing file may not be replaced, or an empty string if it may.
  std::string describe_conflict(const PlannedOutput& output, const fs::path& resolved_path,
                                const ProvenanceRecord& record) const {
    if (force_) return "";
    const std::string name = output.path.string();
    if (record.find_entries(resolved_path.filename()).empty()) return name + " exists, and Sonant did not write it";
    const std::vector<Provenance> entries = record.find_current_entries(resolved_path);
    if (entries.empty()) return name + " has changed since Sonant wrote it";
    if (std::ranges::contains(entries, hash_source_path(output.source), &Provenance::source_path) ||
        std::ranges::contains(entries, hash_source_content(output.source), &Provenance::source_content))
      return "";
    return name + " is the result of another input or command";
  }

  std::optional<CheckedFile> find_file(const fs::path& path) const {
    if (const auto file = files_.find(path.native()); file != files_.end()) return file->second;
    for (const auto& [directory, source] : output_directories) {
      if (path.native().starts_with((directory / "").native())) return CheckedFile{source};
    }
    return std::nullopt;
  }

  void commit_file(const fs::path& temporary, const fs::path& path, const std::function<void()>& rename_file) const {
    const std::optional<CheckedFile> file = find_file(path);
    if (!file) return previous_hook_ ? previous_hook_(temporary, path, rename_file) : rename_file();
    const std::optional<Hash> content = hash_file(temporary);
    if (!content) throw Error(fmt::format("cannot write {}: its contents cannot be read back", path.string()));
    const Provenance provenance{*content, hash_source_path(file->source), hash_source_content(file->source)};

    const ProvenanceWriter writer(path.parent_path());
    // The user or another command may have written the file since it was checked.
    if (has_directory_entry(path) && (!file->stamp || stamp_of(path) != file->stamp)) {
      check_replaceable(path, path);
      reject_conflicts({describe_conflict({path, file->source}, path, ProvenanceRecord(path.parent_path()))}, "");
    }
    writer.append_entry(path.filename(), provenance);
    rename_file();
  }

  std::string command_;
  bool force_;
  std::map<FileId, fs::path> inputs_;
  std::unordered_map<std::string, CheckedFile> files_;
  CommitHook previous_hook_;
};

OutputGuard::OutputGuard(std::string command, const std::vector<fs::path>& inputs, bool force)
    : state_(std::make_unique<State>(std::move(command), inputs, force)) {}

OutputGuard::~OutputGuard() = default;

void OutputGuard::add_files(const std::vector<PlannedOutput>& outputs) {
  for (const fs::path& directory : state_->check_files(outputs)) {
    make_folders(directory);
    remove_abandoned_files(directory.empty() ? "." : directory);
  }
}

void OutputGuard::add_locked_file(const fs::path& path, const OutputSource& source) {
  state_->check_files({{path, source}});
  state_->locks.emplace_back(path.parent_path(), path.filename());
  remove_abandoned_files(resolve_path(path.parent_path()));
}

void OutputGuard::add_directory(const fs::path& directory, const OutputSource& source) {
  check_output_directory(directory);
  state_->check_apart_from_input_directories(directory);
  state_->locks.emplace_back(directory);
  std::vector<PlannedOutput> existing;
  for (fs::path& path : list_visible_files(directory)) existing.emplace_back(std::move(path), source);
  state_->check_files(existing, directory.string() + " is not empty: ");
  state_->output_directories.emplace_back(directory, source);
}

void OutputGuard::remove_previous_outputs() const {
  for (const PlannedOutput& directory : state_->output_directories) remove_recorded_files(directory.path);
}

}  // namespace sonant
