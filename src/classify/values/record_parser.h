#pragma once

#include <cstdint>
#include <string_view>

#include "base/result.h"

// Formats whose values carry their own types, as BSON's and Ion's do, have one parser each. A crawl listens to it for
// the types, and the row engine for the values.
namespace limno::classify {

struct Scalar {
  enum Kind : std::uint8_t {
    kNull,
    kBoolean,  // In `integer`, as are the next two.
    kInteger,
    kTimestamp,  // Seconds since 1970 in UTC, with `nanos`.
    kDouble,
    kDecimal,  // In `text`, as are the next two. See SpellDecimal.
    kText,
    kBinary,
  };

  Kind kind = kNull;
  std::int64_t integer = 0;
  std::int32_t nanos = 0;
  double real = 0;
  std::string_view text;  // Lasts only for the call.
};

// Hears each record as one object. A failure is a limit, and ends the reading.
class ValueListener {
 public:
  virtual ~ValueListener() = default;

  // The record before it may not have been finished.
  virtual void StartRecord() = 0;
  virtual Result<> OpenObject() = 0;
  virtual Result<> OpenList() = 0;
  // Comes before each value of an object.
  virtual Result<> Key(std::string_view name) = 0;
  virtual Result<> Add(const Scalar& value) = 0;
  virtual void Close() = 0;
};

// The column for a record that is no object.
constexpr std::string_view kWholeRecordColumn = "record";

struct Parsed {
  enum Kind : std::uint8_t {
    kEnd,
    kObject,
    kOtherValue,  // It was reported as the member kWholeRecordColumn of an object.
    kDamage,
    kNoRecord,  // Such as a table of symbols.
  };

  Kind kind = kEnd;
  std::uint64_t offset = 0;  // Of damage.
  std::uint64_t line = 0;    // Only in text.
  std::string_view text;     // Of damage in text, if reading goes on behind it. Lasts until the next call.

  [[nodiscard]] bool is_record() const { return kind == kObject || kind == kOtherValue; }
};

class RecordParser {
 public:
  virtual ~RecordParser() = default;

  // Where nothing can be found behind damage, the end follows it.
  virtual Result<Parsed> Next(ValueListener& listener) = 0;
};

}  // namespace limno::classify
