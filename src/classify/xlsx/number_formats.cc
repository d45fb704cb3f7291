#include "classify/xlsx/number_formats.h"

#include <fmt/format.h>

#include <chrono>
#include <cmath>

#include "base/text.h"

namespace limno::classify::xlsx {
namespace {

constexpr std::int64_t kMillisInDay = 86'400'000;

// The code's letters in lower case, without literal text, colours and locales. Elapsed time, as [h], stays.
std::string PlaceholdersOf(std::string_view code) {
  std::string letters;
  while (!code.empty()) {
    const char first = code.front();
    std::size_t size = 1;
    if (first == '"' || first == '[') {
      size = std::min(code.find(first == '"' ? '"' : ']', 1), code.size() - 1) + 1;
      const std::string bracket = ToLower(code.substr(0, size));
      if (first == '[' && bracket.find_first_not_of("[hms]") == std::string::npos) letters += 'h';
    } else if (first == '\\' || first == '_' || first == '*') {
      size = std::min<std::size_t>(2, code.size());
    } else {
      letters += ToLower(first);
    }
    code.remove_prefix(size);
  }
  return letters;
}

std::string SpellTime(std::int64_t millis) {
  const std::int64_t seconds = millis / 1000;
  const std::string time = fmt::format("{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
  return millis % 1000 == 0 ? time : fmt::format("{}.{:03}", time, millis % 1000);
}

std::chrono::year_month_day DayOf(std::int64_t count, bool counts_from_1904) {
  using namespace std::chrono;
  // Excel takes 1900 for a leap year, so the days before March of that year count from one day later.
  constexpr std::int64_t kFirstOfMarch1900 = 61;
  if (counts_from_1904) return sys_days(1904y / January / 1) + days(count);
  return sys_days(1899y / December / 30) + days(count < kFirstOfMarch1900 && count >= 0 ? count + 1 : count);
}

}  // namespace

NumberFormat BuiltInFormat(int id) {
  const auto is_in = [id](int first, int last) { return id >= first && id <= last; };
  if (is_in(18, 21) || is_in(32, 33) || is_in(45, 47)) return NumberFormat::kTime;
  const bool is_east_asian_date = is_in(27, 36) || is_in(50, 58);
  return is_in(14, 22) || is_east_asian_date ? NumberFormat::kDate : NumberFormat::kNumber;
}

NumberFormat FormatOfCode(std::string_view code) {
  const std::string letters = PlaceholdersOf(code);
  const auto has_any = [&](std::string_view these) { return letters.find_first_of(these) != std::string::npos; };
  if (letters.contains("general") || letters.contains("standard") || has_any("#?")) return NumberFormat::kNumber;
  if (has_any("yd")) return NumberFormat::kDate;
  if (has_any("hs")) return NumberFormat::kTime;
  return has_any("m") && !has_any("0") ? NumberFormat::kDate : NumberFormat::kNumber;
}

std::optional<std::string> SpellDays(double days, NumberFormat format, bool counts_from_1904) {
  constexpr double kDaysOfTenThousandYears = 3'652'425;
  constexpr double kLongestDuration = 1000;  // In days. A time format on more hides the day of a timestamp.
  if (!(std::abs(days) < kDaysOfTenThousandYears)) return std::nullopt;
  const std::int64_t millis = std::llround(days * kMillisInDay);
  if (format == NumberFormat::kTime && std::abs(days) < kLongestDuration) {
    return (millis < 0 ? "-" : "") + SpellTime(std::abs(millis));
  }
  const std::int64_t time = (millis % kMillisInDay + kMillisInDay) % kMillisInDay;
  const std::chrono::year_month_day day = DayOf((millis - time) / kMillisInDay, counts_from_1904);
  const int year{day.year()};
  if (year < 1 || year > 9999) return std::nullopt;
  const std::string date = fmt::format("{:04}-{:02}-{:02}", year, unsigned{day.month()}, unsigned{day.day()});
  return time == 0 ? date : date + ' ' + SpellTime(time);
}

}  // namespace limno::classify::xlsx
