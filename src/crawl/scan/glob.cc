#include "crawl/scan/glob.h"

#include <re2/re2.h>

#include <algorithm>

#include "base/text.h"

namespace limno::crawl {
namespace {

Failure BadGlob(std::string_view glob, std::string_view why) {
  return Fail(ErrorKind::kInvalidInput, "the exclusion pattern '{}' is not valid: {}", glob, why)
      .Fix("put a backslash before a character that is meant literally");
}

std::string Literal(char c) { return RE2::QuoteMeta({&c, 1}); }

// `body` is what stands between the brackets.
std::string CharacterClass(std::string_view body) {
  const bool negated = body.starts_with('!');
  if (negated) body.remove_prefix(1);
  std::string expression = negated ? "[^/" : "[";
  for (std::size_t i = 0; i < body.size(); ++i) {
    expression += body[i] == '-' && i > 0 && i + 1 < body.size() ? "-" : Literal(body[i]);
  }
  return expression + ']';
}

Result<std::string> ToRegex(std::string_view glob) {
  std::string expression = "(?s)";
  bool in_group = false;
  for (std::size_t i = 0; i < glob.size(); ++i) {
    const char c = glob[i];
    if (glob.substr(i).starts_with("**")) {
      expression += ".*";
      ++i;
    } else if (c == '*' || c == '?') {
      expression += c == '*' ? "[^/]*" : "[^/]";
    } else if (c == '\\') {
      if (++i == glob.size()) return BadGlob(glob, "it ends in a backslash");
      expression += Literal(glob[i]);
    } else if (c == '[') {
      const std::size_t end = glob.find(']', i + 1);
      if (end == std::string_view::npos || end == i + 1) return BadGlob(glob, "a [ is never closed, or is empty");
      expression += CharacterClass(glob.substr(i + 1, end - i - 1));
      i = end;
    } else if (c == '{') {
      if (std::exchange(in_group, true)) return BadGlob(glob, "groups cannot be nested");
      expression += "(?:";
    } else if (in_group && (c == ',' || c == '}')) {
      in_group = c == ',';
      expression += in_group ? '|' : ')';
    } else {
      expression += Literal(c);
    }
  }
  if (in_group) return BadGlob(glob, "a { is never closed");
  return expression;
}

}  // namespace

struct Exclusions::Pattern {
  std::string glob;
  RE2 expression;

  // Whatever it matches, it matches all longer paths too.
  [[nodiscard]] bool is_open_ended() const {
    if (!glob.ends_with('}')) return glob.ends_with("**") && !glob.ends_with("\\**");
    const std::size_t start = glob.rfind('{') + 1;
    return std::ranges::all_of(Split(std::string_view(glob).substr(start, glob.size() - start - 1), ','),
                               [](std::string_view choice) { return choice.ends_with("**"); });
  }
};

Result<Exclusions> Exclusions::Compile(std::span<const std::string> globs) {
  Exclusions exclusions;
  for (const std::string& glob : globs) {
    const std::string expression = TRY(ToRegex(glob));
    exclusions.patterns_.emplace_back(new Pattern{glob, RE2(expression, RE2::Quiet)});
    if (const RE2& compiled = exclusions.patterns_.back()->expression; !compiled.ok())
      return BadGlob(glob, compiled.error());
  }
  return exclusions;
}

const std::string* Exclusions::MatchFile(std::string_view path) const {
  for (const auto& pattern : patterns_) {
    if (RE2::FullMatch(path, pattern->expression)) return &pattern->glob;
  }
  return nullptr;
}

const std::string* Exclusions::MatchFolder(std::string_view path) const {
  for (const auto& pattern : patterns_) {
    if (pattern->is_open_ended() && RE2::FullMatch(std::string(path) + '/', pattern->expression)) return &pattern->glob;
  }
  return nullptr;
}

bool Exclusions::may_match_folders() const { return std::ranges::any_of(patterns_, &Pattern::is_open_ended); }

std::string EscapeGlob(std::string_view path) {
  std::string glob;
  for (const char c : path) glob.append(std::string_view("*?[]{}\\").contains(c) ? "\\" : "").append(1, c);
  return glob;
}

}  // namespace limno::crawl
