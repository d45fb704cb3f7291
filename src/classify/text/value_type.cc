#include "classify/text/value_type.h"

#include <algorithm>
#include <array>
#include <bit>

#include "base/text.h"

namespace limno::classify {
namespace {

constexpr auto kNullSpellings = std::to_array<std::string_view>(
    {"NA",    "N/A", "n/a", "N/a", "na",  "n.a.", "N.A.", "#N/A", "<NA>", "NULL", "null", "Null", "(null)", "\\N",
     "\\\\N", "NaN", "nan", "NAN", "NaT", "None", "none", "NONE", "nil",  "-",    "--",   "?",    "."});

constexpr std::size_t kBigintDigits = 19;
constexpr std::size_t kLeastPhoneDigits = 7;
constexpr std::size_t kDigitsOfPrintedDouble = 17;
// This many long values that a double keeps are no chance: the column was printed from doubles.
constexpr std::uint32_t kProofOfDoubles = 32;

template <class Integer>
std::optional<Integer> ParseSigned(std::string_view cell) {
  return ParseNumber<Integer>(cell.substr(cell.front() == '+' ? 1 : 0));
}

bool HasSign(std::string_view cell) { return cell.contains('+') || cell.contains('-'); }

// Part numbers and hashes may be digits around an E. Programs print 4.1e3, 1e+05 or 1e3.
bool IsLikeCode(std::string_view cell, const NumberText& number) {
  if (!number.exponent || number.point || HasSign(cell)) return false;
  return number.whole_digits > 1 || cell.contains('E');
}

std::string WithoutSeparators(std::string_view cell, Comma comma) {
  std::string plain(cell);
  std::erase_if(plain, [&](char c) { return c == ' ' || c == (comma == Comma::kPoint ? '.' : ','); });
  std::ranges::replace(plain, ',', '.');
  return plain;
}

}  // namespace

bool IsNullSpelling(std::string_view cell) { return std::ranges::contains(kNullSpellings, cell); }

inline bool ValueType::MayOutgrowInt(std::string_view cell) const {
  constexpr std::string_view kLargestInt = "2147483647";
  if (cell.size() < kLargestInt.size() || Saw(kBeyondInt | kFraction)) return false;
  return cell.size() > kLargestInt.size() || cell > kLargestInt;
}

inline bool ValueType::IsLikeEarlierNumbers(std::string_view cell) const {
  if (cell.size() > schema::kDigitsExactInDouble || MayOutgrowInt(cell)) return false;
  if (cell.front() == '-' && Saw(kMinusSign)) cell.remove_prefix(1);
  const std::string_view rest(std::ranges::find_if_not(cell, IsDigit), cell.end());
  const std::size_t whole_digits = cell.size() - rest.size();
  if (whole_digits == 0 || whole_digits > whole_digits_ || (whole_digits > 1 && cell.front() == '0')) return false;
  if (rest.empty()) return Saw(cell.front() == '0' ? kWhole : kPlainWhole);
  const bool may_group = rest.size() == 4 && whole_digits <= 3 && cell.front() != '0';
  return Saw(may_group ? kDotEither : kDotIsPoint) && rest.front() == '.' && rest.size() - 1 <= scale_ &&
         std::ranges::all_of(rest.substr(1), IsDigit);
}

bool ValueType::AddSureNumber(std::string_view text) {
  seen_ |= kSureNumber;
  return IsLikeEarlierNumbers(text) || AddNumber(text);
}

void ValueType::AddCell(std::string_view cell) {
  // Most cells tell nothing that those above them did not.
  if (seen_ == kBoolean ? cell != "true" && cell != "false" : !IsLikeEarlierNumbers(cell)) AddAnyCell(cell);
}

void ValueType::AddAnyCell(std::string_view cell) {
  const std::string_view value = IsSpace(cell.front()) || IsSpace(cell.back()) ? Trim(cell) : cell;
  if (value.empty()) return;
  const bool known = Saw(kDate) ? AddDate(value) : AddNumber(value) || AddDate(value);
  if (!known && IsNullSpelling(value)) {
    if (null_spelling_.empty()) null_spelling_ = *std::ranges::find(kNullSpellings, value);
    return;
  }
  if (!known && !AddWord(value)) seen_ |= kText;
  if (value.size() != cell.size()) seen_ |= kPadded;
  if (int{Saw(kBoolean)} + int{Saw(kWhole | kFraction)} + int{Saw(kDate)} > 1) seen_ |= kText;
  if (Saw(kCommaIsPoint) && Saw(kCommaGroups)) seen_ |= kText;
  if (Saw(kCommaIsPoint) && Saw(kDotIsPoint) && Saw(kCommaEither | kDotEither)) seen_ |= kText;
}

inline bool ValueType::AddNumber(std::string_view cell) {
  const std::optional<NumberText> number = ReadNumber(cell);
  if (!number) return false;
  if (number->leading_zero) seen_ |= kText;
  if (cell.front() == '+') seen_ |= kPlusSign;
  if (cell.front() == '-') seen_ |= kMinusSign;
  if (number->exponent) seen_ |= kFloating;
  if (IsLikeCode(cell, *number)) {
    seen_ |= kLikeCode;
  } else if (number->point || cell.front() == '-' || (number->exponent && HasSign(cell))) {
    seen_ |= kSureNumber;
  }
  seen_ |= number->point || number->exponent ? kFraction : kWhole;
  if (number->point && number->comma != Comma::kPoint) seen_ |= number->point_may_group ? kDotEither : kDotIsPoint;
  whole_digits_ = std::max(whole_digits_, number->whole_digits);
  scale_ = std::max(scale_, number->scale);

  if (number->comma == Comma::kNone) {
    if (!number->point && !number->exponent && cell != "0" && cell != "-0") seen_ |= kPlainWhole;
    AddMagnitude(cell, *number);
    return true;
  }
  if (number->comma == Comma::kPoint) seen_ |= kCommaIsPoint;
  if (number->comma == Comma::kGroups) seen_ |= kCommaGroups;
  if (number->comma == Comma::kEither) {
    seen_ |= kCommaEither;
    ++either_commas_;
  }
  AddMagnitude(WithoutSeparators(cell, number->comma), *number);
  return true;
}

// Notices the types that cannot hold the number.
inline void ValueType::AddMagnitude(std::string_view plain, const NumberText& number) {
  if (MayOutgrowInt(plain) && !ParseSigned<std::int32_t>(plain)) seen_ |= kBeyondInt;
  if (number.exponent) {
    if (!FitsDouble(plain, number)) seen_ |= kText;
    return;
  }
  const std::size_t digits = number.whole_digits + number.scale;
  if (digits <= schema::kDigitsExactInDouble) return;
  if (!number.point && !ParseSigned<std::int64_t>(plain)) seen_ |= kBeyondBigint;
  const bool trusted = printed_doubles_ >= kProofOfDoubles && number.point &&
                       (digits <= kDigitsOfPrintedDouble || CountSignificantDigits(plain) <= kDigitsOfPrintedDouble);
  if (trusted || Saw(kBeyondDouble)) return;
  if (!FitsDouble(plain, number)) seen_ |= kBeyondDouble;
  if (number.point) ++printed_doubles_;
}

inline bool ValueType::AddDate(std::string_view cell) {
  const std::optional<DateText> date = ReadDate(cell);
  if (!date) return false;
  seen_ |= date->has_time ? kDate | kTime : kDate;
  if (date->order == DateOrder::kDayFirst) seen_ |= kDayFirst;
  if (date->order == DateOrder::kMonthFirst) seen_ |= kMonthFirst;
  if (date->order == DateOrder::kEither) seen_ |= kEitherFirst;
  if (date->short_year) AddShortYear(*date);
  if (date->layout) {
    layouts_[date->layout->index()] = true;
  } else {
    seen_ |= kUnparsed;
  }
  return true;
}

void ValueType::AddShortYear(const DateText& date) {
  constexpr int kLastDay = 31;
  // Birthdays of the last century are as likely as due dates in this one.
  constexpr int kFirstYearInDoubt = 40;
  const int year = *date.short_year;
  if (year >= kFirstYearInDoubt && year < kFirstShortYear) seen_ |= kOpenCentury;
  const bool may_be_day = year <= kLastDay && (date.order == DateOrder::kDayFirst || date.order == DateOrder::kEither);
  short_years_ |= 1U << (may_be_day ? year : 0);
  first_parts_ |= 1U << date.first_part;
}

// Days vary more than years do: 24/01/13, 24/01/14, 24/01/15.
bool ValueType::MayStartWithYear() const {
  return (short_years_ & 1) == 0 && std::popcount(short_years_) > std::popcount(first_parts_);
}

bool ValueType::AddWord(std::string_view cell) {
  if (EqualsIgnoringCase(cell, "true") || EqualsIgnoringCase(cell, "false")) {
    seen_ |= kBoolean;
    return true;
  }
  for (const std::string_view unbroken_space : {"\u00A0", "\u202F"}) {
    if (cell.contains(unbroken_space)) return AddNumber(ReplaceAll(cell, unbroken_space, " "));
  }
  if (cell.front() == '-' || cell.front() == '+') cell.remove_prefix(1);
  if (!EqualsIgnoringCase(cell, "inf") && !EqualsIgnoringCase(cell, "infinity")) return false;
  seen_ |= cell == "Infinity" ? kFraction | kFloating : kFraction | kFloating | kUnparsed;
  return true;
}

Spelling ValueType::spelling() const {
  if (DataType().kind() == schema::TypeKind::kString) return {};
  return {.decimal_comma = Saw(kCommaIsPoint),
          .decimal_point = Saw(kCommaGroups | kDotIsPoint),
          .day_first = Saw(kDayFirst) && !MayStartWithYear(),
          .month_first = Saw(kMonthFirst)};
}

void ValueType::Adopt(Spelling others) {
  if (Saw(kCommaEither | kDotEither) && !Saw(kCommaGroups) && !has_sure_point()) {
    // A point elsewhere may be a program's, as in coordinates. A decimal comma is always the locale's.
    if (others.decimal_comma) {
      seen_ |= kCommaIsPoint;
    } else if (others.decimal_point && Saw(kCommaEither)) {
      seen_ |= kCommaGroups;
    }
  }
  if (Saw(kEitherFirst) && !Saw(kDayFirst | kMonthFirst) && others.day_first != others.month_first) {
    seen_ |= others.day_first ? kDayFirst : kMonthFirst;
  }
}

bool ValueType::suggests_groups() const {
  constexpr std::uint32_t kLeastCommas = 3;
  return !is_text() && either_commas_ >= kLeastCommas && Saw(kPlainWhole) && !Saw(kCommaIsPoint);
}

schema::Type ValueType::NumberType() const {
  if (Saw(kLikeCode) && !Saw(kSureNumber)) return schema::TypeKind::kString;
  if (!Saw(kFraction | kCommaIsPoint) && (!Saw(kCommaEither) || Saw(kCommaGroups))) {
    const bool are_differences = Saw(kMinusSign) && whole_digits_ < kLeastPhoneDigits;
    if (Saw(kPlusSign) && !are_differences) return schema::TypeKind::kString;  // Telephone numbers.
    if (Saw(kBeyondBigint)) return schema::TypeKind::kString;
    if (Saw(kBeyondDouble)) return schema::Type::LongBigint();
    return Saw(kBeyondInt) ? schema::Type::WideBigint() : schema::TypeKind::kBigint;
  }
  if (!Saw(kBeyondDouble)) return schema::TypeKind::kDouble;
  if (Saw(kFloating) || whole_digits_ + scale_ > schema::kMaxDecimalPrecision) return schema::TypeKind::kString;
  // Rows beyond the sample get the room that a bigint would give them.
  const std::size_t precision = std::max(whole_digits_, kBigintDigits) + scale_;
  return schema::Type::Decimal(std::min(static_cast<int>(precision), schema::kMaxDecimalPrecision),
                               static_cast<int>(scale_));
}

schema::Type ValueType::DataType() const {
  if (is_text()) return schema::TypeKind::kString;
  if (Saw(kBoolean)) return schema::TypeKind::kBoolean;
  if (Saw(kWhole | kFraction)) return NumberType();
  if (Saw(kDate)) return Saw(kTime) ? schema::TypeKind::kTimestamp : schema::TypeKind::kDate;
  return {};
}

Obstacle ValueType::obstacle() const {
  const schema::TypeKind kind = DataType().kind();
  if (kind == schema::TypeKind::kString) return Obstacle::kNone;
  if (Saw(kCommaIsPoint)) return Obstacle::kDecimalComma;
  if (Saw(kCommaGroups | kCommaEither)) return Obstacle::kThousandsSeparator;
  if (Saw(kOpenCentury) || MayStartWithYear()) return Obstacle::kYear;
  if (Saw(kDayFirst) == Saw(kMonthFirst) && Saw(kDayFirst | kEitherFirst)) return Obstacle::kDayOrMonth;
  if (Saw(kUnparsed)) return Obstacle::kSpelling;
  // Only timestamps can be given a pattern.
  if (kind == schema::TypeKind::kDate && layouts_[DateLayout{.slashes = true}.index()]) return Obstacle::kSpelling;
  return Saw(kPadded) && kind != schema::TypeKind::kDouble ? Obstacle::kPadding : Obstacle::kNone;
}

schema::Type ValueType::declared() const {
  return obstacle() == Obstacle::kNone ? DataType() : schema::TypeKind::kString;
}

schema::Type ValueType::inferred() const {
  const Obstacle why = obstacle();
  const bool orders_conflict = Saw(kDayFirst) && Saw(kMonthFirst);
  return why == Obstacle::kNone || why == Obstacle::kYear || orders_conflict ? schema::Type() : DataType();
}

std::set<std::string> ValueType::timestamp_formats() const {
  std::set<std::string> patterns;
  if (declared().kind() != schema::TypeKind::kTimestamp) return patterns;
  for (std::size_t i = 0; i < layouts_.size(); ++i) {
    const DateLayout layout = DateLayout::At(i);
    if (layouts_[i] && !layout.is_default_timestamp()) patterns.insert(layout.JodaPattern());
  }
  return patterns;
}

}  // namespace limno::classify
