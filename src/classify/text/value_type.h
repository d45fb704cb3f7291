#pragma once

#include <bitset>
#include <cstdint>
#include <set>
#include <string>
#include <string_view>

#include "classify/classification.h"
#include "classify/text/dates.h"
#include "classify/text/numbers.h"
#include "schema/type.h"

namespace limno::classify {

// Why a column is declared as string although its values are something else.
enum class Obstacle : std::uint8_t {
  kNone,
  kDecimalComma,
  kThousandsSeparator,
  kPadding,
  kDayOrMonth,  // Every date reads both ways, as 01/02/2024 does, or they disagree.
  kYear,        // Dates such as 24/01/13 leave the place or the century of their year in doubt.
  kSpelling,    // The SerDe does not parse it, or would drop digits.
};

// The type of a column of text cells. Empty cells and spellings of null do not change it.
class ValueType {
 public:
  void Add(std::string_view cell) {
    if (!is_text() && !cell.empty()) AddCell(cell);
  }

  // For text that its format marks as a number. False if it is none.
  bool AddSureNumber(std::string_view text);

  // No further cell can change the result.
  [[nodiscard]] bool is_text() const { return (seen_ & kText) != 0; }

  // What LazySimpleSerDe reads correctly; kNull if there was no value.
  [[nodiscard]] schema::Type declared() const;
  // What the data is, where that differs; otherwise kNull. Values that read both ways need a `spelling` to have it.
  [[nodiscard]] schema::Type inferred() const;
  [[nodiscard]] Obstacle obstacle() const;

  // What the cells show about those among them that read both ways.
  [[nodiscard]] Spelling spelling() const;
  // Settles what the cells leave open by what the file's other columns show. Call this after the last cell.
  void Adopt(Spelling others);
  // Whether each comma has three digits behind it while smaller numbers have none, as with thousands separators.
  [[nodiscard]] bool suggests_groups() const;
  [[nodiscard]] bool has_sure_point() const { return !is_text() && Saw(kDotIsPoint | kCommaIsPoint | kFloating); }
  [[nodiscard]] bool has_short_years() const { return !is_text() && short_years_ != 0; }

  // The most digits before and after the point, if all numbers are written out.
  [[nodiscard]] std::optional<std::pair<std::size_t, std::size_t>> digits() const {
    return Saw(kFloating) ? std::nullopt : std::optional(std::pair(whole_digits_, scale_));
  }

  // The Joda patterns that a column declared as timestamp needs beyond the SerDe's own.
  [[nodiscard]] std::set<std::string> timestamp_formats() const;
  // The first stand-in for a missing value, such as NA. Empty if there was none, or the column is text.
  [[nodiscard]] std::string_view null_spelling() const { return is_text() ? "" : null_spelling_; }

 private:
  enum Seen : std::uint32_t {
    kText = 1U << 0,
    kPadded = 1U << 1,
    kBoolean = 1U << 2,

    kWhole = 1U << 3,
    kFraction = 1U << 4,
    kFloating = 1U << 5,  // An exponent or an infinity, which no decimal holds.
    kPlusSign = 1U << 6,
    kBeyondDouble = 1U << 7,
    kBeyondBigint = 1U << 8,
    kCommaIsPoint = 1U << 9,
    kCommaGroups = 1U << 10,
    kCommaEither = 1U << 11,
    kUnparsed = 1U << 12,

    kDate = 1U << 13,
    kTime = 1U << 14,
    kDayFirst = 1U << 15,
    kMonthFirst = 1U << 16,
    kEitherFirst = 1U << 17,

    kDotIsPoint = 1U << 18,  // One that cannot be a thousands separator.
    kMinusSign = 1U << 19,
    kBeyondInt = 1U << 20,
    kDotEither = 1U << 21,
    kPlainWhole = 1U << 22,  // Other than 0, and without a separator.
    kLikeCode = 1U << 23,    // 41E2
    kSureNumber = 1U << 24,
    kOpenCentury = 1U << 25,
  };

  [[nodiscard]] bool Saw(std::uint32_t any) const { return (seen_ & any) != 0; }
  [[nodiscard]] schema::Type DataType() const;
  [[nodiscard]] schema::Type NumberType() const;

  [[nodiscard]] bool MayStartWithYear() const;

  // Whether the cell could be the first whole number that an int cannot hold.
  [[nodiscard]] bool MayOutgrowInt(std::string_view cell) const;
  [[nodiscard]] bool IsLikeEarlierNumbers(std::string_view cell) const;
  void AddCell(std::string_view cell);
  void AddAnyCell(std::string_view cell);
  bool AddNumber(std::string_view cell);
  void AddMagnitude(std::string_view plain, const NumberText& number);
  void AddShortYear(const DateText& date);
  bool AddDate(std::string_view cell);
  bool AddWord(std::string_view cell);

  std::uint32_t seen_ = 0;
  std::uint32_t printed_doubles_ = 0;
  std::uint32_t either_commas_ = 0;
  // Of dates with a short year, one bit for each value. Bit 0 stands for the years that no day could be.
  std::uint32_t short_years_ = 0;
  std::uint32_t first_parts_ = 0;
  std::size_t whole_digits_ = 0;
  std::size_t scale_ = 0;
  std::bitset<DateLayout::kCount> layouts_;
  std::string_view null_spelling_;  // Of a constant.
};

// NA, NULL, \N, n/a, - and the like. The empty cell is not among them.
bool IsNullSpelling(std::string_view cell);

}  // namespace limno::classify
