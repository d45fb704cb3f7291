#include <algorithm>
#include <cstring>
#include <map>

#include "base/bytes.h"
#include "base/text.h"
#include "catalog/databases.h"
#include "glue/operations.h"
#include "glue/replies.h"

namespace limno::glue {
namespace {

constexpr std::int64_t kDefaultPageSize = 1000;

bool IsOnTime(const Json& filter) {
  constexpr std::string_view kTimes[] = {"createtime", "updatetime", "lastaccesstime", "lastanalyzedtime"};
  return filter["Value"] && std::ranges::contains(kTimes, ToLower(filter["Key"].text()));
}

std::optional<double> SecondsOf(std::string_view text) {
  // A large number is milliseconds: no table is from the year 5000.
  if (const auto number = ParseNumber<double>(text)) return *number > 1e11 ? *number / kSecond : *number;
  const auto time = ParseTime(text.substr(0, 19), text.size() > 10 ? "%Y-%m-%dT%H:%M:%S" : "%Y-%m-%d");
  return time.transform([](Millis it) { return static_cast<double>(it) / kSecond; });
}

// Lower-cased words between single blanks, with one at each end, so that whole words are found as substrings.
std::string Words(std::string_view text) {
  std::string words = " ";
  for (const char c : text) {
    if (IsLetter(c) || IsDigit(c) || static_cast<unsigned char>(c) >= 0x80) {
      words += ToLower(c);
    } else if (!words.ends_with(' ')) {
      words += ' ';
    }
  }
  return words.ends_with(' ') ? words : words + ' ';
}

const Json& Field(const Json& table, std::string_view key) {
  for (const auto& [name, value] : table.members()) {
    if (EqualsIgnoringCase(name, key)) return value;
  }
  if (EqualsIgnoringCase(key, "Location")) return table["StorageDescriptor"]["Location"];
  return table["Parameters"][key];
}

bool PassesFilter(const Json& table, const Json& filter) {
  const Json& field = Field(table, filter["Key"].text());
  const std::string& value = filter["Value"].text();
  if (!field || !filter["Value"]) return static_cast<bool>(field);
  if (!IsOnTime(filter)) return Words(field.is_string() ? field.text() : field.Dump()).contains(Words(value));
  const double seconds = SecondsOf(value).value_or(0);
  const std::string& comparator = filter["Comparator"].text();
  if (field.number() == seconds) return comparator.empty() || comparator.ends_with("EQUALS");
  return comparator.starts_with(field.number() < seconds ? "LESS" : "GREATER");
}

class Search {
 public:
  explicit Search(const Json& request)
      : filters_(request["Filters"].items()), text_(ToLower(request["SearchText"].text())) {
    exact_ = text_.size() > 2 && text_.starts_with('"') && text_.ends_with('"');
    if (exact_) text_ = text_.substr(1, text_.size() - 2);
    AppendJsonEscaped(escaped_text_, text_);
  }

  // The table's definition if it is wanted, otherwise null.
  Result<Json> Match(std::string_view row) {
    const std::string_view document = catalog::Record::Split(row).document;
    if (!MayHoldText(document)) return Json();
    Json table = TRY(catalog::ParseStored<Json>(document));
    const bool passes = std::ranges::all_of(filters_, [&](const Json& filter) { return PassesFilter(table, filter); });
    return passes && HoldsText(table) ? table : Json();
  }

 private:
  // Most tables are ruled out without being parsed.
  bool MayHoldText(std::string_view document) {
    if (text_.empty()) return true;
    lower_.resize(document.size());
    std::ranges::transform(document, lower_.begin(), [](char c) { return ToLower(c); });
    return memmem(lower_.data(), lower_.size(), escaped_text_.data(), escaped_text_.size()) != nullptr;
  }

  [[nodiscard]] bool HoldsText(const Json& table) const {
    const auto holds = [this](const Json& text) {
      return exact_ ? EqualsIgnoringCase(text.text(), text_) : ToLower(text.text()).contains(text_);
    };
    const auto in_column = [&](const Json& column) { return holds(column["Name"]) || holds(column["Comment"]); };
    const auto in_parameter = [&](const Json::Member& entry) { return holds(entry.first) || holds(entry.second); };
    return holds(table["Name"]) || holds(table["DatabaseName"]) || holds(table["Description"]) ||
           std::ranges::any_of(table["StorageDescriptor"]["Columns"].items(), in_column) ||
           std::ranges::any_of(table["PartitionKeys"].items(), in_column) ||
           std::ranges::any_of(table["Parameters"].members(), in_parameter);
  }

  const Json::Array& filters_;
  std::string text_;
  std::string escaped_text_;
  std::string lower_;
  bool exact_ = false;
};

// Visits the matches behind a position, for as long as `visit` returns true.
Result<> VisitMatches(Session& session, Search& search, std::string_view after,
                      const std::function<bool(std::string_view position, Json table)>& visit) {
  return catalog::VisitAcrossDatabases(session, "", &catalog::StoredDatabase::tables, after,
                                       [&](std::string_view position, auto, std::string_view row) -> Result<bool> {
                                         Json table = TRY(search.Match(row));
                                         return !table || visit(position, std::move(table));
                                       });
}

// Sorting looks at every match, but keeps only those that may be on this page.
Result<> AddSorted(Session& session, Search& search, const Json& criterion, const catalog::PageRequest& wanted,
                   catalog::PageBuilder<Json>& page) {
  const auto comes_first = [descends = criterion["Sort"].text() == "DESC"](const std::string& a, const std::string& b) {
    return descends ? b < a : a < b;
  };
  std::map<std::string, Json, decltype(comes_first)> best(comes_first);
  TRY(VisitMatches(session, search, "", [&](std::string_view by_name, Json table) {
    const Json& field = Field(table, criterion["FieldName"].text());
    std::string position =
        field.is_number() ? SortableBytes(static_cast<std::uint64_t>(field.integer())) : field.text();
    position.append(1, '\0').append(by_name);
    if (!wanted.position || comes_first(*wanted.position, position)) best.emplace(position, std::move(table));
    if (std::ssize(best) > wanted.size + 1) best.erase(std::prev(best.end()));
    return true;
  }));
  for (auto& [position, table] : best) page.Add(position, std::move(table));
  return {};
}

}  // namespace

Result<Json> SearchTables(Session& session, Json& request) {
  for (const Json& filter : request["Filters"].items()) {
    if (IsOnTime(filter) && !SecondsOf(filter["Value"].text())) {
      return Fail(ErrorKind::kInvalidInput, "The filter value '{}' is not a time", filter["Value"].text())
          .Fix("write seconds since 1970, yyyy-mm-dd or yyyy-mm-ddThh:mm:ss");
    }
  }
  Search search(request);
  const catalog::PageRequest wanted = TRY(PageRequestOf(request, kDefaultPageSize));
  catalog::PageBuilder<Json> page(wanted);
  if (!ListsOwn(request)) return Reply("TableList", Json::Array{});
  if (const Json::Array& criteria = request["SortCriteria"].items(); !criteria.empty()) {
    TRY(AddSorted(session, search, criteria.front(), wanted, page));
  } else {
    const auto add = [&](std::string_view position, Json table) { return page.Add(position, std::move(table)); };
    TRY(VisitMatches(session, search, wanted.position.value_or(""), add));
  }
  return PageReply("TableList", std::move(page).Finish());
}

}  // namespace limno::glue
