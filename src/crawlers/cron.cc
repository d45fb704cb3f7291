#include "crawlers/cron.h"

#include <algorithm>
#include <ctime>
#include <span>

#include "base/text.h"

namespace limno::crawlers {
namespace {

constexpr std::string_view kMonths[] = {"January", "February", "March",     "April",   "May",      "June",
                                        "July",    "August",   "September", "October", "November", "December"};
constexpr std::string_view kWeekdays[] = {"Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"};
constexpr int kSunday = 1;
constexpr int kSaturday = 7;
constexpr int kLastDay = 32;

struct Bounds {
  std::string_view name;
  int low;
  int high;
  std::span<const std::string_view> names;

  [[nodiscard]] Result<int> Value(std::string_view text) const {
    const auto named =
        std::ranges::find_if(names, [&](std::string_view it) { return EqualsIgnoringCase(it.substr(0, 3), text); });
    const int value =
        named != names.end() ? low + static_cast<int>(named - names.begin()) : ParseNumber<int>(text).value_or(-1);
    if (value >= low && value <= high) return value;
    return Fail(ErrorKind::kInvalidInput, "Invalid schedule: '{}' is not a value of {} ({} to {})", Truncate(text, 40),
                name, low, high);
  }

  [[nodiscard]] std::string Word(int value) const {
    return names.empty() ? std::to_string(value) : std::string(names[static_cast<std::size_t>(value - low)]);
  }
};

constexpr Bounds kBounds[] = {{"minutes", 0, 59},
                              {"hours", 0, 23},
                              {"day-of-month", 1, 31},
                              {"month", 1, 12, kMonths},
                              {"day-of-week", 1, 7, kWeekdays},
                              {"year", 1970, 2199}};

Failure Malformed(std::string_view why) {
  return Fail(ErrorKind::kInvalidInput, "Invalid schedule: {}", why)
      .Fix("write cron(Minutes Hours Day-of-month Month Day-of-week Year), such as cron(0 2 * * ? *)");
}

}  // namespace

Result<Cron> Cron::Parse(std::string_view expression) {
  if (!EqualsIgnoringCase(expression.substr(0, 5), "cron(") || !expression.ends_with(')'))
    return Malformed("it is not a cron expression");
  std::vector<std::string_view> fields = Split(expression.substr(5, expression.size() - 6), ' ');
  std::erase(fields, "");
  if (fields.size() != 6) return Malformed("it does not have six fields");
  Cron cron;
  for (const Field field : {kMinutes, kHours, kMonth, kYear}) TRY(cron.ParseField(field, fields[field]));
  TRY(cron.ParseDays(ToUpper(fields[kDayOfMonth]), ToUpper(fields[kDayOfWeek])));
  return cron;
}

Result<> Cron::ParseField(Field field, std::string_view text) {
  const Bounds& bounds = kBounds[field];
  for (const std::string_view item : Split(text, ',')) {
    const std::string_view range = item.substr(0, item.find('/'));
    const int step = range == item ? 1 : ParseNumber<int>(item.substr(range.size() + 1)).value_or(0);
    const int size = bounds.high - bounds.low + 1;
    if (step < 1 || step > size) return Malformed(fmt::format("a step of {} must be from 1 to {}", bounds.name, size));
    const std::string_view from = range.substr(0, range.find('-'));
    const int first = range == "*" ? bounds.low : TRY(bounds.Value(from));
    const int last = from != range                   ? TRY(bounds.Value(range.substr(from.size() + 1)))
                     : range == "*" || range != item ? bounds.high
                                                     : first;
    // A range may wrap around, as FRI-MON does.
    for (int i = 0; i <= (last - first + size) % size; i += step)
      values_[field].set(static_cast<std::size_t>((first - bounds.low + i) % size));
  }
  return {};
}

Result<> Cron::ParseDays(std::string_view of_month, std::string_view of_week) {
  using enum DayRule;
  if ((of_month == "?") == (of_week == "?")) return Malformed("exactly one of the two day fields must be ?");
  if (of_month == "L") {
    day_rule_ = kLastOfMonth;
  } else if (of_month.ends_with('W')) {
    day_rule_ = kNearestWeekday;
    day_ = of_month == "LW" ? kLastDay : TRY(kBounds[kDayOfMonth].Value(of_month.substr(0, of_month.size() - 1)));
  } else if (of_month != "?") {
    return ParseField(kDayOfMonth, of_month);
  } else if (const std::size_t hash = of_week.find('#'); hash != std::string_view::npos) {
    day_rule_ = kNthSuchDay;
    day_ = TRY(kBounds[kDayOfWeek].Value(of_week.substr(0, hash)));
    nth_ = TRY(Bounds{"the week", 1, 5}.Value(of_week.substr(hash + 1)));
  } else if (of_week.size() > 1 && of_week.ends_with('L')) {
    day_rule_ = kLastSuchDay;
    day_ = TRY(kBounds[kDayOfWeek].Value(of_week.substr(0, of_week.size() - 1)));
  } else {
    day_rule_ = kDaysOfWeek;
    return ParseField(kDayOfWeek, of_week == "L" ? "7" : of_week);
  }
  return {};
}

bool Cron::Has(Field field, int value) const {
  return value >= kBounds[field].low && value <= kBounds[field].high &&
         values_[field][static_cast<std::size_t>(value - kBounds[field].low)];
}

bool Cron::FiresOn(int year, int month, int day, int weekday) const {
  if (!Has(kYear, year) || !Has(kMonth, month)) return false;
  const int last = DaysInMonth(year, month);
  switch (day_rule_) {
    case DayRule::kDaysOfMonth:
      return Has(kDayOfMonth, day);
    case DayRule::kLastOfMonth:
      return day == last;
    case DayRule::kDaysOfWeek:
      return Has(kDayOfWeek, weekday);
    case DayRule::kLastSuchDay:
      return weekday == day_ && day + 7 > last;
    case DayRule::kNthSuchDay:
      return weekday == day_ && (day + 6) / 7 == nth_;
    case DayRule::kNearestWeekday:
      break;
  }
  // The nearest weekday never lies in another month.
  const int wanted = day_ == kLastDay ? last : day_;
  const int its_weekday = ((weekday - 1 + wanted - day) % 7 + 7) % 7 + 1;
  const int shift = its_weekday == kSaturday ? (wanted == 1 ? 2 : -1)
                    : its_weekday == kSunday ? (wanted == last ? -2 : 1)
                                             : 0;
  return wanted <= last && day == wanted + shift;
}

std::optional<Millis> Cron::NextAfter(Millis time) const {
  for (Millis midnight = time / kDay * kDay;; midnight += kDay) {
    const std::time_t seconds = midnight / kSecond;
    std::tm date{};
    gmtime_r(&seconds, &date);
    if (date.tm_year + 1900 > kBounds[kYear].high) return std::nullopt;
    if (!FiresOn(date.tm_year + 1900, date.tm_mon + 1, date.tm_mday, date.tm_wday + 1)) continue;
    for (int minute = 0; minute < 24 * 60; ++minute) {
      const Millis firing = midnight + minute * kMinute;
      if (firing > time && Has(kHours, minute / 60) && Has(kMinutes, minute % 60)) return firing;
    }
  }
}

// Empty if the field allows all.
std::string Cron::ValuesInWords(Field field) const {
  const Bounds& bounds = kBounds[field];
  std::vector<std::string> runs;
  for (int first = bounds.low; first <= bounds.high; ++first) {
    if (!Has(field, first)) continue;
    int last = first;
    while (Has(field, last + 1)) ++last;
    if (first == bounds.low && last == bounds.high) return "";
    runs.push_back(last > first + 1 ? bounds.Word(first) + " to " + bounds.Word(last) : bounds.Word(first));
    if (last > first + 1) first = last;
  }
  return Join(runs, ", ");
}

std::string Cron::InWords() const {
  const std::string minutes = ValuesInWords(kMinutes);
  const std::string hours = ValuesInWords(kHours);
  const std::size_t count = values_[kMinutes].count();
  const int step = 60 / static_cast<int>(count);
  bool is_regular = count > 1 && 60 % count == 0;
  for (int minute = 0; minute < 60; minute += step) is_regular = is_regular && Has(kMinutes, minute);
  std::string words = count == 60  ? "Every minute"
                      : is_regular ? fmt::format("Every {} minutes", step)
                                   : "At minute " + minutes;
  if (count == 1 && values_[kHours].count() == 1) {
    words = fmt::format("At {:0>2}:{:0>2} UTC", hours, minutes);
  } else if (!hours.empty() || !is_regular) {
    words += hours.empty() ? " of every hour" : fmt::format(" in the hours {} UTC", hours);
  }
  constexpr std::string_view kOrdinals[] = {"", "first", "second", "third", "fourth", "fifth"};
  const auto after = [](std::string_view lead, const std::string& values) {
    return values.empty() ? "" : std::string(lead) + values;
  };
  using enum DayRule;
  const std::string days =
      day_rule_ == kDaysOfMonth   ? after("on day ", ValuesInWords(kDayOfMonth))
      : day_rule_ == kDaysOfWeek  ? after("on ", ValuesInWords(kDayOfWeek))
      : day_rule_ == kLastOfMonth ? "on the last day of the month"
      : day_rule_ == kNearestWeekday
          ? (day_ == kLastDay ? "on the last weekday of the month"
                              : fmt::format("on the weekday nearest to day {}", day_))
          : fmt::format("on the {} {} of the month", day_rule_ == kLastSuchDay ? "last" : kOrdinals[nth_],
                        kBounds[kDayOfWeek].Word(day_));
  return words + ", " + (days.empty() ? "every day" : days) + after(", in ", ValuesInWords(kMonth)) +
         after(", in ", ValuesInWords(kYear));
}

}  // namespace limno::crawlers
