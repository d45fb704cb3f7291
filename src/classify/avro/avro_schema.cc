#include "classify/avro/avro_schema.h"

#include <algorithm>
#include <unordered_map>

#include "base/text.h"
#include "classify/avro/avro_json.h"
#include "classify/self_describing/schema_walk.h"

namespace limno::classify {
namespace {

using namespace avro;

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

constexpr std::pair<std::string_view, schema::TypeKind> kPrimitives[] = {
    {"null", schema::TypeKind::kNull},    {"boolean", schema::TypeKind::kBoolean},
    {"int", schema::TypeKind::kInt},      {"long", schema::TypeKind::kBigint},
    {"float", schema::TypeKind::kFloat},  {"double", schema::TypeKind::kDouble},
    {"bytes", schema::TypeKind::kBinary}, {"string", schema::TypeKind::kString},
};

Failure Invalid(std::string_view what) {
  return Fail(ErrorKind::kCorruptObject, "its Avro schema is not valid: {}", what).Fix("write the file again");
}

int SmallNumber(const Json& number) {
  return static_cast<int>(std::clamp<std::int64_t>(number.integer(), -1, 1 << 20));
}

// A named type is converted again at each use, so that the walk's limits hold for the expanded schema.
class Converter {
 public:
  explicit Converter(AvroData data) : data_(data) {}

  Result<AvroColumns> Columns(const Json& root) {
    schema::Schema columns;
    if (IsRecord(root)) {
      columns = TRY(Fields(TRY(Define(root, "")), 1));
    } else {
      walk_.StartColumn(kBareValueColumn);
      const schema::Type type = walk_.Flag(kBareValues, TRY(Convert(root, "", 1)));
      columns = {{.name = std::string(kBareValueColumn), .type = type}};
    }
    return AvroColumns{std::move(columns), walk_.notes()};
  }

 private:
  struct Named {
    const Json* schema = nullptr;
    std::string_view space;
    bool is_open = false;  // Its fields are being converted.
  };

  Result<Named*> Define(const Json& schema, std::string_view space) {
    constexpr std::size_t kMaxNameBytes = 16 << 10;
    const std::string_view name = schema["name"].text();
    space = NamespaceOf(schema, space);
    if (space.size() + name.size() > kMaxNameBytes) return Invalid("a type's name is too long");
    Named& named = names_[FullName(name, space)];
    if (named.schema != &schema) named = {.schema = &schema, .space = space};
    return &named;
  }

  Result<schema::Type> Convert(const Json& schema, std::string_view space, int depth) {
    if (schema.is_array()) return Union(schema, space, depth);
    const Json& type = schema.is_object() ? schema["type"] : schema;
    if (type.is_object() || type.is_array()) return Convert(type, space, depth);
    TRY(walk_.Visit(depth));
    const std::string& name = type.text();
    if (const auto* primitive = std::ranges::find(kPrimitives, name, [](const auto& entry) { return entry.first; });
        primitive != std::end(kPrimitives)) {
      return Annotated(schema, primitive->second);
    }
    if (schema.is_object()) {
      if (name == "array") return Convert(schema["items"], space, depth + 1).transform(schema::Type::Array);
      if (name == "map")
        return schema::Type::Map(schema::TypeKind::kString, TRY(Convert(schema["values"], space, depth + 1)));
      if (IsNamed(schema)) return Expand(TRY(Define(schema, space)), depth);
    }
    auto named = names_.find(FullName(name, space));
    if (named == names_.end()) named = names_.find(name);
    if (named != names_.end()) return Expand(&named->second, depth);
    return Invalid(fmt::format("the type \"{}\" is not defined", Printable(Truncate(name, 100))));
  }

  Result<schema::Type> Expand(Named* named, int depth) {
    const Json& schema = *named->schema;
    if (!IsRecord(schema)) {
      if (schema["type"].text() == "enum") return schema::TypeKind::kString;
      const schema::Type type = Annotated(schema, schema::TypeKind::kBinary);
      return type.kind() == schema::TypeKind::kDecimal && data_ == AvroData::kInAvro ? walk_.Flag(kFixedDecimal, type)
                                                                                     : type;
    }
    if (named->is_open) return walk_.Flag(kRecursive, schema::TypeKind::kString);
    return walk_.Struct(TRY(Fields(named, depth + 1)));
  }

