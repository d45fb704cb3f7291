#pragma once

#include <functional>
#include <string_view>

#include "base/result.h"
#include "catalog/store.h"

namespace limno::catalog {

using NameMatcher = std::function<bool(std::string_view name)>;

// The pattern of GetTables and GetUserDefinedFunctions: a regular expression for the whole name, in any case, in which
// a bare `*` is a wildcard, since that is what clients send. An empty pattern matches all. Matching takes linear time.
Result<NameMatcher> CompileNamePattern(std::string_view pattern);

// A range that holds every lower-case name which the pattern matches.
KeyRange RangeOfPattern(std::string_view pattern);

}  // namespace limno::catalog
