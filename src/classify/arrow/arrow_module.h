#pragma once

#include <string_view>

#include "base/result.h"

// limno-arrow.so holds the code that needs Arrow, libparquet or liborc. Its entry points are declared in headers that
// include none of those, let no exception out, and are reached through the two macros below.

// In the module, after the function's definition.
#define LIMNO_ARROW_EXPORT(function) \
  extern "C" [[gnu::visibility("default")]] decltype(&(function)) const limno_##function = &(function)

// In the program: `TRY(LIMNO_ARROW_FUNCTION(ReadOrcFooter))(reader, ...)`.
#define LIMNO_ARROW_FUNCTION(function) ::limno::classify::LoadArrowFunction<decltype(function)>(#function)

namespace limno::classify {

// Loads the module on the first call, and keeps it. Safe for many threads. Fails with kUnsupported if it is missing.
Result<const void*> FindArrowExport(std::string_view name);

template <class Function>
Result<Function*> LoadArrowFunction(std::string_view name) {
  return *static_cast<Function* const*>(TRY(FindArrowExport(name)));
}

}  // namespace limno::classify
