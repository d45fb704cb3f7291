#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace limno::classify {

// The work of finding a number's digits grows with the square of its size.
constexpr std::size_t kLongestNumberBytes = 256;

// The decimal digits of an unsigned number whose most significant byte is the first.
std::string DigitsOf(std::string_view big_endian);

// The digits times a power of ten, as -12.50. Only what is far beyond any decimal type keeps its exponent, as 1E+900.
std::string SpellDecimal(bool is_negative, std::string_view digits, std::int64_t exponent);

}  // namespace limno::classify
