#include "core/log.h"

#include <fmt/core.h>
#include <spdlog/logger.h>
#include <spdlog/sinks/basic_file_sink.h>
#include <unistd.h>

#include <cstdio>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "core/quoting.h"

namespace sonant {
namespace {

std::mutex mutex;
bool silent = false;
std::string status;
std::unique_ptr<spdlog::logger> file;
std::optional<std::vector<std::string>> held;

void draw(std::string_view lines, std::string_view next_status) {
  if (silent) return;
  // With wrapping off, a status wider than the terminal stays on the one line that the next call erases.
  const std::string text = fmt::format("{}{}{}", status.empty() ? "" : "\r\033[K", lines,
                                       next_status.empty() ? "" : fmt::format("\033[?7l{}\033[?7h", next_status));
  std::fwrite(text.data(), 1, text.size(), stderr);
  status = std::string(next_status);
}

void write(std::string_view prefix, std::string_view message, bool on_screen) {
  // Messages contain file names and text from the corpus, which must not control the terminal.
  const std::string text = fmt::format("{}{}", prefix, escape_control_characters(message, "\n\t"));
  const std::lock_guard lock(mutex);
  if (on_screen) draw(text + '\n', status);
  if (file) file->info("{}", text);
  if (held && !silent) held->push_back(text);
}

}  // namespace

void log_info(std::string_view message) { write("", message, true); }
void log_warning(std::string_view message) { write("warning: ", message, true); }
void log_error(std::string_view message) { write("error: ", message, true); }
void log_to_file_only(std::string_view message) { write("", message, false); }

void set_silent(bool is_silent) {
  const std::lock_guard lock(mutex);
  silent = is_silent;
}

void hold_messages_for_log_file() {
  const std::lock_guard lock(mutex);
  held.emplace();
}

void open_log_file(const std::filesystem::path& path) {
  const std::lock_guard lock(mutex);
  file = std::make_unique<spdlog::logger>("run", std::make_shared<spdlog::sinks::basic_file_sink_st>(path));
  file->set_pattern("%Y-%m-%d %H:%M:%S %v");
  file->flush_on(spdlog::level::info);
  // A full disk is reported by the next checkpoint; the screen still has the message.
  file->set_error_handler([](const std::string&) {});
  for (const std::string& message : held.value_or(std::vector<std::string>())) file->info("{}", message);
  held.reset();
}

bool stderr_is_terminal() {
  static const bool terminal = isatty(STDERR_FILENO) != 0;
  return terminal;
}

void show_status(std::string_view line) {
  const std::lock_guard lock(mutex);
  if (stderr_is_terminal()) draw("", escape_control_characters(line));
}

}  // namespace sonant
