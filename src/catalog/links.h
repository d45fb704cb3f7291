#pragma once

#include "base/codec.h"

// A resource link shows its target's definition under its own name. These combine two definitions member by member,
// those in `other` too.
namespace limno::catalog {

// `preferred`, with those members of `fallback` that it lacks.
template <class T>
Result<T> Overlaid(const T& preferred, const T& fallback) {
  Json both = AsJson(preferred);
  Json rest = AsJson(fallback);
  for (auto& [name, value] : rest.MutableMembers()) both.SetDefault(name, std::move(value));
  return FromJson<T>(std::move(both));
}

// For an update that restates a link. Terraform sends such a one with only part of what it has read, and the rest
// absent or empty; that must not wipe the link's target.
template <class T>
Result<T> WithUnstatedMembers(const T& given, const T& target) {
  Json stated = AsJson(given);
  std::erase_if(stated.MutableMembers(), [](const Json::Member& member) {
    const Json& value = member.second;
    return value == "" || value == 0 || value == Json::Array{} || value == Json::Object{};
  });
  return Overlaid(TRY(FromJson<T>(std::move(stated))), target);
}

}  // namespace limno::catalog
