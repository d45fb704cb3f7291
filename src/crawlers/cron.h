#pragma once

#include <array>
#include <bitset>
#include <optional>
#include <string>
#include <string_view>

#include "base/clock.h"
#include "base/result.h"

namespace limno::crawlers {

// Glue's cron(Minutes Hours Day-of-month Month Day-of-week Year), in UTC.
class Cron {
 public:
  static Result<Cron> Parse(std::string_view expression);

  // The first firing after `time`, if there is one.
  [[nodiscard]] std::optional<Millis> NextAfter(Millis time) const;

  // "At 02:30 UTC, on Monday to Friday"
  [[nodiscard]] std::string InWords() const;

 private:
  enum Field : std::uint8_t { kMinutes, kHours, kDayOfMonth, kMonth, kDayOfWeek, kYear };
  enum class DayRule : std::uint8_t {
    kDaysOfMonth,
    kLastOfMonth,
    kNearestWeekday,
    kDaysOfWeek,
    kLastSuchDay,
    kNthSuchDay
  };

  Result<> ParseField(Field field, std::string_view text);
  Result<> ParseDays(std::string_view of_month, std::string_view of_week);
  [[nodiscard]] bool Has(Field field, int value) const;
  [[nodiscard]] bool FiresOn(int year, int month, int day, int weekday) const;
  [[nodiscard]] std::string ValuesInWords(Field field) const;

  std::array<std::bitset<256>, 6> values_;  // By field, counted from its lowest value.
  DayRule day_rule_ = DayRule::kDaysOfMonth;
  int day_ = 0;  // For the rules about one day.
  int nth_ = 0;
};

}  // namespace limno::crawlers
