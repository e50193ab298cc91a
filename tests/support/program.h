#pragma once

#include <gtest/gtest.h>
#include <sys/resource.h>
#include <sys/types.h>

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "support/files.h"

// Runs the real `sonant` program.
namespace sonant::test {

using Words = std::vector<std::string>;

Words operator+(Words first, const Words& second);

struct Outcome {
  int status = 0;  // or 128 plus the signal that ended it, as a shell has it
  std::string output, messages;

  // Whether it ended with `expected_status`, and its messages hold every one of `phrases`.
  testing::AssertionResult is(int expected_status, const Words& phrases = {}) const;
};

struct Conditions {
  std::map<std::string, std::string> environment;
  std::map<int, rlim_t> limits;  // by RLIMIT_*
  int input = -1, output = -1;   // descriptors for its standard input and output, if it is to have its own
  Words launcher;                // the words before the program's own
};

// Unless `conditions` say otherwise, the program has one thread, sees no card, and keeps its cache in `folder`/cache.
class Program {
 public:
  Program(const Words& arguments, const std::filesystem::path& folder, const Conditions& conditions = {});
  ~Program();
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;

  // Reads messages up to `phrase`. The program blocks once it is a page of messages ahead of the reader, so one that
  // logs every step is sure to be still running afterwards, however slow the test is.
  void wait_for(const std::string& phrase);

  void send(int signal) const;
  Outcome finish();

 private:
  bool read_some();

  TemporaryFolder output_folder_;
  pid_t process_ = 0;
  int pipe_ = -1;
  std::string messages_;
};

}  // namespace sonant::test
