#include "classify/values/decimals.h"

#include <fmt/format.h>

#include <algorithm>

namespace limno::classify {

std::string DigitsOf(std::string_view big_endian) {
  std::string digits = "0";  // The least significant first.
  for (const char byte : big_endian) {
    int carry = static_cast<std::uint8_t>(byte);
    for (char& digit : digits) {
      carry += (digit - '0') * 256;
      digit = static_cast<char>('0' + carry % 10);
      carry /= 10;
    }
    for (; carry > 0; carry /= 10) digits += static_cast<char>('0' + carry % 10);
  }
  std::ranges::reverse(digits);
  return digits;
}

std::string SpellDecimal(bool is_negative, std::string_view digits, std::int64_t exponent) {
  constexpr std::int64_t kMostZeros = 100;
  digits.remove_prefix(std::min(digits.find_first_not_of('0'), digits.size()));
  const bool is_zero = digits.empty();
  const std::string_view sign = is_negative && !is_zero ? "-" : "";
  if (exponent > kMostZeros || exponent < -kMostZeros) {
    return is_zero ? "0" : fmt::format("{}{}E{:+}", sign, digits, exponent);
  }
  std::string text(digits);
  if (exponent > 0 && !is_zero) text.append(exponent, '0');
  const auto scale = static_cast<std::size_t>(std::max<std::int64_t>(-exponent, 0));
  if (text.size() <= scale) text.insert(0, scale + 1 - text.size(), '0');
  if (scale > 0) text.insert(text.size() - scale, ".");
  return text.insert(0, sign);
}

}  // namespace limno::classify
