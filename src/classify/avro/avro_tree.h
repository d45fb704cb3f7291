#pragma once

#include <cstdint>
#include <deque>
#include <string_view>
#include <vector>

#include "base/json.h"

namespace limno::classify {

// One type of an Avro schema. A name is resolved to its definition, so a record may lead back to itself.
struct AvroType {
  enum Kind : std::uint8_t {
    kNull,
    kBoolean,
    kInt,
    kLong,
    kFloat,
    kDouble,
    kBytes,
    kString,
    kFixed,
    kEnum,
    kArray,
    kMap,
    kRecord,
    kUnion,
  };

  // A logical type that is unknown, or does not fit what is stored, is kPlain, as the specification asks.
  enum Meaning : std::uint8_t {
    kPlain,
    kDate,
    kTime,
    kTimestamp,
    kRecentTimestamp,  // Local, or in nanoseconds.
    kDecimal,
    kBigDecimal,  // Each value has a scale of its own.
    kUuid,
    kDuration,
    kChar,
    kVarchar,
  };

  struct Child {
    const AvroType* type = nullptr;
    std::string_view name;
    std::string_view doc;
  };

  Kind kind = kNull;
  Meaning meaning = kPlain;
  std::int64_t ticks = 1;  // In a second, of times and timestamps.
  int precision = 0;       // Also the length of a char or varchar.
  int scale = 0;
  std::int64_t size = 0;        // Of kFixed.
  std::vector<Child> children;  // Fields, branches, symbols without a type, or the one type of items or values.
};

class AvroTree {
 public:
  // The schema must outlive the tree. Fails with kCorruptObject.
  static Result<AvroTree> Parse(const Json& schema);

  AvroTree() = default;
  AvroTree(AvroTree&&) noexcept = default;
  AvroTree& operator=(AvroTree&&) = default;

  [[nodiscard]] const AvroType& root() const { return types_.front(); }

 private:
  std::deque<AvroType> types_;
};

}  // namespace limno::classify
