#include "classify/records/map_keys.h"

#include <algorithm>

#include "base/text.h"

namespace limno::classify {

bool LooksLikeData(std::string_view key) {
  constexpr int kDigitsOfId = 5;  // More than the year in `sales_2024`.
  constexpr std::size_t kShortestHexId = 8;
  const auto digits = std::ranges::count_if(key, IsDigit);
  if (digits >= kDigitsOfId) return true;
  if (digits > 0 && std::ranges::none_of(key, [](char c) { return IsLetter(c) || c == '_' || (c & 0x80) != 0; })) {
    return true;
  }
  if (digits > 0 && key.size() >= kShortestHexId && std::ranges::all_of(key, IsHexDigit)) return true;
  const std::size_t at = key.find('@', 1);
  return key.contains("://") || (at != std::string_view::npos && key.substr(at).contains('.'));
}

bool IsMap(const KeyCensus& census) {
  // A map has one type of value, so it takes more evidence where that would turn the values into text.
  const bool alike = census.values_alike;
  const bool keys_are_data = census.data_keys * 5 >= census.keys * 4;
  if (keys_are_data && census.keys >= (alike ? 1 : 20)) return true;
  const bool keys_are_rare = census.uses * 10 <= census.keys * census.objects;
  if (keys_are_rare && census.keys >= (alike ? 20 : 200)) return true;
  const bool keys_seldom_recur = census.objects >= 4 && census.uses * 2 <= census.keys * 3;
  return alike && census.keys >= (keys_seldom_recur ? 20 : 1000);
}

}  // namespace limno::classify
