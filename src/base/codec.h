#pragma once

#include <algorithm>
#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <tuple>
#include <utility>

#include "base/json.h"
#include "base/shared_list.h"

// Structs to JSON and back. A struct names its members once:
//
//   struct Schedule {
//     Millis next = 0;
//     static constexpr auto Members() { return std::tuple{Required("Next", &Schedule::next)}; }
//   };
//
// An empty text, list or struct is left out of the JSON, and an absent one reads as empty. An enum is a number, or a
// name if `NamesOf(Enum)` lists them.
namespace limno {

template <class Struct, class Value>
struct Member {
  std::string_view name;
  Value Struct::* field;
  bool is_required = false;
};

template <class Struct, class Value>
constexpr Member<Struct, Value> Required(std::string_view name, Value Struct::* field) {
  return {name, field, true};
}

// A struct that has this as its member `other` gives back all that it was given.
struct Others {
  Json members;                    // Those that the struct has no field for.
  std::uint32_t stated_empty = 0;  // By index among Members(): those that are written even when empty.
  bool is_stated = false;          // The same for the struct itself.

  bool operator==(const Others& other) const { return members == other.members; }
};

namespace codec {

template <class T>
concept Struct = requires { T::Members(); };

template <class T>
concept KeepsOthers = requires(T value) { value.other.members; };

template <class T>
concept Optional = requires(T value) { value.has_value(); };

template <class T>
concept Map = requires { typename T::mapped_type; };

template <class T>
concept NamedEnum = requires(T value) { NamesOf(value); };

// Calls `visit(member, its bit in stated_empty)`.
template <Struct T>
void ForEachMember(const auto& visit) {
  std::uint32_t bit = 1;
  std::apply([&](const auto&... members) { (visit(members, std::exchange(bit, bit << 1)), ...); }, T::Members());
}

template <class T>
bool IsEmpty(const T& value) {
  if constexpr (Struct<T>) {
    bool is_empty = true;
    if constexpr (KeepsOthers<T>) is_empty = !value.other.is_stated && !value.other.members;
    ForEachMember<T>([&](const auto& member, auto) { is_empty = is_empty && IsEmpty(value.*member.field); });
    return is_empty;
  } else if constexpr (Optional<T> || std::same_as<T, Json>) {
    return !value;
  } else if constexpr (requires { value.empty(); }) {
    return value.empty();
  } else {
    return false;
  }
}

template <class T>
Json Write(const T& value);

template <Struct T>
Json WriteStruct(const T& value) {
  Json::Object members;
  members.reserve(std::tuple_size_v<decltype(T::Members())>);
  std::uint32_t stated = 0;
  if constexpr (KeepsOthers<T>) stated = value.other.stated_empty;
  ForEachMember<T>([&](const auto& member, std::uint32_t bit) {
    const auto& field = value.*member.field;
    if (member.is_required || (stated & bit) != 0 || !IsEmpty(field)) members.emplace_back(member.name, Write(field));
  });
  if constexpr (KeepsOthers<T>) members.append_range(value.other.members.members());
  return members;
}

template <class T>
Json Write(const T& value) {
  if constexpr (Struct<T>) {
    return WriteStruct(value);
  } else if constexpr (Optional<T>) {
    return value ? Write(*value) : Json();
  } else if constexpr (NamedEnum<T>) {
    return NamesOf(value)[std::to_underlying(value)];
  } else if constexpr (std::is_enum_v<T>) {
    return std::to_underlying(value);
  } else if constexpr (Map<T>) {
    Json::Object members;
    members.reserve(value.size());
    for (const auto& [name, item] : value) members.emplace_back(name, Write(item));
    return members;
  } else if constexpr (std::convertible_to<T, Json>) {
    return value;
  } else {
    Json::Array items;
    items.reserve(value.size());
    for (const auto& item : value) items.push_back(Write(item));
    return items;
  }
}

// These consume `json`, and return whether it had the right shape.
template <class T>
bool Read(Json& json, T& value);

template <class T>
bool Read(Json& json, SharedList<T>& value) {
  std::vector<T> items;
  const bool is_sound = Read(json, items);
  value = std::move(items);
  return is_sound;
}

template <Struct T>
bool ReadStruct(Json& json, T& value) {
  bool is_sound = json.is_object();
  ForEachMember<T>([&](const auto& member, [[maybe_unused]] std::uint32_t bit) {
    Json* given = json.Find(member.name);
    if (given == nullptr || given->is_null()) {
      is_sound = is_sound && !member.is_required;
      return;
    }
    is_sound = Read(*given, value.*member.field) && is_sound;
    *given = Json();
    if constexpr (KeepsOthers<T>) value.other.stated_empty |= IsEmpty(value.*member.field) ? bit : 0;
  });
  if constexpr (KeepsOthers<T>) {
    value.other.is_stated = true;
    for (auto& [name, unknown] : json.MutableMembers()) {
      if (unknown) value.other.members.Set(name, std::move(unknown));
    }
  }
  return is_sound;
}

template <class T>
bool Read(Json& json, T& value) {
  if constexpr (Struct<T>) {
    return ReadStruct(json, value);
  } else if constexpr (Optional<T>) {
    return Read(json, value.emplace());
  } else if constexpr (std::same_as<T, Json>) {
    value = std::move(json);
    return true;
  } else if constexpr (std::same_as<T, std::string>) {
    value = json.text();
    return json.is_string();
  } else if constexpr (std::same_as<T, bool>) {
    value = json.boolean();
    return json.is_bool();
  } else if constexpr (std::same_as<T, double>) {
    value = json.number();
    return json.is_number();
  } else if constexpr (NamedEnum<T>) {
    const auto names = NamesOf(value);
    const auto named = std::ranges::find(names, json.text());
    if (named != names.end()) value = static_cast<T>(named - names.begin());
    return named != names.end();
  } else if constexpr (std::integral<T> || std::is_enum_v<T>) {
    value = static_cast<T>(json.integer());
    return json.is_number();
  } else if constexpr (Map<T>) {
    const auto read = [&](Json::Member& member) { return Read(member.second, value[std::move(member.first)]); };
    return json.is_object() && std::ranges::all_of(json.MutableMembers(), read);
  } else {
    value.reserve(json.items().size());
    const auto read = [&](Json& item) { return Read(item, value.emplace_back()); };
    return json.is_array() && std::ranges::all_of(json.MutableItems(), read);
  }
}

}  // namespace codec

template <class T>
Json AsJson(const T& value) {
  return codec::Write(value);
}

// Fails if a required member is absent, or if any is of another kind.
template <class T>
Result<T> FromJson(Json json) {
  T value{};
  if (codec::Read(json, value)) return value;
  return Fail(ErrorKind::kInvalidInput, "a member is missing, or is of the wrong kind");
}

// Has the field written even while it is empty, for readers who take its presence for granted.
template <class Struct, class Value>
void AlwaysState(Struct& value, Value Struct::* field) {
  codec::ForEachMember<Struct>([&](const auto& member, std::uint32_t bit) {
    if constexpr (std::same_as<decltype(member.field), Value Struct::*>) {
      if (member.field == field) value.other.stated_empty |= bit;
    }
  });
}

}  // namespace limno
