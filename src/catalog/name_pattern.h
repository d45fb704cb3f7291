#pragma once

#include <functional>
#include <string_view>

#include "base/result.h"

namespace limno {

using NameMatcher = std::function<bool(std::string_view name)>;

// The pattern of GetTables and GetUserDefinedFunctions: a regular expression for the whole name, in any case, in which
// a bare `*` is a wildcard, since that is what clients send. An empty pattern matches all. Matching takes linear time.
Result<NameMatcher> CompileNamePattern(std::string_view pattern);

}  // namespace limno
