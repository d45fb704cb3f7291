#include "catalog/tables.h"

#include "base/text.h"
#include "catalog/table_versions.h"
#include "glue/errors.h"
#include "glue/operations.h"
#include "glue/replies.h"

namespace limno::glue {
namespace {

using catalog::StoredTable;
using catalog::Table;

Result<Table> TableInput(Json& request) {
  if (!request["TableInput"]) return Fail(ErrorKind::kInvalidInput, "TableInput is required");
  return Input<Table>(request, "TableInput");
}

Json ShownVersion(catalog::TableVersion version) {
  return With(Reply("Table", Shown(std::move(version.table))), "VersionId", std::to_string(version.version));
}

Result<> DeleteVersion(Session& session, const StoredTable& table, const Json& id) {
  return catalog::DeleteTableVersion(session, table, TRY(catalog::ParseVersionId(id.text())));
}

}  // namespace

Result<StoredTable> TableOf(Session& session, const Json& request) {
  return catalog::ResolveTable(session, request["DatabaseName"].text(), request["TableName"].text());
}

Result<Json> CreateTable(Session& session, Json& request) {
  const auto indexes = TRY(Input<std::vector<catalog::IndexDefinition>>(request, "PartitionIndexes"));
  Table table = TRY(TableInput(request));
  TRY(catalog::CreateTable(session, request["DatabaseName"].text(), std::move(table), indexes));
  return Done();
}

Result<Json> GetTable(Session& session, Json& request) {
  return Reply("Table", Shown(TRY(catalog::GetTable(session, request["DatabaseName"].text(), request["Name"].text()))));
}

Result<Json> GetTables(Session& session, Json& request) {
  if (!ListsOwn(request)) return Reply("TableList", Json::Array{});
  const std::string database = ToLower(request["DatabaseName"].text());
  const std::string& pattern = request["Expression"].text();
  const catalog::PageRequest wanted = TRY(PageRequestOf(request, 100));
  const std::vector<std::string> attributes = request["AttributesToGet"].texts();
  if (!request["AttributesToGet"] || std::ranges::contains(attributes, "DEFAULT")) {
    return PageReply("TableList", TRY(catalog::ListTables(session, database, pattern, wanted)));
  }
  if (!std::ranges::contains(attributes, "NAME")) {
    return Fail(ErrorKind::kInvalidInput, "AttributesToGet must include NAME");
  }

  catalog::Page<Table> briefs;
  if (std::ranges::contains(attributes, "TABLE_TYPE")) {
    const auto page = TRY(catalog::ListTables(session, database, pattern, wanted));
    for (const auto& document : page.items) {
      const Table table = TRY(document.Decode());
      briefs.items.push_back({.name = table.name, .type = table.type, .database = database});
    }
    briefs.next = page.next;
  } else {
    const auto page = TRY(catalog::ListTableNames(session, database, pattern, wanted));
    for (const std::string& name : page.items) briefs.items.push_back({.name = name, .database = database});
    briefs.next = page.next;
  }
  return PageReply("TableList", std::move(briefs));
}

Result<Json> UpdateTable(Session& session, Json& request) {
  Table table = TRY(TableInput(request));
  if (const std::string& name = request["Name"].text(); !name.empty() && !EqualsIgnoringCase(name, table.name)) {
    return Fail(ErrorKind::kInvalidInput, "Table cannot be renamed").Fix("use `limno rename`");
  }
  catalog::TableUpdate update{.archives = !request["SkipArchive"].boolean()};
  if (request["VersionId"]) update.expected_version = TRY(catalog::ParseVersionId(request["VersionId"].text()));
  if (!request["ViewUpdateAction"].text().empty()) {
    update.view_action = TRY(Input<catalog::ViewAction>(request, "ViewUpdateAction"));
  }
  return Done(catalog::UpdateTable(session, request["DatabaseName"].text(), std::move(table), update));
}

Result<Json> DeleteTable(Session& session, Json& request) {
  const auto database = TRY(catalog::ResolveDatabase(session, request["DatabaseName"].text()));
  return Done(catalog::DeleteTable(session, database, request["Name"].text()));
}

Result<Json> BatchDeleteTable(Session& session, Json& request) {
  const auto database = TRY(catalog::ResolveDatabase(session, request["DatabaseName"].text()));
  Json::Array errors;
  for (const Json& name : request["TablesToDelete"].items()) {
    const Result<> deleted = catalog::DeleteTable(session, database, name.text());
    if (!deleted) errors.push_back(With(Reply("ErrorDetail", TRY(EntryError(deleted.error()))), "TableName", name));
  }
  return Reply("Errors", std::move(errors));
}

Result<Json> RenameTable(Session& session, Json& request) {
  const std::string& database = request["DatabaseName"].text();
  const std::string& new_database = request["NewDatabaseName"] ? request["NewDatabaseName"].text() : database;
  return Done(
      catalog::RenameTable(session, database, request["TableName"].text(), new_database, request["NewName"].text()));
}

Result<Json> GetTableVersion(Session& session, Json& request) {
  const StoredTable table = TRY(TableOf(session, request));
  const Json& id = request["VersionId"];
  const std::int64_t version = id ? TRY(catalog::ParseVersionId(id.text())) : table.version;
  return Reply("TableVersion", ShownVersion(TRY(catalog::GetTableVersion(session, table, version))));
}

Result<Json> GetTableVersions(Session& session, Json& request) {
  const StoredTable table = TRY(TableOf(session, request));
  auto page = TRY(catalog::ListTableVersions(session, table, TRY(PageRequestOf(request, 100))));
  catalog::Page<Json> shown{.next = std::move(page.next)};
  for (catalog::TableVersion& version : page.items) shown.items.push_back(ShownVersion(std::move(version)));
  return PageReply("TableVersions", std::move(shown));
}

Result<Json> DeleteTableVersion(Session& session, Json& request) {
  return Done(DeleteVersion(session, TRY(TableOf(session, request)), request["VersionId"]));
}

Result<Json> BatchDeleteTableVersion(Session& session, Json& request) {
  const StoredTable table = TRY(TableOf(session, request));
  Json::Array errors;
  for (const Json& id : request["VersionIds"].items()) {
    const Result<> deleted = DeleteVersion(session, table, id);
    if (deleted) continue;
    Json detail = TRY(EntryError(deleted.error()));
    errors.emplace_back(Json::Object{{"TableName", table.name}, {"VersionId", id}, {"ErrorDetail", std::move(detail)}});
  }
  return Reply("Errors", std::move(errors));
}

}  // namespace limno::glue
