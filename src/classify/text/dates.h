#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace limno::classify {

// A spelling that starts with the year, and so can be given to a SerDe as a pattern without any guess.
struct DateLayout {
  enum Precision : std::uint8_t { kDays, kMinutes, kSeconds, kMillis, kMicros, kNanos, kPrecisions };
  enum Zone : std::uint8_t { kLocal, kOffset, kSpacedOffset, kUtcWord, kZones };
  static constexpr std::size_t kCount = 4 * std::size_t{kPrecisions} * kZones;

  bool slashes = false;
  bool with_t = false;
  Precision precision = kDays;
  Zone zone = kLocal;

  static DateLayout At(std::size_t index);
  [[nodiscard]] std::size_t index() const {
    return (std::size_t{zone} * kPrecisions + precision) * 4 + (slashes ? 2 : 0) + (with_t ? 1 : 0);
  }
  [[nodiscard]] bool is_default_timestamp() const { return !slashes && precision >= kSeconds && zone == kLocal; }
  [[nodiscard]] std::string JodaPattern() const;
};

// kPlain: the year comes first, or the month is a word.
enum class DateOrder : std::uint8_t { kPlain, kDayFirst, kMonthFirst, kEither };

struct DateText {
  DateOrder order = DateOrder::kPlain;
  bool has_time = false;
  std::optional<DateLayout> layout;
  std::optional<std::uint8_t> short_year;  // If it has only two digits.
  std::uint8_t first_part = 0;
};

// As POSIX reads a year of two digits: from 1969 to 2068.
constexpr int kFirstShortYear = 69;
constexpr int FullYear(int short_year) { return short_year + (short_year >= kFirstShortYear ? 1900 : 2000); }

// Reads a day of the calendar, perhaps with a time, if that is the whole text.
std::optional<DateText> ReadDate(std::string_view text);

// 2024-01-02
bool IsIsoDate(std::string_view text);
// 2024-01-02T03:04:05, or with a space; a fraction and Z or an offset may follow.
bool IsIsoTimestamp(std::string_view text);

}  // namespace limno::classify
