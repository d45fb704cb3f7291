#pragma once

#include <set>
#include <span>
#include <unordered_map>

#include "base/json.h"
#include "databases/sql_reader.h"

namespace limno::hive {

using Id = std::int64_t;
using JsonById = std::unordered_map<Id, Json>;

// A query for the rows that belong to some owners.
struct Lookup {
  std::string_view table;
  std::string_view owner;  // The column that holds their ids.
  std::string_view order;  // Empty for none.
  std::string_view columns = "*";
};

// The tables of a metastore's database. Everything is looked up for many owners at once, through an index.
class Rows {
 public:
  using Visitor = std::function<void(Id owner, const databases::SqlRow&)>;

  // Fails if the database holds no metastore.
  static Result<Rows> Open(const databases::DatabaseAddress& address);

  // Versions differ in their tables, and a schema that Hive made by itself lacks those it never needed.
  [[nodiscard]] bool Has(std::string_view table) const { return tables_.contains(table); }

  Result<> Query(const std::string& sql, const databases::SqlReader::Visitor& visit) {
    return reader_->Query(sql, visit);
  }
  Result<> Find(const Lookup& lookup, std::span<const Id> owners, const Visitor& visit);

  // An array for each owner, in the order of INTEGER_IDX.
  Result<JsonById> Lists(std::string_view table, std::string_view owner, std::span<const Id> owners,
                         const std::function<Json(const databases::SqlRow&)>& item);
  // An object for each owner, from one of the *_PARAMS tables.
  Result<JsonById> Parameters(std::string_view table, std::string_view owner, std::span<const Id> owners);

  // Some releases keep long text in PostgreSQL as large objects, and only their numbers in the columns. If all of
  // `texts` are such numbers, this puts the text in their place; one by itself could be a count of rows.
  Result<> ResolveLargeObjects(std::span<Json* const> texts);

 private:
  std::unique_ptr<databases::SqlReader> reader_;
  std::set<std::string, std::less<>> tables_;
  bool has_large_objects_ = false;
};

// Null for no text, since Glue's strings may be missing but not empty.
inline Json Optional(std::string_view text) { return text.empty() ? Json() : Json(text); }

// An object of the members that are not null.
Json ObjectOf(std::initializer_list<Json::Member> members);

// Moves the value for `id` out, if there is one.
Json TakeValue(JsonById& values, Id id, Json otherwise = {});

Json ColumnOf(std::string_view name, std::string_view type, std::string_view comment);

}  // namespace limno::hive
