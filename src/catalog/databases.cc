#include "catalog/databases.h"

#include <algorithm>

#include "base/text.h"
#include "catalog/links.h"
#include "catalog/paging.h"
#include "catalog/tables.h"
#include "catalog/tags.h"

namespace limno::catalog {
namespace {

constexpr Shelf kDatabases{Space::kDatabases};

Result<Database> Load(Session& session, std::string_view name) {
  Database database{.name = ToLower(name)};
  auto record = TRY(Record::Find(session.store, kDatabases, database.name));
  if (!record) return Fail(ErrorKind::kNotFound, "Database {} not found.", database.name);
  database.record = *std::move(record);
  return database;
}

// Nothing if the link dangles. Only one hop is followed, which rules out cycles.
Result<std::optional<Database>> Target(Session& session, const Record& link) {
  const std::string name = ToLower(link.facts["Target"].text());
  auto record = TRY(Record::Find(session.store, kDatabases, name));
  if (!record || record->facts["Target"]) return std::nullopt;
  return Database{.name = name, .record = *std::move(record)};
}

Record NewRecord(const Session& session, Json input, std::int64_t id, const Json& create_time) {
  Json facts = Json::Object{{"Id", id}};
  if (input["TargetDatabase"]) facts.Set("Target", input["TargetDatabase"]["DatabaseName"].text());
  input.Set("Name", ToLower(input["Name"].text()));
  input.Set("CreateTime", create_time);
  input.Set("CatalogId", session.settings.account_id);
  input.SetDefault(
      "CreateTableDefaultPermissions",
      Json::Raw(R"([{"Principal":{"DataLakePrincipalIdentifier":"IAM_ALLOWED_PRINCIPALS"},"Permissions":["ALL"]}])"));
  return {.facts = std::move(facts), .document = input.Dump()};
}

// A link shows its target's properties under its own name.
Result<Json> Render(Session& session, Record record) {
  const auto target = record.facts["Target"] ? TRY(Target(session, record)) : std::nullopt;
  if (!target) return Json::Raw(std::move(record.document));
  Json link = TRY(record.Parsed());
  Json shown = TRY(target->record.Parsed());
  for (auto& [name, value] : shown.MutableMembers()) link.SetDefault(name, std::move(value));
  return link;
}

}  // namespace

Result<Database> ResolveDatabase(Session& session, std::string_view name) {
  Database database = TRY(Load(session, name));
  if (!database.record.facts["Target"]) return database;
  auto target = TRY(Target(session, database.record));
  if (!target) return Fail(ErrorKind::kNotFound, "The target of the database link {} not found.", database.name);
  return *std::move(target);
}

Result<Json> ListAcrossDatabases(Session& session, const Json& request, std::string_view only,
                                 Shelf (Database::*shelf)() const, std::string_view list_name,
                                 std::int64_t default_size, const RowRenderer& render) {
  // Names hold no control characters, so a zero byte can separate the two parts of a position.
  const std::string position = TRY(PagePosition(request)).value_or("");
  const std::string last_database = position.substr(0, position.find('\0'));
  Page page(request, default_size);
  const auto list = [&](const Database& database) -> Result<bool> {
    const bool resumes = database.name == last_database && position.size() > last_database.size();
    const KeyRange range = resumes ? KeyRange::After(position.substr(last_database.size() + 1)) : KeyRange{};
    TRY(session.store.Scan((database.*shelf)(), range, Order::kAscending,
                           [&](std::string_view key, std::string_view row) -> Result<bool> {
                             Json item = TRY(render(key, row));
                             return !item || page.Add(database.name + '\0' + std::string(key), std::move(item));
                           }));
    return !page.full();
  };
  if (!only.empty()) {
    TRY(list(TRY(ResolveDatabase(session, only))));
  } else {
    TRY(session.store.Scan(kDatabases, {.from = last_database}, Order::kAscending,
                           [&](std::string_view name, std::string_view row) -> Result<bool> {
                             Record record = TRY(Record::Decode(row));
                             return list({.name = std::string(name), .record = std::move(record)});
                           }));
  }
  return std::move(page).Finish(list_name);
}

Result<Json> CreateDatabase(Session& session, Json& request) {
  const std::string name = ToLower(request["DatabaseInput"]["Name"].text());
  const std::int64_t id = TRY(session.store.NextId());
  const Record record = NewRecord(session, request.Take("DatabaseInput"), id, session.seconds());
  if (!TRY(session.store.Insert(kDatabases, name, record.Encode()))) {
    return Fail(ErrorKind::kAlreadyExists, "Database already exists.");
  }
  TRY(ReplaceTags(session, "database/" + name, request["Tags"]));
  return Done();
}

Result<Json> GetDatabase(Session& session, Json& request) {
  Database database = TRY(Load(session, request["Name"].text()));
  return Reply("Database", TRY(Render(session, std::move(database.record))));
}

Result<Json> GetDatabases(Session& session, Json& request) {
  const std::vector<std::string> attributes = request["AttributesToGet"].texts();
  if (request["AttributesToGet"] && !std::ranges::contains(attributes, "NAME")) {
    return Fail(ErrorKind::kInvalidInput, "AttributesToGet must include NAME");
  }
  return ListPage(session.store, kDatabases, request, "DatabaseList", 100,
                  [&](std::string_view name, std::string_view row) -> Result<Json> {
                    Record record = TRY(Record::Decode(row));
                    if (attributes.empty()) return Render(session, std::move(record));
                    Json brief = Reply("Name", name);
                    if (std::ranges::contains(attributes, "TARGET_DATABASE")) {
                      brief.Set("TargetDatabase", TRY(record.Parsed()).Take("TargetDatabase"));
                    }
                    return brief;
                  });
}

Result<Json> UpdateDatabase(Session& session, Json& request) {
  Database database = TRY(Load(session, request["Name"].text()));
  Json input = request.Take("DatabaseInput");
  if (ToLower(input["Name"].text()) != database.name)
    return Fail(ErrorKind::kInvalidInput, "Database cannot be renamed");
  const Json link = input.Take("TargetDatabase");
  if (link && !EqualsIgnoringCase(link["DatabaseName"].text(), database.record.facts["Target"].text())) {
    return Fail(ErrorKind::kInvalidInput, "A link's target cannot be changed")
        .Fix("delete the database and create it again");
  }
  if (database.record.facts["Target"]) {
    if (link && input.members().size() == 1) return Done();
    database = TRY(ResolveDatabase(session, database.name));
    if (link) KeepUnstatedMembers(TRY(database.record.Parsed()), input);
    input.Set("Name", database.name);
  }
  const Json created = TRY(database.record.Parsed())["CreateTime"];
  const Record record = NewRecord(session, std::move(input), database.record.facts["Id"].integer(), created);
  TRY(session.store.Put(kDatabases, database.name, record.Encode()));
  return Done();
}

Result<Json> DeleteDatabase(Session& session, Json& request) {
  const Database database = TRY(Load(session, request["Name"].text()));
  TRY(DropAllTables(session, database));
  TRY(session.store.EraseRange(database.functions(), {}));
  TRY(session.store.Erase(kDatabases, database.name));
  TRY(ReplaceTags(session, "database/" + database.name, {}));
  TRY(DropTagsBelow(session, "userDefinedFunction/" + database.name + "/"));
  return Done();
}

}  // namespace limno::catalog
