#include "catalog/tables.h"

#include <algorithm>

#include "base/text.h"
#include "catalog/errors.h"
#include "catalog/links.h"
#include "catalog/name_pattern.h"
#include "catalog/paging.h"
#include "catalog/partition_indexes.h"
#include "catalog/partitions.h"
#include "catalog/table_versions.h"
#include "catalog/tags.h"
#include "catalog/trash.h"

namespace limno::catalog {
namespace {

std::vector<PartitionKey> KeysOf(const Json& columns) {
  std::vector<PartitionKey> keys;
  for (const Json& key : columns.items()) keys.emplace_back(key["Name"].text(), key["Type"].text());
  return keys;
}

Result<Table> Decode(const Database& database, std::string_view name, std::string_view row) {
  Record record = TRY(Record::Decode(row));
  const Json& facts = record.facts;
  Table table{.database = database.name,
              .name = std::string(name),
              .shelf = database.tables(),
              .id = facts["Id"].integer(),
              .partitions_id = facts["PartitionsId"].integer(),
              .version = facts["Version"].integer(),
              .location = facts["Location"].text(),
              .keys = KeysOf(facts["Keys"]),
              .target = facts["Target"],
              .document = std::move(record.document)};
  for (const Json& stored : facts["Indexes"].items()) {
    PartitionIndex& index = table.indexes.emplace_back(stored["Name"].text(), stored["Id"].integer());
    index.backfill_errors = stored["Errors"];
    for (const Json& key : stored["Keys"].items()) index.keys.push_back(static_cast<std::size_t>(key.integer()));
  }
  return table;
}

Result<Table> Load(Session& session, const Database& database, std::string_view name) {
  const std::string key = ToLower(name);
  const auto row = TRY(session.store.Get(database.tables(), key));
  if (!row) return Fail(ErrorKind::kNotFound, "Table {} not found.", key);
  return Decode(database, key, *row);
}

// Only one hop is followed, which rules out cycles.
Result<Table> FollowLink(Session& session, const Table& link) {
  const Database database = TRY(ResolveDatabase(session, link.target["DatabaseName"].text()));
  Table target = TRY(Load(session, database, link.target["Name"].text()));
  if (target.target) return Fail(ErrorKind::kNotFound, "The target of the table link {} is a link.", link.name);
  return target;
}

// The table as seen under `database_name`: a link shows its target's definition under its own name.
Result<Json> Render(Session& session, Table table, std::string_view database_name) {
  if (!table.target && table.database == database_name) return Json::Raw(std::move(table.document));
  Json shown = TRY(Record::ParseStored(table.document));
  if (table.target) {
    const Result<Table> target = FollowLink(session, table);
    if (!target && target.error().kind != ErrorKind::kNotFound) return std::unexpected(target.error());
    const Json definition = target ? TRY(Record::ParseStored(target->document)) : Json();
    for (const auto& [name, value] : definition.members()) {
      if (name != "Name" && name != "CreateTime") shown.Set(name, value);
    }
  }
  shown.Set("DatabaseName", database_name);
  return shown;
}

void LowerCaseNames(Json* columns) {
  if (columns == nullptr || !columns->is_array()) return;
  for (Json& column : columns->MutableItems()) {
    const std::string& name = column["Name"].text();
    if (std::ranges::any_of(name, [](char c) { return c != ToLower(c); })) column.Set("Name", ToLower(name));
  }
}

// Gives `table` the definition in `input`, with what Glue adds to it.
void Define(const Session& session, Table& table, Json input, const Json& previous) {
  NormalizeStorageDescriptor(input);
  LowerCaseNames(input.Find("PartitionKeys"));
  table.location = input["StorageDescriptor"]["Location"].text();
  table.keys = KeysOf(input["PartitionKeys"]);
  table.target = input["TargetTable"];
  input.Set("Name", table.name);
  input.Set("DatabaseName", table.database);
  input.Set("CreateTime", previous ? previous["CreateTime"] : session.seconds());
  input.Set("UpdateTime", session.seconds());
  input.SetDefault("Retention", 0);
  input.Set("CreatedBy", previous ? previous["CreatedBy"] : session.caller.arn);
  input.Set("IsRegisteredWithLakeFormation", false);
  input.Set("CatalogId", session.settings.account_id);
  input.Set("VersionId", std::to_string(table.version));
  input.Set("IsMultiDialectView", input["ViewDefinition"].is_object());
  table.document = input.Dump();
}

Result<Json> TakeInput(Json& request) {
  if (!request["TableInput"]) return Fail(ErrorKind::kInvalidInput, "TableInput is required");
  return request.Take("TableInput");
}

// A multi-dialect view is updated one dialect at a time.
Result<> ApplyViewAction(const std::string& action, const Json& previous, Json& input) {
  if (action.empty()) return {};
  if (!previous["ViewDefinition"] || !input["ViewDefinition"]) {
    return Fail(ErrorKind::kInvalidInput, "ViewUpdateAction applies only to views with a ViewDefinition");
  }
  Json::Array all = previous["ViewDefinition"]["Representations"].items();
  for (const Json& given : input["ViewDefinition"]["Representations"].items()) {
    const auto known = std::ranges::find_if(all, [&](const Json& one) { return one["Dialect"] == given["Dialect"]; });
    if (action == "ADD" ? known != all.end() : action != "ADD_OR_REPLACE" && known == all.end()) {
      return Fail(ErrorKind::kInvalidInput, "Cannot {} the view's dialect {}", action, given["Dialect"].text());
    }
    const auto place = known == all.end() ? known : all.erase(known);
    if (action != "DROP") all.insert(place, given);
  }
  input.At("ViewDefinition").Set("Representations", std::move(all));
  return {};
}

Result<> DiscardContents(Transaction& store, const Table& table) {
  for (const Shelf shelf : {table.versions(), table.statistics(), table.templates(), table.partitions()}) {
    TRY(Discard(store, shelf));
  }
  for (const PartitionIndex& index : table.indexes) TRY(Discard(store, index.entries()));
  return {};
}

Result<> Drop(Session& session, const Database& database, std::string_view name) {
  const Table table = TRY(Load(session, database, name));
  TRY(session.store.Erase(table.shelf, table.name));
  TRY(DiscardContents(session.store, table));
  TRY(session.store.EraseRange(kInferredTables, KeyRange::Prefix(InferredTableKey(table.database, table.name))));
  return ReplaceTags(session, fmt::format("table/{}/{}", table.database, table.name), {});
}

}  // namespace

std::string InferredTableKey(std::string_view database, std::string_view table) {
  return ToLower(database) + '\0' + ToLower(table) + '\0';
}

void NormalizeStorageDescriptor(Json& entity) {
  Json* storage = entity.Find("StorageDescriptor");
  if (storage == nullptr) return;
  LowerCaseNames(storage->Find("Columns"));
  storage->SetDefault("Compressed", false);
  storage->SetDefault("NumberOfBuckets", 0);
  storage->SetDefault("SortColumns", Json::Array{});
  storage->SetDefault("StoredAsSubDirectories", false);
}

Result<Table> ResolveTable(Session& session, const Json& request) {
  const Database database = TRY(ResolveDatabase(session, request["DatabaseName"].text()));
  Table table = TRY(Load(session, database, request["TableName"].text()));
  if (table.target) return FollowLink(session, table);
  return table;
}

Result<> SaveTable(Session& session, const Table& table) {
  Json facts = Json::Object{{"Id", table.id},
                            {"PartitionsId", table.partitions_id},
                            {"Version", table.version},
                            {"Location", table.location}};
  facts.Set("Target", table.target);
  for (const PartitionKey& key : table.keys)
    facts.At("Keys").Append(Json::Object{{"Name", key.name}, {"Type", key.type}});
  for (const PartitionIndex& index : table.indexes) {
    facts.At("Indexes").Append(Json::Object{{"Name", index.name},
                                            {"Id", index.id},
                                            {"Keys", Json::Array(index.keys.begin(), index.keys.end())},
                                            {"Errors", index.backfill_errors}});
  }
  return session.store.Put(table.shelf, table.name, Record{std::move(facts), table.document}.Encode());
}

Result<> DropAllTables(Session& session, const Database& database) {
  TRY(session.store.EraseRange(kInferredTables, KeyRange::Prefix(database.name + '\0')));
  TRY(DropTagsBelow(session, "table/" + database.name + "/"));
  return Discard(session.store, database.tables());
}

Result<> DiscardContentsOfTable(Transaction& store, std::string_view row) {
  return DiscardContents(store, TRY(Decode({}, "", row)));
}

Result<Json> CreateTable(Session& session, Json& request) {
  const Database database = TRY(ResolveDatabase(session, request["DatabaseName"].text()));
  Json input = TRY(TakeInput(request));
  if (input["TargetTable"] && !EqualsIgnoringCase(database.name, request["DatabaseName"].text())) {
    return Fail(ErrorKind::kInvalidInput, "A table link cannot be created through a database link");
  }
  Table table{.database = database.name, .name = ToLower(input["Name"].text()), .shelf = database.tables()};
  if (TRY(session.store.Get(table.shelf, table.name))) return Fail(ErrorKind::kAlreadyExists, "Table already exists.");
  table.partitions_id = table.id = TRY(session.store.NextId());
  Define(session, table, std::move(input), {});
  for (const Json& index : request["PartitionIndexes"].items()) TRY(AddPartitionIndex(session, table, index));
  TRY(SaveTable(session, table));
  return Done();
}

Result<Json> GetTable(Session& session, Json& request) {
  const std::string database_name = ToLower(request["DatabaseName"].text());
  const Database database = TRY(ResolveDatabase(session, database_name));
  Table table = TRY(Load(session, database, request["Name"].text()));
  return Reply("Table", TRY(Render(session, std::move(table), database_name)));
}

Result<Json> GetTables(Session& session, Json& request) {
  const std::string database_name = ToLower(request["DatabaseName"].text());
  const Database database = TRY(ResolveDatabase(session, database_name));
  const NameMatcher matches = TRY(CompileNamePattern(request["Expression"].text()));
  const std::vector<std::string> attributes = request["AttributesToGet"].texts();
  const bool whole = !request["AttributesToGet"] || std::ranges::contains(attributes, "DEFAULT");
  if (!whole && !std::ranges::contains(attributes, "NAME")) {
    return Fail(ErrorKind::kInvalidInput, "AttributesToGet must include NAME");
  }
  const auto render = [&](std::string_view name, std::string_view row) -> Result<Json> {
    if (!matches(name)) return Json();
    Json brief = Json::Object{{"Name", name}, {"DatabaseName", database_name}};
    if (!whole && !std::ranges::contains(attributes, "TABLE_TYPE")) return brief;
    Json table = TRY(Render(session, TRY(Decode(database, name, row)), database_name));
    if (whole) return table;
    brief.Set("TableType", TRY(Record::ParseStored(table.Dump())).Take("TableType"));
    return brief;
  };
  return ListPage(session.store, database.tables(), request, "TableList", 100, render, Order::kAscending,
                  RangeOfPattern(request["Expression"].text()));
}

Result<Json> UpdateTable(Session& session, Json& request) {
  const Database database = TRY(ResolveDatabase(session, request["DatabaseName"].text()));
  Json input = TRY(TakeInput(request));
  if (const std::string& name = request["Name"].text();
      !name.empty() && !EqualsIgnoringCase(name, input["Name"].text())) {
    return Fail(ErrorKind::kInvalidInput, "Table cannot be renamed")
        .Fix("create the new table, and delete the old one");
  }
  Table table = TRY(Load(session, database, input["Name"].text()));
  if (input["TargetTable"] && input["TargetTable"] != table.target) {
    return Fail(ErrorKind::kInvalidInput, "A link's target cannot be changed")
        .Fix("delete the table and create it again");
  }
  // A bare link is about the link itself, and must not blank its target.
  if (table.target && (!input["TargetTable"] || input["StorageDescriptor"])) {
    if (!EqualsIgnoringCase(database.name, request["DatabaseName"].text())) {
      return Fail(ErrorKind::kInvalidInput, "A table link cannot be updated through a database link");
    }
    table = TRY(FollowLink(session, table));
    if (input.Take("TargetTable")) KeepUnstatedMembers(TRY(Record::ParseStored(table.document)), input);
  }
  if (request["VersionId"] && TRY(ParseVersionId(request["VersionId"].text())) != table.version) {
    return Fail(ErrorKind::kConflict, "Update table failed due to concurrent modifications.");
  }
  const Json previous = TRY(Record::ParseStored(table.document));
  TRY(ApplyViewAction(request["ViewUpdateAction"].text(), previous, input));
  if (!request["SkipArchive"].boolean()) TRY(ArchiveVersion(session, table));
  const std::vector<PartitionKey> previous_keys = table.keys;
  ++table.version;
  Define(session, table, std::move(input), previous);
  TRY(CheckIndexedKeysKept(table, previous_keys));
  TRY(RekeyPartitions(session, table, previous_keys));
  TRY(SaveTable(session, table));
  return Done();
}

Result<Json> DeleteTable(Session& session, Json& request) {
  TRY(Drop(session, TRY(ResolveDatabase(session, request["DatabaseName"].text())), request["Name"].text()));
  return Done();
}

Result<Json> BatchDeleteTable(Session& session, Json& request) {
  const Database database = TRY(ResolveDatabase(session, request["DatabaseName"].text()));
  Json::Array errors;
  for (const Json& name : request["TablesToDelete"].items()) {
    if (const Result<> dropped = Drop(session, database, name.text()); !dropped) {
      Json detail = TRY(EntryError(dropped.error()));
      errors.emplace_back(Json::Object{{"TableName", name}, {"ErrorDetail", std::move(detail)}});
    }
  }
  return Reply("Errors", std::move(errors));
}

}  // namespace limno::catalog
