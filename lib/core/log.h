#pragma once

#include <filesystem>
#include <string_view>

namespace sonant {

// Messages go to standard error, and to the log file while one is open. All of these are thread-safe.
void log_info(std::string_view message);
void log_warning(std::string_view message);  // after "warning: "
void log_error(std::string_view message);    // after "error: "
void log_to_file_only(std::string_view message);

// Keeps messages and the status off the screen, in a process for which another one speaks.
void set_silent(bool is_silent);

// Keeps messages from now on for a log file that cannot be opened yet.
void hold_messages_for_log_file();

// Appends the held messages and every later one to `path`, with the time.
void open_log_file(const std::filesystem::path& path);

bool stderr_is_terminal();

// On a terminal, keeps one line below the messages, redrawn in place; an empty one removes it. Elsewhere does nothing.
void show_status(std::string_view line);

}  // namespace sonant
