#include "classify/ion/ion_time.h"

#include <algorithm>
#include <chrono>

#include "base/text.h"

namespace limno::classify::ion {
namespace {

// Takes the mark and the two digits behind it, if the text starts with them.
bool TakePart(std::string_view& text, char mark, int& part) {
  if (text.size() < 3 || text[0] != mark || !AllDigits(text.substr(1, 2))) return false;
  part = (text[1] - '0') * 10 + (text[2] - '0');
  text.remove_prefix(3);
  return true;
}

int TakeOffset(std::string_view& text) {
  int hours = 0;
  int minutes = 0;
  const bool is_behind = TakePart(text, '-', hours);
  if (is_behind || TakePart(text, '+', hours)) TakePart(text, ':', minutes);
  return (hours * 60 + minutes) * (is_behind ? -1 : 1);
}

}  // namespace

std::optional<Scalar> TimestampOf(const CivilTime& time) {
  namespace chrono = std::chrono;
  constexpr std::size_t kDigitsOfNanos = 9;
  if (time.month > 12 || time.day > 31) return std::nullopt;
  const chrono::year_month_day day = chrono::year(time.year) / time.month / time.day;
  if (!day.ok()) return std::nullopt;
  const chrono::sys_seconds moment = chrono::sys_days(day) + chrono::hours(time.hour) +
                                     chrono::minutes(time.minute - time.offset_minutes) + chrono::seconds(time.second);
  std::string nanos(time.fraction.substr(0, kDigitsOfNanos));
  nanos.resize(kDigitsOfNanos, '0');
  return Scalar{.kind = Scalar::kTimestamp,
                .integer = moment.time_since_epoch().count(),
                .nanos = ParseNumber<std::int32_t>(nanos).value_or(0)};
}

std::optional<Scalar> ParseTimestamp(std::string_view text) {
  constexpr std::size_t kYearDigits = 4;
  if (text.size() <= kYearDigits || !AllDigits(text.substr(0, kYearDigits))) return std::nullopt;
  CivilTime time{.year = ParseNumber<int>(text.substr(0, kYearDigits)).value_or(1)};
  text.remove_prefix(kYearDigits);
  const bool has_day = TakePart(text, '-', time.month) && TakePart(text, '-', time.day);
  const bool has_time = has_day && TakePart(text, 'T', time.hour) && TakePart(text, ':', time.minute);
  if (has_time && TakePart(text, ':', time.second) && text.starts_with('.')) {
    text.remove_prefix(1);
    time.fraction = {text.begin(), std::ranges::find_if_not(text, IsDigit)};
    text.remove_prefix(time.fraction.size());
  }
  if (has_time) time.offset_minutes = TakeOffset(text);
  const bool is_whole = text.empty() || text == (has_time ? "Z" : "T");
  return is_whole ? TimestampOf(time) : std::nullopt;
}

}  // namespace limno::classify::ion
