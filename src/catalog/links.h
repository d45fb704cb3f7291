#pragma once

#include "base/json.h"

namespace limno::catalog {

// For an update of a resource link that restates the link. Terraform sends such a one with only part of what it has
// read, and the rest absent or empty; that must not wipe the link's target.
inline void KeepUnstatedMembers(const Json& target, Json& input) {
  for (const auto& [name, kept] : target.members()) {
    const Json& given = input[name];
    if (!given || given == "" || given == 0 || given == Json::Array{} || given == Json::Object{}) input.Set(name, kept);
  }
}

}  // namespace limno::catalog
