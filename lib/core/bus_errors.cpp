#include "core/bus_errors.h"

#include <fmt/core.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdint>
#include <fstream>
#include <sstream>

#include "core/error.h"

namespace sonant {
namespace {

std::string file_mapped_at(std::uintptr_t address) {
  std::ifstream maps("/proc/self/maps");
  for (std::string line; std::getline(maps, line);) {
    std::uintptr_t begin = 0, end = 0;
    char dash = 0;
    std::istringstream(line) >> std::hex >> begin >> dash >> end;
    const std::size_t path = line.find('/');
    if (begin <= address && address < end && path != std::string::npos) return line.substr(path);
  }
  return "";
}

// The thread was reading data, not inside the allocator, so this may allocate.
void on_bus_error(int signal, siginfo_t* fault, void* /*context*/) {
  static std::atomic_flag is_reported;
  while (is_reported.test_and_set()) pause();
  const std::string file = fault->si_code > 0 ? file_mapped_at(reinterpret_cast<std::uintptr_t>(fault->si_addr)) : "";
  if (file.empty()) {
    std::signal(signal, SIG_DFL);
    std::raise(signal);
    return;
  }
  const std::string message = fmt::format(
      "error: {} was cut short, or became unreadable, while it was in use; start the command again, or continue a run "
      "with `sonant resume`\n",
      file);
  [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, message.data(), message.size());
  _exit(static_cast<int>(ExitStatus::failed));
}

}  // namespace

void explain_bus_errors() {
  struct sigaction action{};
  action.sa_sigaction = on_bus_error;
  action.sa_flags = SA_SIGINFO;
  sigaction(SIGBUS, &action, nullptr);
}

}  // namespace sonant
