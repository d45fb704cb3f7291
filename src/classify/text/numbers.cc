#include "classify/text/numbers.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <ranges>

#include "base/text.h"
#include "schema/type.h"

namespace limno::classify {
namespace {

bool AreFourDigits(const char* bytes) {
  std::uint32_t word = 0;
  std::memcpy(&word, bytes, sizeof word);
  // A digit is 0x3?, and stays so when 6 is added.
  return (word & 0xF0F0F0F0) == 0x30303030 && ((word + 0x06060606) & 0xF0F0F0F0) == 0x30303030;
}

inline std::size_t TakeDigits(std::string_view& text) {
  std::size_t count = 0;
  while (count + 4 <= text.size() && AreFourDigits(&text[count])) count += 4;
  while (count < text.size() && IsDigit(text[count])) ++count;
  text.remove_prefix(count);
  return count;
}

bool Take(std::string_view& text, char one, char other) {
  if (text.empty() || (text.front() != one && text.front() != other)) return false;
  text.remove_prefix(1);
  return true;
}

// Takes each separator that is followed by exactly three digits.
std::size_t TakeGroups(std::string_view& text, char separator) {
  std::size_t groups = 0;
  for (std::string_view rest = text; Take(rest, separator, separator) && TakeDigits(rest) == 3; text = rest) ++groups;
  return groups;
}

// After the first digits of 1,5 or 1.234,5. Most numbers are told from these without a search.
bool HasCommaAhead(std::string_view rest) {
  if (rest.size() < 2) return false;
  return rest[0] == ',' || (rest.size() > 5 && (rest[4] == ',' || (rest[4] == rest[0] && rest.contains(','))));
}

// From the first digit that is not zero to the last. It may hold the point.
std::string_view SignificantPart(std::string_view text) {
  const auto is_filler = [](char c) { return c < '1' || c > '9'; };
  while (!text.empty() && is_filler(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_filler(text.back())) text.remove_suffix(1);
  return text;
}

}  // namespace

std::optional<NumberText> ReadNumber(std::string_view text) {
  NumberText number;
  Take(text, '-', '+');
  const bool zero_first = text.starts_with('0');
  number.whole_digits = TakeDigits(text);
  number.leading_zero = zero_first && number.whole_digits > 1;

  char point = '.';
  if (number.whole_digits > 0 && HasCommaAhead(text)) {
    const char separator = text.front();
    if (separator != ',' && separator != '.' && separator != ' ') return std::nullopt;
    const std::size_t groups = number.whole_digits <= 3 && !zero_first ? TakeGroups(text, separator) : 0;
    number.whole_digits += 3 * groups;
    if (separator == ',' && groups > 0) {
      number.comma = groups == 1 && text.empty() ? Comma::kEither : Comma::kGroups;
    } else {
      number.comma = Comma::kPoint;
      point = ',';
    }
  }
  number.point = Take(text, point, point);
  if (number.point) number.scale = TakeDigits(text);
  if (number.whole_digits + number.scale == 0 || (point == ',' && number.scale == 0)) return std::nullopt;

  number.exponent = Take(text, 'e', 'E');
  if (number.exponent) {
    Take(text, '-', '+');
    if (TakeDigits(text) == 0) return std::nullopt;
  }
  number.point_may_group = number.scale == 3 && number.whole_digits >= 1 && number.whole_digits <= 3 && !zero_first &&
                           number.comma == Comma::kNone && !number.exponent;
  return text.empty() ? std::optional(number) : std::nullopt;
}

std::size_t CountSignificantDigits(std::string_view text) {
  const std::string_view part = SignificantPart(text);
  return part.size() - (part.contains('.') ? 1 : 0);
}

bool FitsDouble(std::string_view text, const NumberText& number) {
  constexpr double kLargestExactWhole = 0x1p53;
  Take(text, '-', '+');
  const std::optional<double> value = ParseNumber<double>(text);
  if (!value || number.exponent) return value.has_value();
  if (!number.point) return *value < kLargestExactWhole;

  const std::size_t digits = CountSignificantDigits(text);
  std::array<char, 64> printed{};
  if (digits <= schema::kDigitsExactInDouble) return true;
  if (digits > printed.size() / 2) return false;
  char* const first = printed.data();
  const char* end =
      std::to_chars(first, first + printed.size(), *value, std::chars_format::scientific, static_cast<int>(digits) - 1)
          .ptr;
  std::string_view mantissa(first, end);
  mantissa = mantissa.substr(0, mantissa.find('e'));
  return std::ranges::equal(SignificantPart(text) | std::views::filter(IsDigit),
                            mantissa | std::views::filter(IsDigit));
}

}  // namespace limno::classify
