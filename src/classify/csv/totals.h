#pragma once

#include <cstdint>
#include <string_view>

#include "base/text.h"
#include "classify/csv/scanner.h"

namespace limno::classify::csv {

enum class TotalLabel : std::uint8_t {
  kNone,
  kPossible,  // Total is also a firm, and a category in statistics.
  kSure,      // As a pivot table ends: Grand Total.
};

// Every row is asked about, and this turns down nearly all.
constexpr bool MayBeTotalLabel(std::string_view cell) {
  if (cell.size() < std::string_view("total").size()) return false;
  const char first = ToLower(cell.front());
  return first == 't' || first == 'g' || first == 's' || first == 'e' || (first & 0x80) != 0;
}

TotalLabel ReadTotalLabel(std::string_view cell);

// Whether one of the record's numbers is the sum of those in its column of `above`, at least `least_addends` of them.
bool SumsUp(const Record& record, std::string_view above, const Syntax& syntax, std::size_t least_addends);

}  // namespace limno::classify::csv
