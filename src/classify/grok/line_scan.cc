#include "classify/grok/line_scan.h"

#include "base/text.h"
#include "classify/hive_classes.h"
#include "classify/text/encodings.h"

namespace limno::classify {
namespace {

constexpr std::uint64_t kLinesBeforeGivingUp = 50;

Result<> AddLine(LineScan& scan, std::string_view line, std::uint64_t number, const LineJudge& judge) {
  const bool is_blank = Trim(line).empty();
  const LineFit fit = is_blank ? LineFit::kNone : TRY(judge(line));
  if (fit == LineFit::kNone) {
    scan.blank += is_blank ? 1 : 0;
    scan.unmatched.Add(number);
    return {};
  }
  if (scan.matched++ == 0) scan.first_matches = scan.all_match();
  if (fit == LineFit::kBadValue) scan.bad_values.Add(number);
  return {};
}

Result<> AddLines(LineScan& scan, SampleWindow& window, const SampleLimits& limits, const LineJudge& judge,
                  std::uint64_t header_lines) {
  TRY(window.SkipBom());
  for (std::uint64_t number = 1; TRY(window.Need(1)); ++number) {
    if (window.Suffices(scan.passed) || (!limits.full_scan && scan.passed >= limits.records)) break;
    if (scan.matched == 0 && scan.passed >= kLinesBeforeGivingUp) return {};
    std::string_view text = TRY(window.PeekLine());
    window.Advance(text.size());
    if (number <= header_lines) continue;
    ++scan.passed;
    if (!limits.encoding.empty() && !IsValidUtf8(text)) scan.encoding = limits.encoding;
    TRY(AddLine(scan, TakeLine(text), number, judge));
  }
  if (scan.matched == 0) return {};
  for (std::string_view tail = TRY(window.TailLines()); !tail.empty();) {
    TRY(AddLine(scan, TakeLine(tail), LineTally::kInTail, judge));
  }
  return {};
}

}  // namespace

Result<LineScan> ScanLines(SampleWindow& window, const SampleLimits& limits, const LineJudge& judge,
                           std::uint64_t header_lines) {
  LineScan scan;
  const Result<> added = AddLines(scan, window, limits, judge, header_lines);
  if (!added && (scan.matched > 0 || added.error().kind != ErrorKind::kLimitExceeded)) {
    return std::unexpected(added.error());
  }
  return scan;
}

Storage RegexStorage(std::string_view regex) {
  Storage storage = TextStorage(kRegexSerde);
  storage.serde_parameters.emplace(kLineRegex, regex);
  return storage;
}

SampleDraft DraftOfLog(std::string_view format, Storage storage, Schema columns, const LineScan& scan) {
  SampleDraft draft(std::string(format), std::move(storage));
  draft.classification().binding = Binding::kByPosition;
  draft.classification().columns = std::move(columns);
  if (!scan.encoding.empty()) draft.classification().reading.settings.emplace(kEncodingSetting, scan.encoding);
  if (scan.unmatched.count() > 0) {
    draft.AddNote({.code = "log_unmatched_lines",
                   .severity = Severity::kError,
                   .cause = "some lines do not match the log's format",
                   .effect = "each is read as a row of NULLs",
                   .remedy = "filter those rows out, or describe the lines with a Grok classifier"},
                  scan.unmatched.Detail());
  }
  if (scan.bad_values.count() > 0) {
    draft.AddNote({.code = "grok_cast",
                   .severity = Severity::kError,
                   .cause = "some values do not fit the type that the Grok pattern casts them to",
                   .effect = "such a number is read as NULL, and such a boolean as false",
                   .remedy = "cast the field to a wider type, or not at all"},
                  scan.bad_values.Detail());
  }
  return draft;
}

}  // namespace limno::classify
