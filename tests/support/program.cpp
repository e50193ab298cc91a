#include "support/program.h"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdlib>
#include <stdexcept>
#include <utility>

namespace sonant::test {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void become_program(const Words& arguments, const fs::path& folder, const Conditions& conditions) {
  setenv("XDG_CACHE_HOME", (folder / "cache").c_str(), 1);
  setenv("OMP_NUM_THREADS", "1", 1);
  setenv("CUDA_VISIBLE_DEVICES", "", 1);
  for (const auto& [name, value] : conditions.environment) setenv(name.c_str(), value.c_str(), 1);
  for (const auto& [resource, value] : conditions.limits) {
    const rlimit limit{value, value};
    setrlimit(resource, &limit);
  }
  Words words = conditions.launcher + Words{SONANT_PROGRAM} + arguments;
  std::vector<char*> pointers;
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  if (chdir(folder.c_str()) == 0) execv(pointers[0], pointers.data());
  std::perror(SONANT_PROGRAM);
  _exit(127);
}

}  // namespace

Words operator+(Words first, const Words& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

testing::AssertionResult Outcome::is(int expected_status, const Words& phrases) const {
  if (status != expected_status) return testing::AssertionFailure() << "exit status " << status << ":\n" << messages;
  for (const std::string& phrase : phrases) {
    if (messages.find(phrase) == std::string::npos)
      return testing::AssertionFailure() << "'" << phrase << "' is not in:\n" << messages;
  }
  return testing::AssertionSuccess() << messages;
}

Program::Program(const Words& arguments, const fs::path& folder, const Conditions& conditions) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw std::runtime_error("cannot make a pipe");
  pipe_ = ends[0];
  fcntl(pipe_, F_SETPIPE_SZ, 1);  // the system rounds it up to a page
  process_ = fork();
  if (process_ == 0) {
    dup2(creat((output_folder_ / "output").c_str(), S_IRUSR | S_IWUSR), STDOUT_FILENO);
    dup2(ends[1], STDERR_FILENO);
    if (conditions.input >= 0) dup2(conditions.input, STDIN_FILENO);
    if (conditions.output >= 0) dup2(conditions.output, STDOUT_FILENO);
    become_program(arguments, folder, conditions);
  }
  close(ends[1]);
  if (process_ < 0) throw std::runtime_error("cannot start a process");
}

Program::~Program() {
  close(pipe_);
  if (process_ == 0) return;
  send(SIGKILL);
  waitpid(process_, nullptr, 0);
}

bool Program::read_some() {
  std::array<char, 64> piece{};
  const ssize_t count = read(pipe_, piece.data(), piece.size());
  if (count > 0) messages_.append(piece.data(), count);
  return count > 0;
}

void Program::wait_for(const std::string& phrase) {
  while (messages_.find(phrase) == std::string::npos) {
    if (!read_some()) throw std::runtime_error("the program ended without saying '" + phrase + "':\n" + messages_);
  }
}

void Program::send(int signal) const {
  if (process_ > 0) kill(process_, signal);
}

Outcome Program::finish() {
  while (read_some()) {
  }
  int status = 0;
  waitpid(std::exchange(process_, 0), &status, 0);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), read_bytes(output_folder_ / "output"),
          messages_};
}

}  // namespace sonant::test
