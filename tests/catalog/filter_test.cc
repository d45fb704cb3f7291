// Random filters on random tables must select what a naive evaluator does, which tests each row with SQL's three truth
// values and knows nothing of encoded keys, ranges or indexes.

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <functional>
#include <random>
#include <set>

#include "base/text.h"
#include "catalog/partition_key.h"
#include "catalog/test_catalog.h"

namespace limno {
namespace {

using namespace catalog;
using namespace glue;

// A type's values in ascending order; the spellings within one group are equal.
struct KeyType {
  std::string name;
  bool can_be_indexed;
  std::vector<std::vector<std::string>> ascending;
};

const std::array<KeyType, 6> kTypes = {{
    {"varchar(9)",
     true,
     {{"10"},
      {"9"},
      {"A"},
      {std::string(kDefaultPartition)},
      {"a"},
      {"a b"},
      {"a'b"},
      {"ab"},
      {"abab"},
      {"aé"},
      {"é"}}},
    {"bigint",
     true,
     {{"-9223372036854775808"},
      {"-11"},
      {"-10"},
      {"-9"},
      {"0", "-0"},
      {"6", "06", "+6"},
      {"60"},
      {"9007199254740992"},
      {"9007199254740993"}}},
    {"decimal(38,9)",
     false,
     {{"-12"}, {"-1.25"}, {"-1.2", "-1.20"}, {"-0.01"}, {"0", "0.0"}, {".05", "5e-2"}, {"1.2"}, {"1.25"}, {"3e10"}}},
    {"date", true, {{"0999-12-31"}, {"2020-02-29"}, {"2020-09-01", "2020-9-1"}, {"2020-10-01"}, {"2021-01-01"}}},
    {"timestamp",
     false,
     {{"2020-01-01 09:59:59.999999999"},
      {"2020-01-01 10:00:00", "2020-01-01 10:00:00.0"},
      {"2020-01-01 10:00:00.05"},
      {"2020-01-01 10:00:00.5", "2020-01-01T10:00:00.500"},
      {"2020-01-02 00:00:00"}}},
    {"boolean", false, {{"false"}, {"true", "TRUE"}}},
}};

constexpr std::size_t kKeys = 3;
constexpr int kNull = -1;

struct Value {
  int rank;
  std::string text;
};
using Row = std::array<Value, kKeys>;

// In this order, AND is the least and OR the greatest.
enum class Truth : std::int8_t { kFalse = -1, kUnknown, kTrue };

struct Filter {
  std::string text;
  std::function<Truth(const Row&)> on;
};

Truth TruthOf(bool holds) { return holds ? Truth::kTrue : Truth::kFalse; }

bool IsLike(std::string_view text, std::string_view pattern) {
  if (pattern.empty()) return text.empty();
  if (pattern.front() == '%' && IsLike(text, pattern.substr(1))) return true;
  if (text.empty()) return false;
  const std::string_view rest = text.substr(text.starts_with("é") ? 2 : 1);
  if (pattern.front() == '%') return IsLike(rest, pattern);
  return (pattern.front() == '_' || pattern.front() == text.front()) && IsLike(rest, pattern.substr(1));
}

class Generator {
 public:
  explicit Generator(unsigned seed) : random_(seed) {
    for (const KeyType*& type : types) type = &kTypes[Below(2) == 0 ? Below(2) : Below(kTypes.size())];
  }

  std::size_t Below(std::size_t limit) { return random_() % limit; }

  Row AnyRow() {
    Row row;
    for (std::size_t key = 0; key < kKeys; ++key) {
      row[key] = !IsText(key) && Below(8) == 0 ? Value{kNull, std::string(kDefaultPartition)} : AnyValue(key);
    }
    return row;
  }

  Filter AnyFilter(int depth) {
    if (depth == 0) return AnyTest(Below(kKeys));
    const Filter a = AnyFilter(depth - 1);
    const Filter b = AnyFilter(static_cast<int>(Below(static_cast<std::size_t>(depth))));
    switch (Below(4)) {
      case 0:
        return {"NOT (" + a.text + ")", Negated(a).on};
      case 1:
        return {"(" + a.text + " or " + b.text + ")", [=](const Row& row) { return std::max(a.on(row), b.on(row)); }};
      default:
        return {a.text + " AND " + b.text, [=](const Row& row) { return std::min(a.on(row), b.on(row)); }};
    }
  }

  std::array<const KeyType*, kKeys> types{};

 private:
  [[nodiscard]] bool IsText(std::size_t key) const { return types[key] == kTypes.data(); }

  Value AnyValue(std::size_t key) {
    const std::size_t rank = Below(types[key]->ascending.size());
    const std::vector<std::string>& spellings = types[key]->ascending[rank];
    return {static_cast<int>(rank), spellings[Below(spellings.size())]};
  }

  std::string Literal(std::size_t key, const Value& value) {
    const bool may_be_bare = !IsText(key) && !value.text.contains(' ');
    return may_be_bare && Below(2) == 0 ? value.text : "'" + ReplaceAll(value.text, "'", "''") + "'";
  }

  static Filter Negated(const Filter& filter) {
    return {filter.text, [filter](const Row& row) { return Truth(-static_cast<int>(filter.on(row))); }};
  }

