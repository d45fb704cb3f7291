#include "classify/text/value_type.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <ranges>

#include "base/text.h"

namespace limno {
namespace {

using namespace classify;
using namespace schema;

// "string(date)", followed by any timestamp patterns.
std::string TypeOf(const std::vector<std::string_view>& cells) {
  ValueType values;
  for (const std::string_view cell : cells) values.Add(cell);
  std::string text = values.declared().kind() == TypeKind::kNull ? "null" : values.declared().ToString();
  if (values.inferred().kind() != TypeKind::kNull) text += "(" + values.inferred().ToString() + ")";
  for (const std::string& pattern : values.timestamp_formats()) text += " " + pattern;
  return text;
}

TEST(ValueType, DeclaresWhatIsReadBackUnchangedInAnyOrder) {
  const std::pair<const char*, const char*> cases[] = {
      {"||NA| ", "null"},
      {"1|-20|0||NA|\\N|n/a|-|NULL", "bigint"},
      {"9223372036854775807|-9223372036854775808", "bigint"},
      {"9223372036854775808", "string"},
      {"420|00420", "string"},
      {"+4915112345", "string"},
      {"+4915112345|-1", "string"},
      {"+3|-2|0", "bigint"},
      {R"(1|\\N)", "bigint"},
      {"1|2.5|.5|1e3|+1.5|NaN|-Infinity", "double"},
      {"1.5|inf", "string(double)"},
      {"1e999", "string"},
      {"41E2|17E3|1234", "string"},
      {"41E2|2.5", "double"},
      {"41E2|1E-3", "double"},
      {"1e3|5", "double"},
      {"1,5|2.5|1.234", "string"},
      {"12,345,678,901,234,567,890", "string"},
      {"0.30000000000000004|0.10000000000000001|1.500000000000000000000", "double"},
      {"12345678901234567.89|1", "decimal(21,2)"},
      {"9007199254740993|0.5", "decimal(20,1)"},
      {"0.1234567890123456789012345678901234567890", "string"},
      {" 1|2", "string(bigint)"},
      {" 1.5|2", "double"},
      {"1,5|2|1.234,56|1 234,5|1\u00A0234,5", "string(double)"},
      {"1,234,567|1,234|12", "string(bigint)"},
      {"1,234.5", "string(double)"},
      {"1,5|1,234,567", "string"},
      {"192.168.100.200", "string"},
      {"true|FALSE|", "boolean"},
      {"true|1", "string"},
      {"yes|no", "string"},
      {"2024-02-29|2024-1-2", "date"},
      {"2023-02-29", "string"},
      {"2024-01-02|5", "string"},
      {"2024/01/02", "string(date)"},
      {"13/01/2024|01/02/2024", "string(date)"},
      {"9-Mar-11|March 9, 2011", "string(date)"},
      {"01/02/2024", "string(date)"},
      {"10/13/1998|10/13/98", "string(date)"},
      {"10/13/55|10/14/98", "string"},
      {"24/01/13|24/01/14|24/01/15", "string"},
      {"13/01/2024|01/13/2024", "string"},
      {"1/13/2024 3:04 PM", "string(timestamp)"},
      {"2024-01-02 03:04:05|2024-01-02T03:04:05.123456", "timestamp"},
      {"2024-01-02T03:04:05Z|2024-01-02T03:04:05+02:00", "timestamp yyyy-MM-dd'T'HH:mm:ssZ"},
      {"2024-01-02 03:04:05.12 UTC", "timestamp yyyy-MM-dd HH:mm:ss.SSS 'UTC'"},
      {"2024-01-02|2024/01/02 03:04", "timestamp yyyy-MM-dd yyyy/MM/dd HH:mm"},
      {"2024-01-02 24:00:00", "string"},
  };
  for (const auto& [column, expected] : cases) {
    std::vector<std::string_view> cells = Split(column, '|');
    EXPECT_EQ(TypeOf(cells), expected) << column;
    std::ranges::reverse(cells);
    EXPECT_EQ(TypeOf(cells), expected) << column << ", reversed";
  }
}

TEST(ValueType, MarksWholeNumbersThatADoubleWouldAlter) {
  ValueType values;
  values.Add("9007199254740991");
  EXPECT_FALSE(values.declared().exceeds_double());
  values.Add("9007199254740993");
  EXPECT_EQ(values.declared(), Type::LongBigint());
}

TEST(ValueType, MarksWholeNumbersThatAnIntCannotHold) {
  for (const char* beyond : {"2147483648", "-2147483649", "10000000000"}) {
    ValueType values;
    for (const char* within : {"2147483647", "1700000000", "-2147483648"}) values.Add(within);
    EXPECT_EQ(values.declared(), TypeKind::kBigint);
    values.Add(beyond);
    EXPECT_EQ(values.declared(), Type::WideBigint()) << beyond;
  }
}

// A cell that is passed over for being like those above it is read in full when it comes first.
TEST(ValueType, TheOrderOfNumbersIsNoMatter) {
  const std::vector<std::string> cells = {"0",     "7",   "-7",   "+7",  "07",         "-",          "1.",
                                          "1.5",   "0.5", "-1.5", ".5",  "01.5",       "1.500",      "1.2.3",
                                          "1,500", "1,5", "1e3",  "1.x", "2147483647", "2147483648", "-2147483649"};
  const auto outcome = [](std::initializer_list<std::string_view> column) {
    ValueType values;
    for (const std::string_view cell : column) values.Add(cell);
    return std::tuple(values.declared(), values.inferred(), values.obstacle(), values.has_sure_point(),
                      values.spelling());
  };
  for (const auto& [a, b, c] : std::views::cartesian_product(cells, cells, cells)) {
    EXPECT_TRUE(outcome({a, b, c}) == outcome({c, b, a})) << a << ' ' << b << ' ' << c;
  }
}

TEST(ValueType, EveryPrintedDoubleIsADouble) {
  std::mt19937_64 random(1);
  for (int i = 0; i < 2000; ++i) {
    const double number = std::uniform_real_distribution(-1e4, 1e4)(random);
    EXPECT_EQ(TypeOf({fmt::format("{}", number), fmt::format("{:.17g}", number)}), "double") << number;
  }
}

TEST(Dates, IsoSpellingsAreExact) {
  EXPECT_TRUE(IsIsoDate("2024-01-02"));
  EXPECT_FALSE(IsIsoDate("2024-13-02"));
  EXPECT_FALSE(IsIsoDate("2024/01/02"));
  EXPECT_TRUE(IsIsoTimestamp("2024-01-02T03:04:05.6-0700"));
  EXPECT_TRUE(IsIsoTimestamp("2024-01-02 03:04:05"));
  EXPECT_FALSE(IsIsoTimestamp("2024-01-02T03:04+02:00"));
  EXPECT_FALSE(IsIsoTimestamp("2024-01-02"));
}

}  // namespace
}  // namespace limno
