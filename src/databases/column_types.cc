#include "databases/column_types.h"

#include <algorithm>
#include <span>

#include "base/text.h"

namespace limno::databases {
namespace {

using enum schema::TypeKind;

struct Mapping {
  std::string_view name;
  schema::TypeKind kind;
};

constexpr Mapping kPostgresqlTypes[] = {{"boolean", kBoolean}, {"smallint", kSmallint},  {"integer", kInt},
                                        {"bigint", kBigint},   {"oid", kBigint},         {"real", kFloat},
                                        {"double", kDouble},   {"numeric", kDecimal},    {"bytea", kBinary},
                                        {"date", kDate},       {"timestamp", kTimestamp}};

constexpr Mapping kMysqlTypes[] = {
    {"tinyint", kTinyint}, {"smallint", kSmallint}, {"mediumint", kInt},      {"int", kInt},
    {"bigint", kBigint},   {"year", kSmallint},     {"float", kFloat},        {"double", kDouble},
    {"decimal", kDecimal}, {"date", kDate},         {"datetime", kTimestamp}, {"timestamp", kTimestamp},
    {"bit", kBinary},      {"binary", kBinary},     {"varbinary", kBinary},   {"tinyblob", kBinary},
    {"blob", kBinary},     {"mediumblob", kBinary}, {"longblob", kBinary}};

// PostgreSQL allows no precision at all, a negative scale, and a scale above the precision.
schema::Type DecimalOf(std::string_view native) {
  constexpr int kScaleWithoutPrecision = 18;  // As Spark reads such a column.
  const std::size_t open = native.find('(');
  if (open == std::string_view::npos)
    return schema::Type::Decimal(schema::kMaxDecimalPrecision, kScaleWithoutPrecision);
  const auto numbers = Split(native.substr(open + 1, native.find(')') - open - 1), ',');
  const int precision = ParseNumber<std::int16_t>(numbers.front()).value_or(schema::kMaxDecimalPrecision);
  const int scale = numbers.size() > 1 ? ParseNumber<std::int16_t>(numbers[1]).value_or(0) : 0;
  return scale < 0 ? schema::Type::Decimal(precision - scale, 0)
                   : schema::Type::Decimal(std::max(precision, scale), scale);
}

schema::Type WiderInteger(schema::TypeKind kind) {
  constexpr int kDigitsOfUnsignedBigint = 20;
  if (kind == kBigint) return schema::Type::Decimal(kDigitsOfUnsignedBigint, 0);
  return static_cast<schema::TypeKind>(std::to_underlying(kind) + 1);
}

}  // namespace

schema::Type HiveTypeOf(Engine engine, std::string_view native) {
  if (native == "bit(1)" || native == "tinyint(1)") return kBoolean;
  const std::string_view name = native.substr(0, native.find_first_of("( "));
  const auto known = engine == Engine::kMysql ? std::span<const Mapping>(kMysqlTypes) : kPostgresqlTypes;
  const auto mapping = std::ranges::find(known, name, &Mapping::name);
  if (mapping == known.end() || native.ends_with("[]")) return kString;
  if (mapping->kind == kDecimal) return DecimalOf(native);
  const schema::Type type = mapping->kind;
  return type.is_integer() && native.contains("unsigned") && name != "mediumint" ? WiderInteger(type.kind()) : type;
}

}  // namespace limno::databases