  Filter AnyTest(std::size_t key) {
    const std::string name = fmt::format("k{}", key);
    const Value a = AnyValue(key);
    const Value b = AnyValue(key);
    const std::string x = Literal(key, a);
    const std::string y = Literal(key, b);
    const auto test = [key](std::string text, const std::function<bool(const Value&)>& holds) {
      return Filter{std::move(text), [=](const Row& row) {
                      return row[key].rank == kNull ? Truth::kUnknown : TruthOf(holds(row[key]));
                    }};
    };
    const auto maybe_negated = [this](const Filter& filter) {
      if (Below(3) == 0) return Negated(filter);
      return Filter{ReplaceAll(filter.text, " NOT", ""), filter.on};
    };
    switch (Below(IsText(key) ? 11 : 9)) {
      case 0:
      case 1:
        return test(name + " = " + x, [=](const Value& it) { return it.rank == a.rank; });
      case 2:
        return test(name + " <> " + x, [=](const Value& it) { return it.rank != a.rank; });
      case 3:
        return test(name + " < " + x, [=](const Value& it) { return it.rank < a.rank; });
      case 4:
        return test(x + " < " + name, [=](const Value& it) { return it.rank > a.rank; });
      case 5:
        return test("(" + name + ") <= " + x, [=](const Value& it) { return it.rank <= a.rank; });
      case 6:
        return maybe_negated(test(fmt::format("{} NOT IN ({}, {})", name, x, y),
                                  [=](const Value& it) { return it.rank == a.rank || it.rank == b.rank; }));
      case 7:
        return maybe_negated(test(fmt::format("{} NOT BETWEEN {} AND {}", name, x, y),
                                  [=](const Value& it) { return it.rank >= a.rank && it.rank <= b.rank; }));
      case 8:
        return maybe_negated(
            {name + " IS NOT NULL", [=](const Row& row) { return TruthOf(row[key].text == kDefaultPartition); }});
      default:
        std::string pattern;
        for (std::size_t length = Below(5); length > 0; --length) pattern += "aab%%_"[Below(6)];
        return maybe_negated(
            test(name + " NOT LIKE '" + pattern + "'", [=](const Value& it) { return IsLike(it.text, pattern); }));
    }
  }

  std::mt19937 random_;
};

std::vector<std::string> TextsOf(const Row& row) { return {row[0].text, row[1].text, row[2].text}; }

class FilterTest : public testing::TestWithParam<unsigned> {
 protected:
  void SetUp() override {
    catalog_.Call("CreateDatabase", R"({"DatabaseInput": {"Name": "d"}})"_json);
    Json table = R"({"DatabaseName": "d", "TableInput": {"Name": "t"}})"_json;
    for (std::size_t key = 0; key < kKeys; ++key) {
      table.At("TableInput")
          .At("PartitionKeys")
          .Append(Json::Object{{"Name", fmt::format("k{}", key)}, {"Type", generator_.types[key]->name}});
    }
    catalog_.Call("CreateTable", table);
  }

  Json OnTable(std::string_view operation, std::string_view member, Json value) {
    Json request = table_;
    request.Set(member, std::move(value));
    return catalog_.Call(operation, std::move(request));
  }

  void AddRows() {
    Json inputs;
    for (int i = 0; i < 40; ++i) inputs.Append(Reply("Values", TextsOf(rows_.emplace_back(generator_.AnyRow()))));
    OnTable("BatchCreatePartition", "PartitionInputList", inputs);
  }

  void AddIndex(const std::vector<std::size_t>& keys) {
    Json names;
    for (const std::size_t key : keys) {
      if (!generator_.types[key]->can_be_indexed) return;
      names.Append(fmt::format("k{}", key));
    }
    OnTable("CreatePartitionIndex", "PartitionIndex", Json::Object{{"IndexName", names.Dump()}, {"Keys", names}});
  }

  void CheckFilters() {
    for (int i = 0; i < 40; ++i) {
      const Filter filter = generator_.AnyFilter(i % 4);
      std::set<std::vector<std::string>> matching;
      for (const Row& row : rows_) {
        if (filter.on(row) == Truth::kTrue) matching.insert(TextsOf(row));
      }
      Json request = table_;
      request.Set("Expression", filter.text);
      request.Set("MaxResults", 1 + generator_.Below(30));
      std::vector<std::vector<std::string>> found;
      Must(ForEachItem(catalog_.client, "GetPartitions", request, "Partitions", [&](Json& partition) -> Result<> {
        found.push_back(partition["Values"].texts());
        return {};
      }));
      std::ranges::sort(found);
      ASSERT_EQ(found, std::vector(matching.begin(), matching.end())) << filter.text;
    }
  }

 private:
  TestCatalog catalog_;
  Generator generator_{GetParam()};
  Json table_ = R"({"DatabaseName": "d", "TableName": "t"})"_json;
  std::vector<Row> rows_;
};

TEST_P(FilterTest, SelectsWhatANaiveEvaluatorDoes) {
  AddRows();
  CheckFilters();
  AddIndex({1});
  AddIndex({2, 0});
  AddIndex({2, 1, 0});
  AddRows();
  CheckFilters();
}

INSTANTIATE_TEST_SUITE_P(Seeds, FilterTest, testing::Range(0U, 60U));

}  // namespace
}  // namespace limno
