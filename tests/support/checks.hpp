#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <string>

#include "crowdspin/core/error.hpp"

namespace crowdspin::testing {

/// The message of the InputError that `action` throws.
template <class Action>
std::string refusal_of(const Action& action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return "(accepted)";
}

/// A file among the public data sets. Call SKIP_WITHOUT_DATA() first.
inline std::string data_file(const std::string& name) {
  return std::filesystem::path(std::getenv("CROWDSPIN_DATA")) / name;
}

}  // namespace crowdspin::testing

#define SKIP_WITHOUT_DATA() \
  if (std::getenv("CROWDSPIN_DATA") == nullptr) GTEST_SKIP() << "CROWDSPIN_DATA is not set"

#define EXPECT_REFUSED(statement, words)             \
  EXPECT_PRED_FORMAT2(::testing::IsSubstring, words, \
                      ::crowdspin::testing::refusal_of([&] { (void)(statement); }))
