#include "hive/rows.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "base/text.h"

namespace limno::hive {

Result<Rows> Rows::Open(const databases::DatabaseAddress& address) {
  Rows rows;
  rows.reader_ = TRY(databases::OpenSqlReader(address));
  const bool is_postgresql = address.engine == databases::Engine::kPostgresql;
  TRY(rows.Query(
      is_postgresql ? "SELECT relname AS name FROM pg_class WHERE relkind IN ('r', 'p') AND pg_table_is_visible(oid)"
                    : "SELECT upper(table_name) AS name FROM information_schema.tables WHERE table_schema = database()",
      [&](const databases::SqlRow& row) { rows.tables_.emplace(row.text("name")); }));
  if (!rows.Has("DBS") || !rows.Has("TBLS")) {
    return Fail(ErrorKind::kNotFound, "there is no Hive metastore here: the tables DBS and TBLS were not found")
        .About(address.ToString())
        .Fix("give the ConnectionURL of hive-site.xml; in PostgreSQL, name the schema with ?currentSchema=NAME");
  }
  if (is_postgresql) {
    // With stale statistics the planner would scan a whole table for each page.
    TRY(rows.reader_->Execute("SET LOCAL enable_seqscan = off; SET LOCAL max_parallel_workers_per_gather = 0"));
    TRY(rows.Query("SELECT oid FROM pg_largeobject_metadata LIMIT 1",
                   [&](const databases::SqlRow&) { rows.has_large_objects_ = true; }));
  }
  return rows;
}

Result<> Rows::Find(const Lookup& lookup, std::span<const Id> owners, const Visitor& visit) {
  if (owners.empty()) return {};
  std::string sql = fmt::format(R"(SELECT {} FROM "{}" WHERE "{}" IN ({}))", lookup.columns, lookup.table, lookup.owner,
                                fmt::join(owners, ","));
  if (!lookup.order.empty()) sql += fmt::format(R"( ORDER BY "{}", "{}")", lookup.owner, lookup.order);
  return Query(sql, [&](const databases::SqlRow& row) { visit(row.integer(lookup.owner).value_or(0), row); });
}

Result<JsonById> Rows::Lists(std::string_view table, std::string_view owner, std::span<const Id> owners,
                             const std::function<Json(const databases::SqlRow&)>& item) {
  JsonById lists;
  TRY(Find({table, owner, "INTEGER_IDX"}, owners,
           [&](Id id, const databases::SqlRow& row) { lists[id].Append(item(row)); }));
  return lists;
}

Result<JsonById> Rows::Parameters(std::string_view table, std::string_view owner, std::span<const Id> owners) {
  JsonById objects;
  TRY(Find({table, owner, "PARAM_KEY"}, owners, [&](Id id, const databases::SqlRow& row) {
    objects[id].MutableMembers().emplace_back(row.text("PARAM_KEY"), row.text("PARAM_VALUE"));
  }));
  if (!has_large_objects_) return objects;
  for (auto& [id, object] : objects) {
    std::vector<Json*> values;
    for (auto& [name, value] : object.MutableMembers()) values.push_back(&value);
    TRY(ResolveLargeObjects(values));
  }
  return objects;
}

Result<> Rows::ResolveLargeObjects(std::span<Json* const> texts) {
  constexpr std::uint32_t kFirstUserOid = 16384;
  if (!has_large_objects_ || texts.empty()) return {};
  std::vector<std::uint32_t> numbers;
  for (const Json* text : texts) {
    numbers.push_back(text != nullptr ? ParseNumber<std::uint32_t>(text->text()).value_or(0) : 0);
    if (numbers.back() < kFirstUserOid) return {};
  }
  JsonById contents;
  TRY(Query(fmt::format("SELECT oid, convert_from(lo_get(oid), 'UTF8') AS content FROM pg_largeobject_metadata"
                        " WHERE oid IN ({})",
                        fmt::join(numbers, ",")),
            [&](const databases::SqlRow& row) { contents[row.integer("oid").value_or(0)] = row.text("content"); }));
  if (!std::ranges::all_of(numbers, [&](Id number) { return contents.contains(number); })) return {};
  for (std::size_t i = 0; i < texts.size(); ++i) *texts[i] = contents[numbers[i]];
  return {};
}

Json ObjectOf(std::initializer_list<Json::Member> members) {
  Json::Object object;
  std::ranges::copy_if(members, std::back_inserter(object), [](const auto& it) { return !it.second.is_null(); });
  return object;
}

Json TakeValue(JsonById& values, Id id, Json otherwise) {
  const auto value = values.find(id);
  return std::move(value == values.end() ? otherwise : value->second);
}

Json ColumnOf(std::string_view name, std::string_view type, std::string_view comment) {
  return ObjectOf({{"Name", ToLower(name)}, {"Type", Optional(type)}, {"Comment", Optional(comment)}});
}

}  // namespace limno::hive
