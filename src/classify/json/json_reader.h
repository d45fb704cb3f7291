#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "classify/json/json_extent.h"
#include "classify/json/json_path.h"
#include "classify/json/json_records.h"
#include "classify/records/sample_draft.h"
#include "classify/records/sample_window.h"

namespace limno::classify {

// How a file's records lie in it, and what was wrong with them.
struct JsonSurvey {
  std::uint64_t records = 0;
  bool in_array = false;
  bool spans_lines = false;   // Some record does.
  bool shares_lines = false;  // With another record, or with a bracket of the array.
  bool only_objects = true;
  std::uint64_t header_lines = 0;  // Both count the line of the array's bracket.
  std::uint64_t footer_lines = 0;
  LineTally blank;
  LineTally malformed;
  LineTally misencoded;
  LineTally oddly_encoded;  // Those among them that are hardly in the legacy encoding either.
  bool cut_off = false;

  [[nodiscard]] bool one_object_a_line() const { return !spans_lines && !shares_lines && only_objects; }
};

// Finds the records in a sample of JSON, and hands each to a JsonRecords. No value but a record has to fit in memory.
class JsonReader {
 public:
  JsonReader(SampleWindow& window, JsonRecords& records) : window_(window), records_(records) {}

  // The top-level objects, or the elements of the top-level arrays.
  Result<JsonSurvey> ReadRecords() &&;
  // What the path matches in each top-level value.
  Result<JsonSurvey> ReadMatches(const JsonPath& path) &&;

 private:
  using Steps = std::span<const PathStep>;

  // The functions that return bool say whether reading can go on.
  Result<> ReadObjects();
  Result<bool> ReadWholeLine();
  Result<bool> ReadObject();
  Result<> SkipMalformed();
  Result<> ReadArrays();
  Result<> ReadTail();

  Result<bool> ReadMatchesIn(Steps steps);
  Result<bool> ReadChildren(Steps steps);
  Result<bool> ReadKey(const PathStep& step, bool& matches);
  Result<bool> ReadValue(bool is_record);

  Result<JsonExtent> Measure();
  Result<bool> AddRecord(std::string_view text);
  Result<char> SkipSpace();
  void CountBlankLines(std::uint64_t expected_breaks);
  bool Stop(bool cut_off);

  SampleWindow& window_;
  JsonRecords& records_;
  JsonSurvey survey_;
  std::uint64_t breaks_ = 0;  // Line ends passed since the last record or bracket.
  bool after_line_feed_ = false;
  bool in_tail_ = false;
};

}  // namespace limno::classify
