#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "schema/type.h"

namespace limno::classify {

// A Grok pattern as a plain regular expression.
struct Expansion {
  std::string regex;
  schema::Schema columns;
  std::vector<std::size_t> groups;  // For each column, the number of its group.
  // Whether Java reads `regex` as PCRE2 does, and its groups are exactly the columns, as RegexSerDe needs.
  bool portable = true;
};

// `custom_patterns` has one definition a line: a name, a blank and a pattern. They hide built-in ones of the same name.
// Fails with kInvalidInput on an unknown name or cast, a cycle, or an expansion of more than 64 kB.
Result<Expansion> ExpandGrok(std::string_view pattern, std::string_view custom_patterns);

}  // namespace limno::classify
