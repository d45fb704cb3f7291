#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"

namespace limno::deploy {

// A part of a template. A scalar keeps its text, so that 01 and 2020-01-01 stay what they are.
struct TemplateNode {
  enum class Kind : std::uint8_t { kNull, kScalar, kList, kMap };

  Kind kind = Kind::kNull;
  bool is_plain = false;  // A scalar without quotes.
  int line = 0;
  int repeated_line = 0;  // Where a map gives this member's key a second time.
  std::string key;        // In a map.
  std::string text;
  std::vector<TemplateNode> children;
  std::map<std::string, std::size_t, std::less<>> places;  // Of a map's keys.

  explicit operator bool() const { return kind != Kind::kNull; }
  // Null if there is no such member.
  const TemplateNode& operator[](std::string_view name) const;
  // Of a key that a map has already, only the line is noted, for CheckKeys.
  void Add(TemplateNode child);
};

// Reads YAML, of which JSON is a part. Short forms such as `!Ref x` become long ones, and aliases are expanded.
Result<TemplateNode> ParseDocument(std::string_view text);

template <class... Args>
Failure FailAt(int line, fmt::format_string<Args...> cause, Args&&... args) {
  return Fail(ErrorKind::kInvalidInput, cause, std::forward<Args>(args)...).About(fmt::format("line {}", line));
}

// Fails if a map has a key twice.
Result<> CheckKeys(const TemplateNode& map);

}  // namespace limno::deploy