  Result<schema::Schema> Fields(Named* record, int depth) {
    const Named definition = *record;
    const Json& declared = (*definition.schema)["fields"];
    if (!declared.is_array()) return Invalid("a record has no list of fields");
    record->is_open = true;
    schema::Schema fields;
    for (const Json& field : declared.items()) {
      const std::string& name = field["name"].text();
      if (name.empty()) return Invalid("a field has no name");
      TRY(walk_.CountName(name));
      if (depth == 1) walk_.StartColumn(name);
      schema::Type type = TRY(Convert(field["type"], definition.space, depth));
      fields.push_back({.name = name, .type = std::move(type), .comment = depth == 1 ? field["doc"].text() : ""});
    }
    record->is_open = false;
    return fields;
  }

  Result<schema::Type> Union(const Json& schema, std::string_view space, int depth) {
    const Json::Array& branches = schema.items();
    const auto nulls = static_cast<std::size_t>(std::ranges::count_if(branches, IsNull));
    if (nulls > 1) return Invalid("a union lists null twice");
    const bool is_choice = branches.size() - nulls != 1;
    if (is_choice) TRY(walk_.Visit(depth));
    std::vector<schema::Type> alternatives;
    for (const Json& branch : branches) {
      if (branch.is_array() || branch["type"].is_array()) return Invalid("a union holds a union");
      if (!IsNull(branch)) alternatives.push_back(TRY(Convert(branch, space, is_choice ? depth + 1 : depth)));
    }
    if (alternatives.empty()) return schema::TypeKind::kNull;
    return is_choice ? schema::Type::Union(std::move(alternatives)) : alternatives.front();
  }

  // A logical type that is unknown, or does not fit what is stored, is ignored, as the specification asks.
  schema::Type Annotated(const Json& schema, schema::TypeKind stored) {
    const std::string& logical = schema["logicalType"].text();
    switch (stored) {
      case schema::TypeKind::kInt:
        if (logical == "date") return schema::TypeKind::kDate;
        return logical == "time-millis" ? walk_.Flag(kTimeOfDay, stored) : stored;
      case schema::TypeKind::kBigint:
        if (logical == "timestamp-millis" || logical == "timestamp-micros") return schema::TypeKind::kTimestamp;
        if (logical == "timestamp-nanos" || logical.starts_with("local-timestamp-")) {
          return data_ == AvroData::kInParquet ? schema::TypeKind::kTimestamp : walk_.Flag(kNumericTimestamp, stored);
        }
        return logical == "time-micros" ? walk_.Flag(kTimeOfDay, stored) : stored;
      case schema::TypeKind::kString:
        if (logical == "char") return schema::Type::Char(SmallNumber(schema["maxLength"]));
        return logical == "varchar" ? schema::Type::Varchar(SmallNumber(schema["maxLength"])) : stored;
      case schema::TypeKind::kBinary:
        if (logical == "decimal") return Decimal(SmallNumber(schema["precision"]), SmallNumber(schema["scale"]));
        if (logical == "uuid" || logical == "duration" || logical == "big-decimal") {
          return walk_.Flag(kOpaqueType, stored);
        }
        return stored;
      default:
        return stored;
    }
  }

  schema::Type Decimal(int precision, int scale) {
    if (precision < 1 || scale < 0 || scale > precision) return schema::TypeKind::kBinary;
    if (precision > schema::kMaxDecimalPrecision) return walk_.Flag(kWideDecimal, schema::TypeKind::kBinary);
    return schema::Type::Decimal(precision, scale);
  }

  AvroData data_;
  SchemaWalk walk_;
  std::unordered_map<std::string, Named> names_;
};

}  // namespace

Result<AvroColumns> ConvertAvroSchema(const Json& schema, AvroData data) { return Converter(data).Columns(schema); }

}  // namespace limno::classify
