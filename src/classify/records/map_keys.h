#pragma once

#include <cstdint>
#include <string_view>

namespace limno::classify {

// The keys of all the objects at one place in the records.
struct KeyCensus {
  std::uint64_t objects = 0;
  std::uint64_t keys = 0;  // Distinct ones.
  std::uint64_t uses = 0;
  std::uint64_t data_keys = 0;
  bool values_alike = false;
};

// A number, date, address or id, where a name would be expected.
bool LooksLikeData(std::string_view key);

// Whether the keys vary so freely that a struct would never be complete.
bool IsMap(const KeyCensus& census);

}  // namespace limno::classify
