#include "hive/statistics.h"

#include <algorithm>
#include <cmath>

#include "base/digest.h"
#include "base/text.h"
#include "schema/type_text.h"

namespace limno::hive {
namespace {

// Named one by one, since the rows also hold large sketches.
constexpr std::string_view kColumns = R"("COLUMN_NAME", "COLUMN_TYPE", "LAST_ANALYZED", "NUM_NULLS", "NUM_DISTINCTS",
    "NUM_TRUES", "NUM_FALSES", "AVG_COL_LEN", "MAX_COL_LEN", "LONG_LOW_VALUE", "LONG_HIGH_VALUE", "DOUBLE_LOW_VALUE",
    "DOUBLE_HIGH_VALUE", "BIG_DECIMAL_LOW_VALUE", "BIG_DECIMAL_HIGH_VALUE")";

// Each of these gives null for what is no such value.
Json Long(std::string_view text) {
  const auto number = ParseNumber(text);
  return number ? Json(*number) : Json();
}

Json Double(std::string_view text) {
  const auto number = ParseNumber<double>(text);
  return number && std::isfinite(*number) ? Json(*number) : Json();
}

Json SecondsOfDays(std::string_view text) {
  constexpr std::int64_t kSecondsInDay = 86'400;
  const auto days = ParseNumber<std::int32_t>(text);
  return days ? Json(*days * kSecondsInDay) : Json();
}

// From the text of Java's BigDecimal, such as -1.5E+3, to its scale and the big-endian two's complement of its digits.
Json Decimal(std::string_view text) {
  const std::string_view mantissa = text.substr(0, text.find('E'));
  const std::size_t point = mantissa.find('.');
  std::string digits(mantissa.substr(mantissa.starts_with('-') ? 1 : 0));
  std::erase(digits, '.');
  const auto exponent =
      ParseNumber<std::int16_t>(mantissa == text ? "0" : ReplaceAll(text.substr(mantissa.size() + 1), "+", ""));
  if (!AllDigits(digits) || !exponent) return {};
  digits.erase(0, digits.find_first_not_of('0'));
  if (std::ssize(digits) > schema::kMaxDecimalPrecision) return {};
  __int128 unscaled = 0;
  for (const char digit : digits) unscaled = unscaled * 10 + (digit - '0');
  if (mantissa.starts_with('-')) unscaled = -unscaled;
  std::string bytes(1, static_cast<char>(unscaled));
  while (unscaled != static_cast<std::int8_t>(unscaled)) {
    unscaled >>= 8;
    bytes.insert(0, 1, static_cast<char>(unscaled));
  }
  const auto fraction = point == std::string_view::npos ? 0 : std::ssize(mantissa.substr(point + 1));
  return Json::Object{{"UnscaledValue", Base64(bytes)}, {"Scale", fraction - *exponent}};
}

// Glue's ColumnStatisticsData. Impala writes -1 for a figure that it does not know.
Json Data(std::string_view shape, Json::Object required, const Json& lowest = {}, const Json& highest = {}) {
  if (std::ranges::any_of(required, [](const Json::Member& figure) { return figure.second.number(-1) < 0; })) return {};
  Json figures = std::move(required);
  figures.Set("MinimumValue", lowest);
  figures.Set("MaximumValue", highest);
  return Json::Object{{"Type", ToUpper(shape)}, {fmt::format("{}ColumnStatisticsData", shape), figures}};
}

Json DataOf(const databases::SqlRow& row) {
  using enum schema::TypeKind;
  const Json::Member nulls = {"NumberOfNulls", Long(row.text("NUM_NULLS"))};
  const Json::Member distinct = {"NumberOfDistinctValues", Long(row.text("NUM_DISTINCTS"))};
  const Json::Member longest = {"MaximumLength", Long(row.text("MAX_COL_LEN"))};
  const Json::Member average = {"AverageLength", Double(row.text("AVG_COL_LEN"))};
  const auto ranged = [&](std::string_view shape, const std::string& prefix, Json (*read)(std::string_view)) {
    return Data(shape, {nulls, distinct}, read(row.text(prefix + "_LOW_VALUE")),
                read(row.text(prefix + "_HIGH_VALUE")));
  };
  const schema::Type type = schema::ParseType(row.text("COLUMN_TYPE")).value_or(schema::Type());
  if (type.is_integer() || type.kind() == kTimestamp) return ranged("Long", "LONG", Long);
  switch (type.kind()) {
    case kFloat:
    case kDouble:
      return ranged("Double", "DOUBLE", Double);
    case kDecimal:
      return ranged("Decimal", "BIG_DECIMAL", Decimal);
    case kDate:
      return ranged("Date", "LONG", SecondsOfDays);
    case kString:
    case kChar:
    case kVarchar:
      return Data("String", {nulls, distinct, longest, average});
    case kBinary:
      return Data("Binary", {nulls, longest, average});
    case kBoolean:
      return Data(
          "Boolean",
          {nulls, {"NumberOfTrues", Long(row.text("NUM_TRUES"))}, {"NumberOfFalses", Long(row.text("NUM_FALSES"))}});
    default:
      return {};
  }
}

}  // namespace

Result<JsonById> ReadStatistics(Rows& rows, std::string_view table, std::string_view owner,
                                std::span<const Id> owners) {
  JsonById statistics;
  if (!rows.Has(table)) return statistics;
  const std::string columns = fmt::format(R"("{}", {})", owner, kColumns);
  // Hive 4 has a row for each engine that analysed a column. The newest usable one wins.
  TRY(rows.Find({table, owner, "LAST_ANALYZED", columns}, owners, [&](Id id, const databases::SqlRow& row) {
    const std::string name = ToLower(row.text("COLUMN_NAME"));
    Json& entry = statistics[id].At(name);
    if (const Json data = DataOf(row)) {
      entry = Json::Object{{"ColumnName", name},
                           {"ColumnType", row.text("COLUMN_TYPE")},
                           {"AnalyzedTime", row.integer("LAST_ANALYZED").value_or(0)},
                           {"StatisticsData", data}};
    }
  }));
  return statistics;
}

}  // namespace limno::hive
