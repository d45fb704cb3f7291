#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace limno {

struct KeyValue {
  std::string_view key;
  std::string_view value;
};

std::optional<KeyValue> SplitKeyValue(std::string_view folder);

// Whether a folder is `key=value`, or looks like a value: a number, a date, an id or a region code.
bool IsValue(std::string_view folder);

// For a name such as export_2024-05-01 or run-00017, the part before the date or serial number; otherwise empty.
std::string_view SerialPrefix(std::string_view folder);

// Whether a name says that its folder is a copy of another, such as orders_backup.
bool IsCopy(std::string_view folder);

// The name that the shape of a bare key's values tells (year, month, day, hour, dt), given the key before it; or empty.
std::string_view KeyNameFromShape(std::span<const std::string_view> values, std::string_view previous_key);

}  // namespace limno
