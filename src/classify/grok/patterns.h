#pragma once

#include <span>
#include <string_view>

namespace limno::classify {

struct GrokPattern {
  std::string_view name;
  std::string_view definition;
};

// The names that Glue knows. The definitions mean the same to Java and to PCRE2.
std::span<const GrokPattern> BuiltInGrokPatterns();

// Empty if there is none of that name.
std::string_view BuiltInGrokPattern(std::string_view name);

}  // namespace limno::classify
