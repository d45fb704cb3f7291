#pragma once

#include <span>
#include <string>

#include "rows/column.h"
#include "rows/rows.h"
#include "rows/spelling.h"

namespace limno::rows {

// Fits the rows of one file to its dataset's columns. A value is cast only if it stays the same value: nothing is
// rounded, cut or dropped. True is 1.
class Caster {
 public:
  // `row` and `spellings` must outlive it.
  Caster(const Column& row, std::span<const Spelling> spellings, Encoding encoding)
      : row_(row), spellings_(spellings), encoding_(encoding) {}

  // The row with one item for each column, until the next call. Null if it does not fit, and then there is a reason.
  const Value* Cast(const Value& row);
  [[nodiscard]] const std::string& reason() const { return reason_; }

  // Whether a timestamp was finer than the encoding, so that the file has to be written again.
  [[nodiscard]] bool needs_nanoseconds() const { return needs_nanoseconds_; }

 private:
  bool Cast(const Value& in, const Column& column, Value& out);
  bool ToStruct(const Value& in, const Column& column, Value& out);
  bool ToArray(const Value& in, const Column& column, Value& out);
  bool ToMap(const Value& in, const Column& column, Value& out);
  bool ToString(const Value& in, const Column& column, Value& out);
  bool ToScalar(const Value& in, const Column& column, Value& out);
  bool ToNumber(const Value& in, const Column& column, Value& out);
  bool ToTime(const Value& in, const Column& column, Value& out);
  std::optional<std::string> PlainNumberOf(const Value& in, const Column& column);
  bool Refuse(const Column& column, std::string_view why);

  const Column& row_;
  std::span<const Spelling> spellings_;
  Encoding encoding_;
  Spelling spelling_;  // Of the column at hand.
  Value cast_;
  RowTexts texts_;
  std::string reason_;
  bool needs_nanoseconds_ = false;
};

}  // namespace limno::rows
