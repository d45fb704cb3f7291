#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "base/finding.h"

namespace limno::classify::csv {

// What can be odd about delimited text. Each has a note.
enum class Oddity : std::uint8_t {
  kWideEncoding,
  kNotUtf8,
  kNamedEncoding,
  kEncodingInDoubt,
  kLongDelimiter,
  kAlignedColumns,
  kMultilineRecord,
  kUnclosedQuote,
  kStrayQuote,
  kQuotesIgnored,
  kLongRow,
  kShortRow,
  kBlankLine,
  kEmptyRow,
  kTotalRow,
  kCommentLine,
  kRepeatedHeader,
  kSeveralTables,
  kMissingNames,
  kTitle,
  kFooter,
  kDecimalComma,
  kFormattedNumber,
  kTrimmedValue,
  kAmbiguousDate,
  kAmbiguousNumber,
  kEscapedValue,
  kSpacedDelimiter,
  kRowNames,
  kShortYear,
  kAmbiguousYear,
};

// Each with the first place where it was seen, such as "line 41".
using Oddities = std::map<Oddity, std::string>;

Note NoteFor(Oddity oddity);

}  // namespace limno::classify::csv
