#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "classify/records/sample_draft.h"
#include "classify/records/sample_window.h"

namespace limno::classify {

// The SerDe parameter of a log's regular expression. Where RegexSerDe cannot be given it, it is in `Reading::settings`,
// beside the numbers of the columns' groups.
constexpr std::string_view kLineRegex = "input.regex";
constexpr std::string_view kLineGroups = "groups";
// The table parameter of a pattern that a user wrote.
constexpr std::string_view kGrokPattern = "grokPattern";

enum class LineFit : std::uint8_t { kNone, kBadValue, kWhole };
using LineJudge = std::function<Result<LineFit>(std::string_view line)>;

// How well a log's lines fit one format.
struct LineScan {
  std::uint64_t passed = 0;  // By the window. The others count the file's tail too.
  std::uint64_t matched = 0;
  std::uint64_t blank = 0;
  LineTally unmatched;  // With the blank ones.
  LineTally bad_values;
  bool first_matches = false;
  std::string encoding;  // The one that the limits name, if a line is not UTF-8.

  [[nodiscard]] bool all_match() const { return unmatched.count() == blank; }
  [[nodiscard]] bool mostly_matches() const { return matched >= unmatched.count() - blank; }
};

// Judges the sample's lines below the header. A file is given up early if nothing matches, and then passes no limit.
Result<LineScan> ScanLines(SampleWindow& window, const SampleLimits& limits, const LineJudge& judge,
                           std::uint64_t header_lines = 0);

// For RegexSerDe, whose groups are the columns.
Storage RegexStorage(std::string_view regex);

SampleDraft DraftOfLog(std::string_view format, Storage storage, Schema columns, const LineScan& scan);

}  // namespace limno::classify
