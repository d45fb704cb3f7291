#include "catalog/name_pattern.h"

#include <re2/re2.h>

#include <algorithm>
#include <memory>

#include "base/text.h"

namespace limno::catalog {

Result<NameMatcher> CompileNamePattern(std::string_view pattern) {
  if (pattern.empty() || pattern == "*" || pattern == ".*") return [](std::string_view) { return true; };
  std::string expression;
  for (const char c : pattern) {
    // After these, or after a class such as \w, a star can only be meant as a repeat.
    const bool repeats = expression.ends_with('.') || expression.ends_with(']') || expression.ends_with(')') ||
                         expression.ends_with('\\') || (expression.size() > 1 && expression.end()[-2] == '\\');
    if (c == '*' && !repeats) expression += '.';
    expression += c;
  }
  RE2::Options options(RE2::Quiet);
  options.set_case_sensitive(false);
  auto compiled = std::make_shared<const RE2>(expression, options);
  if (!compiled->ok()) return Fail(ErrorKind::kInvalidInput, "Invalid pattern: {}", compiled->error());
  return [compiled](std::string_view name) { return RE2::FullMatch(name, *compiled); };
}

KeyRange RangeOfPattern(std::string_view pattern) {
  if (pattern.contains('|')) return {};
  const auto is_literal = [](char c) { return IsLetter(c) || IsDigit(c) || c == '_'; };
  std::string_view start(pattern.begin(), std::ranges::find_if_not(pattern, is_literal));
  // These may make the last character optional.
  if (!start.empty() && pattern.find_first_of("?{") != std::string_view::npos) start.remove_suffix(1);
  return KeyRange::Prefix(ToLower(start));
}

}  // namespace limno::catalog
