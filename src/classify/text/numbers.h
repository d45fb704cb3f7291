#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace limno::classify {

// What the commas in a number are. In 1,234 it could be either.
enum class Comma : std::uint8_t { kNone, kPoint, kGroups, kEither };

// How a number is spelled.
struct NumberText {
  std::size_t whole_digits = 0;
  std::size_t scale = 0;
  bool point = false;
  bool point_may_group = false;  // As in 1.234, which is over a thousand where the decimal sign is a comma.
  bool exponent = false;
  bool leading_zero = false;  // As in 007, but not in 0.7.
  Comma comma = Comma::kNone;
};

// Reads -12, 1.5e3, 1,234.5, 1.234,5 and the like, if that is the whole text.
std::optional<NumberText> ReadNumber(std::string_view text);

// These two take a number without commas.
std::size_t CountSignificantDigits(std::string_view text);
// Whether a double gives the same digits back. With an exponent, only whether it is in range.
bool FitsDouble(std::string_view text, const NumberText& number);

}  // namespace limno::classify
