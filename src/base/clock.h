#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace limno {

// Milliseconds since 1970, UTC.
using Millis = std::int64_t;

constexpr Millis kSecond = 1000;
constexpr Millis kMinute = 60 * kSecond;
constexpr Millis kHour = 60 * kMinute;
constexpr Millis kDay = 24 * kHour;

Millis Now();
void Sleep(Millis duration);

// Patterns are those of strftime.
std::string FormatTime(Millis time, const char* pattern = "%Y-%m-%dT%H:%M:%SZ");
std::optional<Millis> ParseTime(std::string_view text, const char* pattern);

constexpr int DaysInMonth(int year, int month) {
  if (month == 2) return year % 4 == 0 && (year % 100 != 0 || year % 400 == 0) ? 29 : 28;
  return month == 4 || month == 6 || month == 9 || month == 11 ? 30 : 31;
}

constexpr bool IsRealDate(int year, int month, int day) {
  return month >= 1 && month <= 12 && day >= 1 && day <= DaysInMonth(year, month);
}

}  // namespace limno
