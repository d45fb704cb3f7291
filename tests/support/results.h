#pragma once

#include <ostream>
#include <stdexcept>

#include "base/json.h"
#include "base/result.h"

namespace limno {

// The value of a Result that the test needs to go on; an error fails the test with its text.
template <class T>
T Must(Result<T> result) {
  if (!result) throw std::runtime_error(result.error().ToString());
  return *std::move(result);
}

// The error of a Result that must have failed.
template <class T>
Error ErrorOf(const Result<T>& result) {
  if (result) throw std::runtime_error("it succeeded, but an error was expected");
  return result.error();
}

inline Json operator""_json(const char* text, std::size_t size) { return Must(Json::Parse({text, size})); }
inline void PrintTo(const Json& json, std::ostream* out) { *out << json.Dump(); }

}  // namespace limno
