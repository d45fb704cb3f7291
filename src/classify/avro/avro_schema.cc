#include "classify/avro/avro_schema.h"

#include <unordered_set>

#include "classify/avro/avro_tree.h"
#include "classify/self_describing/schema_walk.h"

namespace limno::classify {
namespace {

constexpr Quirk kRecursive = {"avro_recursive_type", Severity::kError, "a record that contains itself",
                              "Hive types cannot recur, so the inner record is declared as string; queries fail",
                              "write the data with a schema of fixed depth"};
constexpr Quirk kWideDecimal = {"avro_wide_decimal", Severity::kError, "decimals of over 38 digits",
                                "it is declared as binary, and in Trino a query that selects it fails",
                                "write the column with a precision of at most 38"};
constexpr Quirk kFixedDecimal = {
    "avro_fixed_decimal", Severity::kWarning, "decimals that are stored as `fixed`",
    "Trino 434 fails on the table, and Spark returns them as bytes",
    "store them as `bytes`, or read the table with Spark's own Avro reader, as `limno ddl` does"};
constexpr Quirk kNumericTimestamp = {
    "avro_numeric_timestamp", Severity::kInfo, "local or nanosecond timestamps, which Hive's Avro readers do not know",
    "queries return the count of milli-, micro- or nanoseconds since 1970",
    "convert the number in the query, or write the column as timestamp-millis or timestamp-micros"};

using schema::Schema;
using schema::Type;
using schema::TypeKind;

// In the order of AvroType::Kind.
constexpr TypeKind kStoredKinds[] = {TypeKind::kNull,   TypeKind::kBoolean, TypeKind::kInt,    TypeKind::kBigint,
                                     TypeKind::kFloat,  TypeKind::kDouble,  TypeKind::kBinary, TypeKind::kString,
                                     TypeKind::kBinary, TypeKind::kString};

// A named type is converted again at each use, so that the walk's limits hold for the expanded schema.
class Converter {
 public:
  Converter(AvroData data, SchemaWalk& walk) : data_(data), walk_(walk) {}

  Result<Schema> Columns(const AvroType& root) {
    if (root.kind == AvroType::kRecord) return Fields(root, 1);
    walk_.StartColumn(kBareValueColumn);
    const Type type = walk_.Flag(kBareValues, TRY(Convert(root, 1)));
    return Schema{{.name = std::string(kBareValueColumn), .type = type}};
  }

 private:
  Result<Type> Convert(const AvroType& type, int depth) {
    if (type.kind == AvroType::kUnion) return Union(type, depth);
    TRY(walk_.Visit(depth));
    if (type.kind < AvroType::kArray) return Scalar(type);
    if (type.kind == AvroType::kRecord) {
      if (open_.contains(&type)) return walk_.Flag(kRecursive, TypeKind::kString);
      return walk_.Struct(TRY(Fields(type, depth + 1)));
    }
    Type item = TRY(Convert(*type.children.front().type, depth + 1));
    return type.kind == AvroType::kArray ? Type::Array(std::move(item)) : Type::Map(TypeKind::kString, std::move(item));
  }

  Result<Schema> Fields(const AvroType& record, int depth) {
    open_.insert(&record);
    Schema fields;
    for (const AvroType::Child& field : record.children) {
      TRY(walk_.CountName(field.name));
      if (depth == 1) walk_.StartColumn(field.name);
      Type type = TRY(Convert(*field.type, depth));
      fields.push_back({.name = std::string(field.name), .type = std::move(type)});
      if (depth == 1) fields.back().comment = field.doc;
    }
    open_.erase(&record);
    return fields;
  }

  Result<Type> Union(const AvroType& type, int depth) {
    std::vector<const AvroType*> branches;
    for (const AvroType::Child& branch : type.children) {
      if (branch.type->kind != AvroType::kNull) branches.push_back(branch.type);
    }
    if (branches.size() == 1) return Convert(*branches.front(), depth);
    TRY(walk_.Visit(depth));
    if (branches.empty()) return TypeKind::kNull;
    std::vector<Type> alternatives;
    for (const AvroType* branch : branches) alternatives.push_back(TRY(Convert(*branch, depth + 1)));
    return Type::Union(std::move(alternatives));
  }

  Type Scalar(const AvroType& type) {
    const TypeKind stored = kStoredKinds[type.kind];
    switch (type.meaning) {
      case AvroType::kDate:
        return TypeKind::kDate;
      case AvroType::kTime:
        return walk_.Flag(kTimeOfDay, stored, TypeKind::kString);
      case AvroType::kTimestamp:
        return TypeKind::kTimestamp;
      case AvroType::kRecentTimestamp:
        if (data_ == AvroData::kInParquet) return TypeKind::kTimestamp;
        return walk_.Flag(kNumericTimestamp, stored, TypeKind::kTimestamp);
      case AvroType::kDecimal:
        return Decimal(type);
      case AvroType::kBigDecimal:
      case AvroType::kUuid:
      case AvroType::kDuration:
        return walk_.Flag(kOpaqueType, stored, TypeKind::kString);
      case AvroType::kChar:
        return Type::Char(type.precision);
      case AvroType::kVarchar:
        return Type::Varchar(type.precision);
      default:
        return stored;
    }
  }

  Type Decimal(const AvroType& type) {
    if (type.precision > schema::kMaxDecimalPrecision) {
      return walk_.Flag(kWideDecimal, TypeKind::kBinary, TypeKind::kString);
    }
    const Type decimal = Type::Decimal(type.precision, type.scale);
    return type.kind == AvroType::kFixed && data_ == AvroData::kInAvro ? walk_.Flag(kFixedDecimal, decimal) : decimal;
  }

  AvroData data_;
  SchemaWalk& walk_;
  std::unordered_set<const AvroType*> open_;  // The records whose fields are being converted.
};

}  // namespace

Result<AvroColumns> ConvertAvroSchema(const Json& schema, AvroData data) {
  const AvroTree tree = TRY(AvroTree::Parse(schema));
  WalkedSchema walked = TRY(WalkSchema([&](SchemaWalk& walk) { return Converter(data, walk).Columns(tree.root()); }));
  // Only the row engine gives the inferred types, and it does not read table formats.
  for (schema::Field& column : walked.columns) {
    if (data == AvroData::kInParquet) column.inferred = {};
  }
  return AvroColumns{std::move(walked.columns), std::move(walked.notes)};
}

}  // namespace limno::classify
