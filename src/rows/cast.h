#pragma once

#include <span>
#include <string>

#include "rows/column.h"
#include "rows/rows.h"
#include "rows/spelling.h"

namespace limno::rows {

// Fits the rows of one file to its dataset's columns. A value is cast only if it stays the same value: nothing is
// rounded, cut or dropped.
class Caster {
 public:
  // `row` must outlive it.
  Caster(const Column& row, Encoding encoding) : row_(row), encoding_(encoding) {}

  // The row with one item for each column, until the next call. Null if it does not fit, and then there is a reason.
  const Value* Cast(const Value& row);
  [[nodiscard]] const std::string& reason() const { return reason_; }

  // The columns in which a value did not fit and was left out, each with the number of such values.
  [[nodiscard]] const std::map<const Column*, std::uint64_t>& misfits() const { return misfits_; }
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
  static std::optional<std::string> PlainNumberOf(const Value& in, const Column& column);
  bool Misfit(const Column& column, std::string_view why, Value& out);
  bool Refuse(const Column& column, std::string_view why);

  const Column& row_;
  Encoding encoding_;
  Value cast_;
  RowTexts texts_;
  std::string reason_;
  std::map<const Column*, std::uint64_t> misfits_;
  bool needs_nanoseconds_ = false;
};

}  // namespace limno::rows
