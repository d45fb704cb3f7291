#include "classify/text/value_type.h"

#include <algorithm>
#include <array>

#include "base/text.h"
#include "classify/text/numbers.h"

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

}  // namespace

bool IsNullSpelling(std::string_view cell) { return std::ranges::contains(kNullSpellings, cell); }

inline bool ValueType::IsLikeEarlierNumbers(std::string_view cell) const {
  if (cell.size() > schema::kDigitsExactInDouble || MayOutgrowInt(cell)) return false;
  if (cell.front() == '-' && Saw(kMinusSign)) cell.remove_prefix(1);
  const std::string_view rest(std::ranges::find_if_not(cell, IsDigit), cell.end());
  const std::size_t whole_digits = cell.size() - rest.size();
  if (whole_digits == 0 || whole_digits > whole_digits_ || (whole_digits > 1 && cell.front() == '0')) return false;
  if (rest.empty()) return Saw(kWhole);
  return Saw(kSurePoint) && rest.front() == '.' && rest.size() - 1 <= scale_ &&
         std::ranges::all_of(rest.substr(1), IsDigit);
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
}

inline bool ValueType::AddNumber(std::string_view cell) {
  const std::optional<NumberText> number = ReadNumber(cell);
  if (!number) return false;
  if (number->leading_zero) seen_ |= kText;
  if (cell.front() == '+') seen_ |= kPlusSign;
  if (cell.front() == '-') seen_ |= kMinusSign;
  if (number->exponent) seen_ |= kFloating;
  if (number->point && !number->point_may_group) seen_ |= kSurePoint;
  seen_ |= number->point || number->exponent ? kFraction : kWhole;
  whole_digits_ = std::max(whole_digits_, number->whole_digits);
  scale_ = std::max(scale_, number->scale);

  if (number->comma == Comma::kNone && MayOutgrowInt(cell) && !ParseSigned<std::int32_t>(cell)) seen_ |= kBeyondInt;

  const std::size_t digits = number->whole_digits + number->scale;
  if (number->comma != Comma::kNone) {
    seen_ |= number->comma == Comma::kPoint    ? kCommaIsPoint
             : number->comma == Comma::kGroups ? kCommaGroups
                                               : kCommaEither;
  } else if (number->exponent) {
    if (!FitsDouble(cell, *number)) seen_ |= kText;
  } else if (digits > schema::kDigitsExactInDouble) {
    if (!number->point && !ParseSigned<std::int64_t>(cell)) seen_ |= kBeyondBigint;
    const bool trusted = printed_doubles_ >= kProofOfDoubles && number->point &&
                         (digits <= kDigitsOfPrintedDouble || CountSignificantDigits(cell) <= kDigitsOfPrintedDouble);
    if (trusted || Saw(kBeyondDouble)) return true;
    if (!FitsDouble(cell, *number)) seen_ |= kBeyondDouble;
    if (number->point) ++printed_doubles_;
  }
  return true;
}

inline bool ValueType::AddDate(std::string_view cell) {
  const std::optional<DateText> date = ReadDate(cell);
  if (!date) return false;
  seen_ |= date->has_time ? kDate | kTime : kDate;
  if (date->order == DateOrder::kDayFirst) seen_ |= kDayFirst;
  if (date->order == DateOrder::kMonthFirst) seen_ |= kMonthFirst;
  if (date->order == DateOrder::kEither) seen_ |= kEitherFirst;
  if (date->layout) {
    layouts_[date->layout->index()] = true;
  } else {
    seen_ |= kUnparsed;
  }
  return true;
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

schema::Type ValueType::NumberType() const {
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
  return why == Obstacle::kNone || why == Obstacle::kDayOrMonth ? schema::Type() : DataType();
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
