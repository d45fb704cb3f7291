#pragma once

#include <string>
#include <string_view>

#include "base/json.h"

// The parts of Avro's schema language that both converting and merging need.

namespace limno::classify::avro {

// A primitive's or a referred type's name, or "record", "array" and so on. Empty for a union.
inline const std::string& KindOf(const Json& schema) { return (schema.is_object() ? schema["type"] : schema).text(); }

inline bool IsNull(const Json& schema) { return KindOf(schema) == "null"; }
inline bool IsRecord(const Json& schema) {
  return schema["type"].text() == "record" || schema["type"].text() == "error";
}

inline bool IsNamed(const Json& schema) {
  return IsRecord(schema) || schema["type"].text() == "enum" || schema["type"].text() == "fixed";
}

// T for a union of null and T; any other schema as it is.
inline const Json& WithoutNull(const Json& schema) {
  const Json::Array& branches = schema.items();
  // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): either result is part of the argument.
  if (branches.size() != 2 || IsNull(branches[0]) == IsNull(branches[1])) return schema;
  return branches[IsNull(branches[0]) ? 1 : 0];
}

inline std::string_view NamespaceOf(const Json& named, std::string_view enclosing) {
  const std::string_view name = named["name"].text();
  if (name.contains('.')) return name.substr(0, name.rfind('.'));
  return named["namespace"].is_string() ? named["namespace"].text() : enclosing;
}

inline std::string FullName(std::string_view name, std::string_view space) {
  return name.contains('.') || space.empty() ? std::string(name) : fmt::format("{}.{}", space, name);
}

}  // namespace limno::classify::avro
