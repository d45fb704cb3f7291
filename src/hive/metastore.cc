#include "hive/metastore.h"

#include <algorithm>

#include "base/text.h"
#include "hive/statistics.h"
#include "hive/storage.h"

namespace limno::hive {
namespace {

// Tables and partitions are stored alike, under other names.
struct Family {
  std::string_view table;
  std::string_view id;
  std::string_view parameters;
  std::string_view statistics;
};

constexpr Family kTables{"TBLS", "TBL_ID", "TABLE_PARAMS", "TAB_COL_STATS"};
constexpr Family kPartitions{"PARTITIONS", "PART_ID", "PARTITION_PARAMS", "PART_COL_STATS"};

constexpr std::pair<std::string_view, std::string_view> kUnmatched[] = {{"GLOBAL_PRIVS", "grants"},
                                                                        {"DB_PRIVS", "grants"},
                                                                        {"TBL_PRIVS", "grants"},
                                                                        {"TBL_COL_PRIVS", "grants"},
                                                                        {"PART_PRIVS", "grants"},
                                                                        {"PART_COL_PRIVS", "grants"},
                                                                        {"ROLES", "roles"},
                                                                        {"IDXS", "indexes"},
                                                                        {"KEY_CONSTRAINTS", "columns of constraints"},
                                                                        {"STORED_PROCS", "stored procedures"},
                                                                        {"PACKAGES", "packages"},
                                                                        {"SCHEDULED_QUERIES", "scheduled queries"},
                                                                        {"DATACONNECTORS", "data connectors"},
                                                                        {"WM_RESOURCEPLAN", "resource plans"}};

Result<std::vector<Id>> ReadIds(Rows& rows, const Family& family, std::string_view owner_column, Id owner) {
  std::vector<Id> ids;
  TRY(rows.Query(fmt::format(R"(SELECT "{}" FROM "{}" WHERE "{}" = {})", family.id, family.table, owner_column, owner),
                 [&](const databases::SqlRow& row) { ids.push_back(row.integer(family.id).value_or(0)); }));
  std::ranges::sort(ids);
  return ids;
}

// `describe` gives the members that are the family's own.
Result<std::vector<Entity>> ReadEntities(Rows& rows, const Family& family, std::span<const Id> ids,
                                         const std::function<Json(Id, const databases::SqlRow&)>& describe) {
  JsonById parameters = TRY(rows.Parameters(family.parameters, family.id, ids));
  JsonById statistics = TRY(ReadStatistics(rows, family.statistics, family.id, ids));
  std::vector<Entity> entities;
  std::vector<Id> storage_ids;
  TRY(rows.Find({family.table, family.id, family.id}, ids, [&](Id id, const databases::SqlRow& row) {
    Json& input = entities.emplace_back(id, describe(id, row), TakeValue(statistics, id)).input;
    input.Set("Parameters", TakeValue(parameters, id, Json::Object{}));
    if (const auto time = row.integer("LAST_ACCESS_TIME").value_or(0); time > 0) input.Set("LastAccessTime", time);
    storage_ids.push_back(row.integer("SD_ID").value_or(-1));
  }));
  JsonById storage = TRY(ReadStorageDescriptors(rows, storage_ids));
  for (std::size_t i = 0; i < entities.size(); ++i) {
    entities[i].input.Set("StorageDescriptor", TakeValue(storage, storage_ids[i]));
  }
  return entities;
}

Json ResourceOf(const databases::SqlRow& row) {
  const std::string_view code = row.text("RESOURCE_TYPE");
  return ObjectOf({{"ResourceType", code == "2"   ? "FILE"
                                    : code == "3" ? "ARCHIVE"
                                                  : "JAR"},
                   {"Uri", Optional(row.text("RESOURCE_URI"))}});
}

}  // namespace

Result<Metastore> Metastore::Open(const databases::DatabaseAddress& address) {
  Metastore metastore(TRY(Rows::Open(address)));
  std::string& version = metastore.schema_version_;
  if (metastore.rows_.Has("VERSION")) {
    TRY(metastore.rows_.Query(R"(SELECT * FROM "VERSION")",
                              [&](const databases::SqlRow& row) { version = row.text("SCHEMA_VERSION"); }));
  }
  constexpr int kNewestMajor = 4;
  if (ParseNumber(std::string_view(version).substr(0, version.find('.'))) > kNewestMajor) {
    return Fail(ErrorKind::kUnsupported, "the metastore's schema has version {}, and Limno knows those up to {}",
                version, kNewestMajor)
        .About(address.ToString());
  }
  return metastore;
}

Result<std::vector<Database>> Metastore::Databases() {
  std::vector<Database> databases;
  std::vector<Id> ids;
  TRY(rows_.Query(R"(SELECT * FROM "DBS" ORDER BY "NAME")", [&](const databases::SqlRow& row) {
    databases.push_back({.id = ids.emplace_back(row.integer("DB_ID").value_or(0)),
                         .input = ObjectOf({{"Name", ToLower(row.text("NAME"))},
                                            {"Description", Optional(row.text("DESC"))},
                                            {"LocationUri", Optional(row.text("DB_LOCATION_URI"))}}),
                         .catalog = std::string(row.text("CTLG_NAME").empty() ? "hive" : row.text("CTLG_NAME")),
                         .is_remote = row.text("TYPE") == "REMOTE",
                         .has_owner = !row.text("OWNER_NAME").empty()});
  }));
  JsonById parameters = TRY(rows_.Parameters("DATABASE_PARAMS", "DB_ID", ids));
  for (Database& it : databases) it.input.Set("Parameters", TakeValue(parameters, it.id, Json::Object{}));
  return databases;
}

Result<std::vector<Entity>> Metastore::Functions(Id database) {
  std::vector<Entity> functions;
  if (!rows_.Has("FUNCS")) return functions;
  std::vector<Id> ids;
  TRY(rows_.Find({"FUNCS", "DB_ID", "FUNC_NAME"}, std::array{database}, [&](Id, const databases::SqlRow& row) {
    functions.emplace_back(ids.emplace_back(row.integer("FUNC_ID").value_or(0)),
                           ObjectOf({{"FunctionName", ToLower(row.text("FUNC_NAME"))},
                                     {"ClassName", Optional(row.text("CLASS_NAME"))},
                                     {"OwnerName", Optional(row.text("OWNER_NAME"))},
                                     {"OwnerType", Optional(row.text("OWNER_TYPE"))}}));
  }));
  JsonById resources = TRY(rows_.Lists("FUNC_RU", "FUNC_ID", ids, ResourceOf));
  for (Entity& it : functions) it.input.Set("ResourceUris", TakeValue(resources, it.id, Json::Array{}));
  return functions;
}

Result<std::vector<Id>> Metastore::TableIds(Id database) { return ReadIds(rows_, kTables, "DB_ID", database); }

Result<std::vector<Entity>> Metastore::Tables(std::span<const Id> ids) {
  JsonById keys = TRY(rows_.Lists("PARTITION_KEYS", "TBL_ID", ids, [](const databases::SqlRow& row) {
    return ColumnOf(row.text("PKEY_NAME"), row.text("PKEY_TYPE"), row.text("PKEY_COMMENT"));
  }));
  std::vector<Entity> tables = TRY(ReadEntities(rows_, kTables, ids, [&](Id id, const databases::SqlRow& row) {
    return ObjectOf({{"Name", ToLower(row.text("TBL_NAME"))},
                     {"TableType", Optional(row.text("TBL_TYPE"))},
                     {"Owner", Optional(row.text("OWNER"))},
                     {"Retention", std::max<std::int64_t>(row.integer("RETENTION").value_or(0), 0)},
                     {"PartitionKeys", TakeValue(keys, id, Json::Array{})},
                     {"ViewOriginalText", Optional(row.text("VIEW_ORIGINAL_TEXT"))},
                     {"ViewExpandedText", Optional(row.text("VIEW_EXPANDED_TEXT"))}});
  }));
  for (Entity& table : tables) {
    for (const std::string_view text : {"ViewOriginalText", "ViewExpandedText"}) {
      TRY(rows_.ResolveLargeObjects(std::array{table.input.Find(text)}));
    }
  }
  return tables;
}

Result<std::vector<Id>> Metastore::PartitionIds(Id table) { return ReadIds(rows_, kPartitions, "TBL_ID", table); }

Result<std::vector<Entity>> Metastore::Partitions(std::span<const Id> ids) {
  JsonById values = TRY(rows_.Lists("PARTITION_KEY_VALS", "PART_ID", ids,
                                    [](const databases::SqlRow& row) { return row.text("PART_KEY_VAL"); }));
  return ReadEntities(rows_, kPartitions, ids, [&](Id id, const databases::SqlRow&) {
    return Json::Object{{"Values", TakeValue(values, id, Json::Array{})}};
  });
}

Result<std::vector<std::pair<std::string_view, std::uint64_t>>> Metastore::CountUnmatched() {
  std::vector<std::pair<std::string_view, std::uint64_t>> counts;
  for (const auto& [table, what] : kUnmatched) {
    if (!rows_.Has(table)) continue;
    TRY(rows_.Query(fmt::format(R"(SELECT count(*) AS total FROM "{}")", table), [&](const databases::SqlRow& row) {
      counts.emplace_back(what, row.integer("total").value_or(0));
    }));
  }
  return counts;
}

}  // namespace limno::hive
