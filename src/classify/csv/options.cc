#include "classify/csv/options.h"

#include <algorithm>
#include <array>

#include "base/text.h"

namespace limno::classify::csv {
namespace {

using enum schema::TypeKind;
constexpr ErrorKind kInvalid = ErrorKind::kInvalidInput;

Result<std::set<schema::TypeKind>> ParseTypes(const Json& definition) {
  using Named = std::pair<std::string_view, schema::TypeKind>;
  static constexpr auto kTypes = std::to_array<Named>({{"BINARY", kBinary},
                                                       {"BOOLEAN", kBoolean},
                                                       {"DATE", kDate},
                                                       {"DECIMAL", kDecimal},
                                                       {"DOUBLE", kDouble},
                                                       {"FLOAT", kFloat},
                                                       {"INT", kInt},
                                                       {"LONG", kBigint},
                                                       {"SHORT", kSmallint},
                                                       {"STRING", kString},
                                                       {"TIMESTAMP", kTimestamp}});
  std::set<schema::TypeKind> types;
  for (const std::string& name : definition["CustomDatatypes"].texts()) {
    const auto* found = std::ranges::find(kTypes, ToUpper(name), &Named::first);
    if (found == kTypes.end()) {
      return Fail(kInvalid, "'{}' in CustomDatatypes is not a supported type", Printable(name))
          .Fix("use BINARY, BOOLEAN, DATE, DECIMAL, DOUBLE, FLOAT, INT, LONG, SHORT, STRING or TIMESTAMP");
    }
    types.insert(found->second);
  }
  if (!types.empty() && !definition["CustomDatatypeConfigured"].boolean()) {
    return Fail(kInvalid, "CustomDatatypes is given, but CustomDatatypeConfigured is not true")
        .Fix("set CustomDatatypeConfigured to true, or leave the types out");
  }
  return types;
}

// Unset members are missing, or empty as Terraform sends them.
Result<std::string> ParseCharacter(const Json& definition, std::string_view member) {
  const Json& value = definition[member];
  std::string text = value.text() == "\\t" ? "\t" : value.text();
  if ((value && !value.is_string()) || CountCodePoints(text) > 1 || text == "\n" || text == "\r" ||
      text.contains('\0')) {
    return Fail(kInvalid, "{} must be one character other than a line break or NUL", member);
  }
  return text;
}

// The types that hold every value of the column, best first.
std::vector<schema::Type> TypesHolding(const schema::Type& type, const ValueType& values) {
  constexpr std::size_t kSmallintDigits = 4;
  constexpr std::size_t kFloatDigits = 6;
  constexpr std::size_t kIntDigits = 9;
  std::vector<schema::Type> types = {type};
  if (!type.is_number() || !values.digits()) return types;
  const auto [whole, scale] = *values.digits();
  if (type.is_integer() && whole <= kIntDigits) types.emplace_back(kInt);
  if (type.is_integer() && whole <= kSmallintDigits) types.emplace_back(kSmallint);
  if (whole + scale <= schema::kDigitsExactInDouble) types.emplace_back(kDouble);
  if (whole + scale <= schema::kMaxDecimalPrecision)
    types.push_back(schema::Type::Decimal(schema::kMaxDecimalPrecision, static_cast<int>(scale)));
  if (whole + scale <= kFloatDigits) types.emplace_back(kFloat);
  return types;
}

}  // namespace

schema::Field Options::TypeColumn(const ValueType& values) const {
  schema::Field column{.type = values.declared(), .inferred = values.inferred()};
  if (trim_values && values.obstacle() == Obstacle::kPadding) column = {.type = values.inferred()};
  if (types.empty() || column.type.kind() == kNull || column.type.kind() == kString) return column;
  for (const schema::Type& type : TypesHolding(column.type, values)) {
    if (types.contains(type.kind())) return {.type = type};
  }
  return {.type = kString, .inferred = column.type};
}

Result<Options> ParseOptions(const Json& definition) {
  Options options;
  const std::string delimiter = TRY(ParseCharacter(definition, "Delimiter"));
  const std::string quote = TRY(ParseCharacter(definition, "QuoteSymbol"));
  if (quote.size() > 1) return Fail(kInvalid, "QuoteSymbol must be an ASCII character");
  if (delimiter == (quote.empty() ? "\"" : quote)) return Fail(kInvalid, "Delimiter and QuoteSymbol must differ");
  if (!delimiter.empty()) options.delimiter = delimiter;
  if (!quote.empty()) options.quote = quote.front();

  const std::string& header = definition["ContainsHeader"].text();
  if (header == "PRESENT" || header == "ABSENT") {
    options.has_header = header == "PRESENT";
  } else if (!header.empty() && header != "UNKNOWN") {
    return Fail(kInvalid, "ContainsHeader cannot be '{}'", Printable(header)).Fix("use UNKNOWN, PRESENT or ABSENT");
  }

  options.serde = definition["Serde"].text() == "None" ? "" : definition["Serde"].text();
  if (!options.serde.empty() && options.serde != "OpenCSVSerDe" && options.serde != "LazySimpleSerDe") {
    return Fail(kInvalid, "Serde cannot be '{}'", Printable(options.serde))
        .Fix("use OpenCSVSerDe, LazySimpleSerDe or None");
  }
  options.names = definition["Header"].texts();
  options.trim_values = !definition["DisableValueTrimming"].boolean(true);
  options.allow_single_column = definition["AllowSingleColumn"].boolean();
  options.types = TRY(ParseTypes(definition));
  return options;
}

}  // namespace limno::classify::csv
