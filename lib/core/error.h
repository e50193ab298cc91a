#pragma once

#include <stdexcept>
#include <string>

namespace sonant {

enum class ExitStatus { done = 0, failed = 1, wrong_call = 2, faulty_data = 3, resumable = 75 };

// A failure while running. The message is for the user: it names the item, the cause and the fix.
class Error : public std::runtime_error {
 public:
  explicit Error(const std::string& message, ExitStatus status = ExitStatus::failed)
      : std::runtime_error(message), status_(status) {}
  ExitStatus status() const { return status_; }

 private:
  ExitStatus status_;
};

// A wrong call or setting.
struct UsageError : Error {
  explicit UsageError(const std::string& message) : Error(message, ExitStatus::wrong_call) {}
};

// A faulty input file.
struct DataError : Error {
  explicit DataError(const std::string& message) : Error(message, ExitStatus::faulty_data) {}
};

}  // namespace sonant
