#include "classify/json/json_reader.h"

#include <utility>

#include "base/json.h"
#include "base/text.h"
#include "classify/text/encodings.h"

namespace limno::classify {
namespace {

constexpr char kEnd = '\0';
constexpr std::size_t kLookAhead = 64;
constexpr std::uint64_t kMalformedBeforeGivingUp = 8;

// Without its blanks, and without the comma that the SerDe ignores.
std::string_view RecordOn(std::string_view line) {
  if (line.starts_with('{') && line.ends_with('}')) return line;
  line = Trim(line);
  return line.ends_with(',') ? Trim(line.substr(0, line.size() - 1)) : line;
}

// Anything else makes the object the first cell of delimited text, or part of a log line.
bool MayFollowObject(std::string_view text) {
  std::size_t at = text.find_first_not_of(" \t");
  if (at != std::string_view::npos && text[at] == ',') at = text.find_first_not_of(" \t", at + 1);
  return at == std::string_view::npos || text[at] == '\n' || text[at] == '\r' || text[at] == '{';
}

}  // namespace

Result<JsonSurvey> JsonReader::ReadRecords() && {
  TRY(window_.SkipBom());
  survey_.in_array = TRY(SkipSpace()) == '[';
  TRY(survey_.in_array ? ReadArrays() : ReadObjects());
  if (survey_.records > 0 && survey_.one_object_a_line()) TRY(ReadTail());
  return survey_;
}

Result<JsonSurvey> JsonReader::ReadMatches(const JsonPath& path) && {
  TRY(window_.SkipBom());
  while (!window_.Suffices(survey_.records) && TRY(SkipSpace()) != kEnd && TRY(ReadMatchesIn(path))) {
  }
  return survey_;
}

Result<> JsonReader::ReadObjects() {
  CountBlankLines(0);
  while (!window_.at_end() && !window_.Suffices(survey_.records)) {
    if (survey_.records == 0 && survey_.malformed.count() >= kMalformedBeforeGivingUp) break;
    const bool read = (after_line_feed_ && survey_.one_object_a_line() && TRY(ReadWholeLine())) || TRY(ReadObject());
    if (!read) TRY(SkipMalformed());
    if (TRY(SkipSpace()) == ',' && breaks_ == 0) {
      window_.Advance(1);
      TRY(SkipSpace());
    }
    survey_.shares_lines |= breaks_ == 0 && !window_.at_end();
    CountBlankLines(1);
  }
  return {};
}

// The common case needs no measuring: a line is a record.
Result<bool> JsonReader::ReadWholeLine() {
  const std::size_t size = window_.rest().find('\n');
  if (size == std::string_view::npos) return false;
  const std::string_view record = RecordOn(window_.rest().substr(0, size));
  if (!record.starts_with('{') || !record.ends_with('}') || !TRY(AddRecord(record))) return false;
  window_.Advance(size);
  return true;
}

Result<bool> JsonReader::ReadObject() {
  if (!window_.rest().starts_with('{')) return false;
  const JsonExtent extent = TRY(Measure());
  if (extent.status == JsonExtent::kUnfinished && !Trim(window_.rest()).ends_with('}')) survey_.cut_off = true;
  if (extent.status != JsonExtent::kWhole || !MayFollowObject(window_.rest().substr(extent.size, kLookAhead))) {
    return false;
  }
  const std::string_view record = window_.rest().substr(0, extent.size);
  if (!TRY(AddRecord(record))) return false;
  survey_.spans_lines |= record.contains('\n');
  window_.Advance(extent.size);
  return true;
}

// Stops at the end of the last line before one that may start a record.
Result<> JsonReader::SkipMalformed() {
  survey_.malformed.Add(window_.LineNumber());
  const bool by_line = survey_.records > 0 && !survey_.spans_lines;
  while (true) {
    const std::size_t size = TRY(window_.PeekLine()).size();
    const bool is_last = !TRY(window_.Need(size + 1));
    if (is_last || by_line || window_.rest()[size] == '{' || window_.Suffices(survey_.records)) {
      window_.Advance(window_.rest()[size - 1] == '\n' ? size - 1 : size);
      return {};
    }
    window_.Advance(size);
    // An indented line belongs to the same record.
    if (!IsSpace(window_.rest().front()) && survey_.records == 0) survey_.malformed.Add(window_.LineNumber());
    if (survey_.records == 0 && survey_.malformed.count() >= kMalformedBeforeGivingUp) return {};
  }
}

Result<> JsonReader::ReadArrays() {
  const PathStep every_element{.kind = PathStep::kEveryElement};
  survey_.header_lines = breaks_ + 1;
  survey_.footer_lines = 1;
  while (TRY(ReadChildren({&every_element, 1}))) {
    const char next = TRY(SkipSpace());
    if (window_.at_end()) {
      survey_.footer_lines = std::max<std::uint64_t>(breaks_, 1);
      break;
    }
    survey_.shares_lines = true;
    if (next == '{' && survey_.records > 0) return ReadObjects();
    if (next != '[') {
      // An array with text behind it is the first cell of something else.
      if (breaks_ == 0 || !survey_.only_objects) survey_.records = 0;
      Stop(false);
      break;
    }
  }
  return {};
}

Result<> JsonReader::ReadTail() {
  if (window_.at_end() || (survey_.in_array && survey_.malformed.count() > 0)) return {};
  std::string_view tail = TRY(window_.TailLines());
  if (tail.empty()) return {};
  in_tail_ = true;
  const std::uint64_t records = survey_.records;
  bool closed = false;
  while (!tail.empty()) {
    const std::string_view record = RecordOn(TakeLine(tail));
    if (closed && record.empty()) {
      ++survey_.footer_lines;
    } else if (record.empty()) {
      survey_.blank.Add(LineTally::kInTail);
    } else if (survey_.in_array && record == "]") {
      closed = true;
    } else if (!record.starts_with('{') || !TRY(AddRecord(record))) {
      survey_.shares_lines |= survey_.in_array && record.ends_with("}]");
      if (survey_.shares_lines) break;
      survey_.malformed.Add(LineTally::kInTail);
      survey_.cut_off |= tail.empty() && record.starts_with('{') && !record.ends_with('}');
    }
  }
  survey_.cut_off |= survey_.in_array && !closed && !survey_.shares_lines;
  survey_.records = records;  // The estimate scales the records that the window passed.
  return {};
}

Result<bool> JsonReader::ReadMatchesIn(Steps steps) {
  if (steps.empty()) return ReadValue(true);
  const PathStep::Kind kind = steps.front().kind;
  const bool enters_object = kind == PathStep::kMember || kind == PathStep::kEveryChild;
  const bool enters =
      window_.rest().starts_with('{') ? enters_object : window_.rest().starts_with('[') && kind != PathStep::kMember;
  return enters ? ReadChildren(steps) : ReadValue(false);
}

Result<bool> JsonReader::ReadChildren(Steps steps) {
  const PathStep& step = steps.front();
  const bool is_object = window_.rest().starts_with('{');
  const char closer = is_object ? '}' : ']';
  window_.Advance(1);
  breaks_ = 0;
  for (std::uint64_t index = 0;; ++index) {
    char next = TRY(SkipSpace());
    if (index > 0 && next != closer) {
      if (next != ',') return Stop(window_.at_end());
      survey_.shares_lines |= breaks_ > 0;
      window_.Advance(1);
      next = TRY(SkipSpace());
    }
    survey_.shares_lines |= breaks_ == 0;
    CountBlankLines(1);
    if (next == closer) break;
    if (window_.Suffices(survey_.records)) return false;
    bool matches = step.kind != PathStep::kIndex || step.index == index;
    if (is_object && !TRY(ReadKey(step, matches))) return false;
    if (!TRY(matches ? ReadMatchesIn(steps.subspan(1)) : ReadValue(false))) return false;
  }
  window_.Advance(1);
  return true;
}

Result<bool> JsonReader::ReadKey(const PathStep& step, bool& matches) {
  const JsonExtent extent = TRY(Measure());
  if (extent.status != JsonExtent::kWhole || !window_.rest().starts_with('"')) {
    return Stop(extent.status == JsonExtent::kUnfinished);
  }
  const std::string_view key = window_.rest().substr(0, extent.size);
  matches = step.kind == PathStep::kEveryChild ||
            (key.contains('\\') ? Json::Parse(key) == Json(step.name) : key.substr(1, key.size() - 2) == step.name);
  window_.Advance(extent.size);
  if (TRY(SkipSpace()) != ':') return Stop(window_.at_end());
  window_.Advance(1);
  TRY(SkipSpace());
  return true;
}

Result<bool> JsonReader::ReadValue(bool is_record) {
  const JsonExtent extent = TRY(Measure());
  if (extent.status != JsonExtent::kWhole) return Stop(extent.status == JsonExtent::kUnfinished);
  const std::string_view value = window_.rest().substr(0, extent.size);
  if (is_record) {
    if (!TRY(AddRecord(value))) {
      Stop(false);
      if (!value.starts_with('{') || survey_.malformed.count() > survey_.records + 1) return false;
    }
    survey_.only_objects &= value.starts_with('{');
    survey_.spans_lines |= value.contains('\n');
  }
  window_.Advance(extent.size);
  return true;
}

// Brings the next value into view, with a little of what follows it.
Result<JsonExtent> JsonReader::Measure() {
  JsonExtent extent = MeasureJsonValue(window_.rest());
  while (extent.status == JsonExtent::kUnfinished && TRY(window_.Grow())) extent = MeasureJsonValue(window_.rest());
  if (extent.status == JsonExtent::kTooDeep) return TooDeep();
  if (extent.status == JsonExtent::kWhole) TRY(window_.Need(extent.size + kLookAhead));
  return extent;
}

Result<bool> JsonReader::AddRecord(std::string_view text) {
  const JsonRecords::Outcome outcome = records_.Add(text);
  if (outcome == JsonRecords::kPastLimit) return records_.shape().LimitError();
  if (outcome == JsonRecords::kMalformed) return false;
  if (outcome == JsonRecords::kAddedDespiteEncoding) {
    const std::uint64_t line = in_tail_ ? LineTally::kInTail : window_.LineNumber();
    survey_.misencoded.Add(line);
    if (IsOddAsLegacy(text)) survey_.oddly_encoded.Add(line);
  }
  ++survey_.records;
  return true;
}

// Returns the next character.
Result<char> JsonReader::SkipSpace() {
  for (char previous = ' ';;) {
    if (window_.rest().empty() && (window_.Suffices(0) || !TRY(window_.Grow()))) return kEnd;
    const char c = window_.rest().front();
    if (!IsSpace(c)) {
      after_line_feed_ = previous == '\n';
      return c;
    }
    if (c == '\r' || (c == '\n' && previous != '\r')) ++breaks_;
    previous = c;
    window_.Advance(1);
  }
}

void JsonReader::CountBlankLines(std::uint64_t expected_breaks) {
  const std::uint64_t breaks = std::exchange(breaks_, 0);
  if (breaks <= expected_breaks) return;
  const std::uint64_t blank = breaks - expected_breaks;
  survey_.blank.Add(std::max(window_.LineNumber(), blank + 1) - blank, blank);
}

bool JsonReader::Stop(bool cut_off) {
  survey_.cut_off |= cut_off;
  survey_.malformed.Add(window_.LineNumber());
  return false;
}

}  // namespace limno::classify
