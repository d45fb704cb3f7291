#include "classify/text/dates.h"

#include <algorithm>
#include <array>

#include "base/clock.h"
#include "base/text.h"

namespace limno::classify {
namespace {

constexpr std::size_t kIsoDateSize = 10;

// A run of digits, or a month's name.
struct Part {
  int value = 0;
  std::size_t digits = 0;

  [[nodiscard]] bool is_name() const { return digits == 0 && value > 0; }
  [[nodiscard]] bool is_short() const { return digits == 1 || digits == 2; }
};

class Cursor {
 public:
  explicit Cursor(std::string_view text) : rest_(text) {}

  [[nodiscard]] bool at_end() const { return rest_.empty(); }
  [[nodiscard]] char next() const { return at_end() ? '\0' : rest_.front(); }

  bool Take(char c) {
    if (!rest_.starts_with(c)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  bool TakeWord(std::string_view word) {
    if (!EqualsIgnoringCase(rest_.substr(0, word.size()), word)) return false;
    rest_.remove_prefix(word.size());
    return true;
  }

  Part TakeDigits(std::size_t most) {
    Part part;
    for (; part.digits < most && IsDigit(next()); ++part.digits, rest_.remove_prefix(1)) {
      part.value = part.value * 10 + (next() - '0');
    }
    return part;
  }

  bool TakeBelow(int limit) {
    if (rest_.size() < 2 || !IsDigit(rest_[0]) || !IsDigit(rest_[1])) return false;
    const int value = (rest_[0] - '0') * 10 + (rest_[1] - '0');
    rest_.remove_prefix(2);
    return value < limit;
  }

  Part TakePart() {
    static constexpr auto kMonths =
        std::to_array<std::string_view>({"january", "february", "march", "april", "may", "june", "july", "august",
                                         "september", "october", "november", "december"});
    if (!IsLetter(next())) return TakeDigits(4);
    for (std::size_t i = 0; i < kMonths.size(); ++i) {
      if (kMonths[i].front() != ToLower(next())) continue;
      if (TakeWord(kMonths[i]) || TakeWord(kMonths[i].substr(0, 3))) return {.value = static_cast<int>(i) + 1};
    }
    return {};
  }

 private:
  std::string_view rest_;
};

// By far the most common spelling, so it is read by position.
bool StartsWithIsoDay(std::string_view text) {
  if (text.size() < kIsoDateSize || text[4] != '-' || text[7] != '-') return false;
  bool all_digits = true;
  const auto pair = [&](std::size_t at) {
    all_digits = all_digits && IsDigit(text[at]) && IsDigit(text[at + 1]);
    return (text[at] - '0') * 10 + (text[at + 1] - '0');
  };
  return IsRealDate(pair(0) * 100 + pair(2), pair(5), pair(8)) && all_digits;
}

std::optional<DateText> TakeDay(Cursor& in) {
  const Part first = in.TakePart();
  const char separator = in.next();
  if (separator != '-' && separator != '/' && separator != '.' && separator != ' ') return std::nullopt;
  in.Take(separator);
  const Part second = in.TakePart();
  if (first.is_name()) in.Take(',');
  if (!in.Take(separator)) return std::nullopt;
  const Part third = in.TakeDigits(4);

  if (first.digits == 4) {
    if (separator == ' ' || !second.is_short() || !third.is_short()) return std::nullopt;
    if (!IsRealDate(first.value, second.value, third.value)) return std::nullopt;
    return separator == '.' ? DateText{} : DateText{.layout = DateLayout{.slashes = separator == '/'}};
  }
  if (third.digits != 2 && third.digits != 4) return std::nullopt;
  const bool day_first = first.is_short() && second.digits <= 2 && IsRealDate(third.value, second.value, first.value);
  const bool month_first = second.is_short() && first.digits <= 2 && IsRealDate(third.value, first.value, second.value);
  if (!day_first && !month_first) return std::nullopt;
  DateText date{.first_part = static_cast<std::uint8_t>(first.value)};
  if (third.digits == 2) date.short_year = static_cast<std::uint8_t>(third.value);
  if (first.is_name() || second.is_name()) return date;
  // 1.2.10 is a version.
  if (separator == ' ' || (separator == '.' && third.digits == 2 && first.digits + second.digits < 4)) {
    return std::nullopt;
  }
  date.order = !month_first ? DateOrder::kDayFirst : !day_first ? DateOrder::kMonthFirst : DateOrder::kEither;
  return date;
}

bool TakeTime(Cursor& in, DateLayout& layout) {
  const Part hour = in.TakeDigits(2);
  if (hour.digits == 0 || hour.value > 23 || !in.Take(':') || !in.TakeBelow(60)) return false;
  layout.precision = DateLayout::kMinutes;
  if (!in.Take(':')) return true;
  layout.precision = DateLayout::kSeconds;
  if (!in.TakeBelow(60)) return false;
  if (!in.Take('.')) return true;
  const std::size_t digits = in.TakeDigits(9).digits;
  layout.precision = digits > 6 ? DateLayout::kNanos : digits > 3 ? DateLayout::kMicros : DateLayout::kMillis;
  return digits > 0;
}

bool TakeZone(Cursor& in, DateLayout& layout) {
  const bool spaced = in.Take(' ');
  layout.zone = spaced ? DateLayout::kSpacedOffset : DateLayout::kOffset;
  if (in.Take('Z')) return true;
  if (spaced && in.TakeWord("UTC")) {
    layout.zone = DateLayout::kUtcWord;
    return true;
  }
  if (!(in.Take('+') || in.Take('-')) || !in.TakeBelow(24)) return false;
  if (in.at_end()) return true;
  in.Take(':');
  return in.TakeBelow(60);
}

}  // namespace

DateLayout DateLayout::At(std::size_t index) {
  return {.slashes = (index & 2) != 0,
          .with_t = (index & 1) != 0,
          .precision = static_cast<Precision>(index / 4 % kPrecisions),
          .zone = static_cast<Zone>(index / 4 / kPrecisions)};
}

std::string DateLayout::JodaPattern() const {
  static constexpr std::array kTimes = {
      "", "HH:mm", "HH:mm:ss", "HH:mm:ss.SSS", "HH:mm:ss.SSSSSS", "HH:mm:ss.SSSSSSSSS"};
  static constexpr std::array kZoneSuffixes = {"", "Z", " Z", " 'UTC'"};
  std::string pattern = slashes ? "yyyy/MM/dd" : "yyyy-MM-dd";
  if (precision != kDays) pattern += with_t ? "'T'" : " ";
  return pattern + kTimes[precision] + kZoneSuffixes[zone];
}

std::optional<DateText> ReadDate(std::string_view text) {
  const bool is_iso = StartsWithIsoDay(text);
  Cursor in(text.substr(is_iso ? kIsoDateSize : 0));
  std::optional<DateText> date = is_iso ? DateText{.layout = DateLayout{}} : TakeDay(in);
  if (!date || in.at_end()) return date;

  DateLayout layout = date->layout.value_or(DateLayout{});
  layout.with_t = in.Take('T');
  if (!(layout.with_t || in.Take(' ')) || !TakeTime(in, layout)) return std::nullopt;
  date->has_time = true;
  if (!in.at_end() && (in.TakeWord(" AM") || in.TakeWord(" PM"))) date->layout.reset();
  if (!in.at_end() && (!TakeZone(in, layout) || !in.at_end())) return std::nullopt;
  if (date->layout) date->layout = layout;
  return date;
}

bool IsIsoDate(std::string_view text) { return text.size() == kIsoDateSize && StartsWithIsoDay(text); }

bool IsIsoTimestamp(std::string_view text) {
  if (text.size() < std::string_view("2024-01-02T03:04:05").size() || text[4] != '-' || text[13] != ':') return false;
  const std::optional<DateText> date = ReadDate(text);
  return date && date->layout && date->layout->precision >= DateLayout::kSeconds &&
         date->layout->zone <= DateLayout::kOffset;
}

}  // namespace limno::classify
