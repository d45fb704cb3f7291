#pragma once

#include <cstdint>
#include <string_view>

namespace limno::classify::csv {

// What a cell looks like to a reader. It is looser than its type: $5 is a number here.
enum class Shape : std::uint8_t {
  kEmpty,
  kNull,
  kText,
  kNumber,
  kMoment,  // A date or a time of day.
  kDigits,  // With punctuation, as in a telephone number or a range.
  kBoolean,
  kAddress,  // Of a web page, a mailbox or a network card.
};

Shape ShapeOf(std::string_view cell);

// Whether it is a value that could hardly be a column's name.
constexpr bool IsTyped(Shape shape) { return shape > Shape::kText; }

}  // namespace limno::classify::csv
