#pragma once

#include <gmock/gmock.h>

#include <functional>
#include <string>

#include "core/error.h"

namespace sonant::test {

// The message of the `Fault` that `action` must throw.
template <class Fault>
std::string message_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const Fault& fault) {
    return fault.what();
  }
  ADD_FAILURE() << "nothing was thrown";
  return "";
}

}  // namespace sonant::test

#define EXPECT_CONTAINS(text, part) EXPECT_THAT(text, testing::HasSubstr(part))
