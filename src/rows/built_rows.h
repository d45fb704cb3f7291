#pragma once

#include <cstdint>
#include <forward_list>
#include <string>
#include <string_view>
#include <vector>

#include "classify/classifier.h"
#include "rows/rows.h"

// Most formats can be cut into rows only by parsing them. Their readers build each row whole, in the file's order, and
// leave casting and writing to the other threads.
namespace limno::rows {

// A row in the making, which owns its texts.
class BuiltRow {
 public:
  Value& value() { return value_; }
  [[nodiscard]] const Value& value() const { return value_; }
  // About the memory that it takes.
  [[nodiscard]] std::size_t bytes() const { return bytes_; }

  // A copy that lasts as long as the row, wherever that is moved.
  std::string_view Keep(std::string_view text);
  // Sets `out` to a copy of the text, which is binary unless it is UTF-8.
  void SetText(Value& out, std::string_view text);
  // Adds a null to a list or an object of this row. Fails with kLimitExceeded if the row has grown too large.
  Result<Value*> AddItem(Value& parent, std::string_view key = {});

 private:
  Value value_{.kind = Value::kObject};
  std::forward_list<std::string> texts_;  // None grows past its capacity.
  std::size_t bytes_ = sizeof(Value);
};

class BuiltRows final : public Piece {
 public:
  void Add(BuiltRow row, std::uint64_t place);
  // `row` has no value. Its texts are copied.
  void AddFault(SourceRow row);

  [[nodiscard]] bool empty() const { return rows_.empty(); }
  [[nodiscard]] bool is_full() const { return bytes_ >= kPieceBytes; }

  void Visit(const RowVisitor& visit) const override;

 private:
  struct Entry {
    BuiltRow built;
    SourceRow source;
  };

  std::vector<Entry> rows_;
  std::size_t bytes_ = 0;
};

class BuildingReader : public RowReader {
 public:
  Result<std::unique_ptr<Piece>> Next() final;

 private:
  // Takes a step through the file, which may add any few rows. False if it was the last.
  virtual Result<bool> Step(BuiltRows& rows) = 0;

  bool is_done_ = false;
};

// For a reader that shares its parser with a classifier: all of the file, in records as large as any format's.
const classify::SampleLimits& WholeFileLimits();
// For a file that unpacks to more than those limits allow.
Failure UnpacksWithoutEnd();

// The fault of the row at which a file stops making sense.
constexpr std::string_view kBreaksOff = "the file is damaged or cut off here, and no row behind this place can be read";

}  // namespace limno::rows
