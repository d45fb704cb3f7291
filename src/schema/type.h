#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "base/parameters.h"

namespace limno::schema {

// The integers stand in order of width.
enum class TypeKind : std::uint8_t {
  kNull,  // Nothing but nulls was seen. It gives way to any other type, and is declared as string.
  kBoolean,
  kTinyint,
  kSmallint,
  kInt,
  kBigint,
  kFloat,
  kDouble,
  kDecimal,
  kString,
  kChar,
  kVarchar,
  kBinary,
  kDate,
  kTimestamp,
  kArray,
  kMap,
  kStruct,
  kUnion,
};

constexpr int kMaxDecimalPrecision = 38;
constexpr int kDigitsExactInDouble = 15;

// Limits of a schema. Past them a file is refused with kLimitExceeded.
constexpr int kMaxTypeDepth = 100;
constexpr std::size_t kMaxColumns = 50'000;  // Nested fields count too.

struct Field;

// An immutable tree of Hive types. Copies are cheap and share their children.
class Type {
 public:
  Type() = default;
  Type(TypeKind scalar) : kind_(scalar) {}

  // Past Hive's precision of 38 the result is string.
  static Type Decimal(int precision, int scale);
  static Type Char(int length);
  static Type Varchar(int length);
  static Type Array(Type element);
  static Type Map(Type key, Type value);
  static Type Struct(std::vector<Field> fields);
  static Type Union(std::vector<Type> alternatives);

  // A bigint that was seen to hold a value which an int cannot, and one which a double would alter too.
  static Type WideBigint();
  static Type LongBigint();

  [[nodiscard]] TypeKind kind() const { return kind_; }
  [[nodiscard]] bool is_integer() const { return kind_ >= TypeKind::kTinyint && kind_ <= TypeKind::kBigint; }
  [[nodiscard]] bool is_number() const { return kind_ >= TypeKind::kTinyint && kind_ <= TypeKind::kDecimal; }
  [[nodiscard]] bool is_nested() const { return kind_ >= TypeKind::kArray; }
  [[nodiscard]] int precision() const { return precision_; }  // Also the length of a char or varchar.
  [[nodiscard]] int scale() const { return scale_; }
  [[nodiscard]] bool exceeds_int() const { return exceeds_int_; }
  [[nodiscard]] bool exceeds_double() const { return exceeds_double_; }

  // A struct's fields; the unnamed element of an array, key and value of a map, or alternatives of a union.
  [[nodiscard]] std::span<const Field> children() const;
  [[nodiscard]] const Type& child(std::size_t index) const;
  [[nodiscard]] Type WithChildren(std::vector<Field> children) const;

  // Hive's spelling, such as array<struct<a:int>>. It is valid Hive once the names are (see hive_names.h).
  [[nodiscard]] std::string ToString() const;

  friend bool operator==(const Type& a, const Type& b);

 private:
  friend class TypeCodec;
  friend Type Merge(const Type& a, const Type& b);

  void AppendTo(std::string& out) const;

  TypeKind kind_ = TypeKind::kNull;
  bool exceeds_int_ = false;
  bool exceeds_double_ = false;
  std::uint8_t scale_ = 0;
  std::uint16_t precision_ = 0;
  std::shared_ptr<const std::vector<Field>> children_;
};

// A column, or a part of a nested type.
struct Field {
  std::string name;  // As the source spells it.
  Type type;         // What the SerDe reads correctly.
  Type inferred;     // What the data is, where that differs; otherwise kNull. Only columns have it.
  std::string comment;

  bool operator==(const Field&) const = default;
};

using Schema = std::vector<Field>;

}  // namespace limno::schema
