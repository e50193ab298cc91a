#include "data/file_conversion.h"

#include <fmt/core.h>

#include <chrono>
#include <map>
#include <mutex>
#include <ranges>
#include <unordered_map>

#include "core/log.h"
#include "core/threads.h"
#include "core/wording.h"
#include "data/input_files.h"
#include "data/output_files.h"
#include "data/output_guard.h"
#include "data/output_lock.h"
#include "data/provenance.h"

namespace sonant {
namespace {

// Keeps `enhance . --out cleaned` repeatable. If all of `files` are earlier results, they are what the user means.
void remove_earlier_results(std::vector<fs::path>& files, const fs::path& output_directory) {
  std::map<fs::path, std::optional<ProvenanceRecord>> records;
  std::vector<fs::path> others;
  for (const fs::path& file : files) {
    const auto [entry, is_new] = records.try_emplace(file.parent_path());
    std::optional<ProvenanceRecord>& record = entry->second;
    if (is_new && is_within(entry->first, output_directory)) record.emplace(entry->first);
    if (!record || record->find_entries(file.filename()).empty()) others.push_back(file);
  }
  if (others.empty() || others.size() == files.size()) return;
  log_info(fmt::format("skipping {} in {}", counted(std::ssize(files) - std::ssize(others), "earlier result"),
                       output_directory.string()));
  files = std::move(others);
}

// Shows the file count and the position in a long file: as the status on a terminal, and elsewhere as occasional lines.
class ConversionProgress {
 public:
  explicit ConversionProgress(Index file_count) : file_count_(file_count) {}
  ~ConversionProgress() { show_status(""); }

  Index get_written_count() const { return written_count_; }

  void count_written_file() {
    const std::lock_guard lock(mutex_);
    ++written_count_;
    if (restart_interval()) show_line("");
  }

  void report_position(const fs::path& input, double done_seconds, double total_seconds) {
    const std::lock_guard lock(mutex_);
    if (!restart_interval()) return;
    std::string position = fmt::format("; {}: {}", input.filename().string(), duration_text(done_seconds));
    if (total_seconds >= done_seconds && total_seconds > 0) {
      position += fmt::format(" of {} ({}%)", duration_text(total_seconds),
                              static_cast<int>(100 * done_seconds / total_seconds));
    }
    show_line(position);
  }

 private:
  using Clock = std::chrono::steady_clock;

  // Returns false, and changes nothing, if the last line is too recent.
  bool restart_interval() {
    using namespace std::chrono_literals;
    const Clock::time_point now = Clock::now();
    if (now - last_shown_ < (stderr_is_terminal() ? 100ms : 10s)) return false;
    last_shown_ = now;
    return true;
  }

  void show_line(const std::string& position) const {
    const std::string line = fmt::format("wrote {} of {}{}", written_count_, file_count_, position);
    stderr_is_terminal() ? show_status(line) : log_info(line);
  }

  Index file_count_, written_count_ = 0;
  Clock::time_point last_shown_ = stderr_is_terminal() ? Clock::time_point() : Clock::now();
  std::mutex mutex_;
};

}  // namespace

std::vector<FileConversion> plan_conversions(const std::vector<fs::path>& arguments, const fs::path& output_directory,
                                             FileTest is_input) {
  check_output_directory(output_directory);
  if (has_audio_extension(output_directory) && !fs::exists(output_directory)) {
    throw UsageError(
        fmt::format("--out is {}, but must name a directory to write <stem>.wav into", output_directory.string()));
  }
  std::vector<FileConversion> conversions;
  std::unordered_map<std::string, fs::path> input_by_output;
  for (const fs::path& argument : arguments) {
    std::vector<fs::path> files = expand_audio_inputs({argument}, is_input);
    const bool is_directory = fs::is_directory(argument);
    if (is_directory && is_within(output_directory, argument)) remove_earlier_results(files, output_directory);
    for (const fs::path& input : files) {
      fs::path output = output_directory / (is_directory ? input.lexically_relative(argument) : input.filename());
      output.replace_extension(".wav");
      const auto [other, is_new] = input_by_output.try_emplace(output.native(), input);
      if (is_new) {
        conversions.emplace_back(input, output);
      } else if (resolve_path(other->second) != resolve_path(input)) {
        throw UsageError(fmt::format(
            "{} and {} would both be written to {}; rename one, or run them with different --out directories",
            other->second.string(), input.string(), output.string()));
      }
    }
  }
  return conversions;
}

void run_conversions(const ConversionJob& job, Device device,
                     const std::function<void(const FileConversion&, const ProgressCallback&)>& convert) {
  std::vector<PlannedOutput> outputs;
  for (const auto& [input, output] : job.conversions) {
    outputs.push_back({output, {input}});
    for (const std::string& extension : job.extra_extensions)
      outputs.push_back({fs::path(output).replace_extension(extension), {input}});
  }
  const auto inputs = job.conversions | std::views::transform(&FileConversion::input) | std::ranges::to<std::vector>();
  OutputGuard guard(job.command, inputs, job.force);
  guard.add_files(outputs);

  const Index file_count = std::ssize(job.conversions);
  ConversionProgress progress(file_count);
  parallel_items(device, file_count, [&](Index index) {
    const FileConversion& conversion = job.conversions[index];
    try {
      convert(conversion, std::bind_front(&ConversionProgress::report_position, &progress, conversion.input));
      progress.count_written_file();
    } catch (const DataError& error) {
      log_error(error.what());
    }
  });
  const Index written_count = progress.get_written_count();
  log_info(fmt::format("wrote {} to {}", counted(written_count, "file"), job.output_directory.string()));
  if (written_count < file_count)
    throw DataError(fmt::format("{} could not be read", counted(file_count - written_count, "file")));
}

}  // namespace sonant
