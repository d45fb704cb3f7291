#include "dump/import.h"

#include <optional>

#include "catalog/definitions.h"
#include "dump/importer.h"
#include "glue/client/session_client.h"

namespace limno::dump {
namespace {

// The kind of entity that a record defines; nothing for the types that are no entity of their own.
Result<std::optional<glue::EntityKind>> KindOfRecord(const std::string& type) {
  const std::optional<glue::EntityKind> kind =
      type == "TableVersion" ? glue::EntityKind::kTable : glue::EntityKindOf(type);
  if (kind || TableImport::Takes(type) || type == "Stack" || type == "Catalog") return kind;
  return Fail(ErrorKind::kCorruptObject, "there is no type of record {:.100}", type);
}

// Null if this catalog's secret is not the one that sealed it.
Json Unsealed(const Importer& importer, const Json& sealed) {
  if (importer.local == nullptr) return {};
  return importer.local->settings.vault->Open(sealed.text()).and_then(Json::Parse).value_or(Json());
}

Result<> ImportConnection(Importer& importer, const Json& record) {
  const Json whole = record["Sealed"] ? Unsealed(importer, record["Sealed"]) : Json();
  const bool lacks_passwords = !whole && (record["Sealed"] || record["LacksPasswords"].boolean());
  const Json& shown = whole ? whole : record["Entity"];
  const glue::Entity connection = TRY(CheckedEntity(glue::EntityKind::kConnection, shown));
  const Json lookup = Json::Object{{"Name", connection.name()}, {"HidePassword", lacks_passwords}};
  const Json current = TRY(glue::CallIfExists(importer.catalog, "GetConnection", lookup)).Take("Connection");
  Outcome outcome = importer.Judge(connection, current);
  // A stored password is never traded for none.
  if (lacks_passwords && outcome == Outcome::kOverwritten && TRY(connection.Find(importer.catalog)) != current) {
    outcome = Outcome::kLeftOut;
  }
  if (lacks_passwords && outcome == Outcome::kCreated) {
    importer.Remark(fmt::format("Connection {} has no password: {}.", connection.name(),
                                record["Sealed"] ? "it is sealed with the first catalog's secret; set LIMNO_SECRET to "
                                                   "that and import with --overwrite, or save it again"
                                                 : "the dump has none; save it again"));
  }
  TRY(importer.Write(connection, shown, outcome, current));
  return outcome == Outcome::kLeftOut ? Result<>() : importer.AddTags(connection.resource(), record["Tags"]);
}

Result<> RestoreScheduleState(Importer& importer, const glue::Entity& crawler, const Json& wanted) {
  const Json state = TRY(crawler.Find(importer.catalog))["Schedule"]["State"];
  if (!state || (state == "SCHEDULED") == (wanted == "SCHEDULED")) return {};
  TRY(importer.catalog.Call(wanted == "SCHEDULED" ? "StartCrawlerSchedule" : "StopCrawlerSchedule",
                            catalog::Reply("CrawlerName", crawler.name())));
  return {};
}

Result<> ImportEntity(Importer& importer, glue::EntityKind kind, const Json& record) {
  const Json& shown = record["Entity"];
  const glue::Entity entity = TRY(CheckedEntity(kind, shown));
  const Json current = TRY(entity.Find(importer.catalog));
  const Outcome outcome = importer.Judge(entity, current);
  TRY(importer.Write(entity, shown, outcome, current));
  if (outcome == Outcome::kLeftOut) return {};
  if (kind == glue::EntityKind::kCrawler && (outcome == Outcome::kCreated || importer.options.overwrites)) {
    TRY(RestoreScheduleState(importer, entity, shown["Schedule"]["State"]));
  }
  return importer.AddTags(entity.resource(), record["Tags"]);
}

Result<> ImportStack(Importer& importer, Json& record) {
  Json& stack = record.At("Entity");
  // A stack knows its entities by their creation times, which a remote catalog has set anew.
  if (importer.local == nullptr) {
    for (Json& resource : stack.At("Resources").MutableItems()) resource.Take("Created");
  }
  catalog::Definitions stacks(importer.notes, catalog::DefinitionKind::kStack);
  const Outcome outcome = importer.Judge(stack, TRY(stacks.Find(record["Name"].text())));
  importer.Count("Stack", outcome);
  if (outcome == Outcome::kLeftOut || importer.options.is_dry_run) return {};
  return stacks.Put(record["Name"].text(), stack);
}

Result<> ImportRecords(Importer& importer, const ByteSource& source) {
  std::optional<TableImport> table;
  TRY(ReadDump(source, [&](Json& record) -> Result<> {
    ++importer.options.records_done;
    const std::string type = record["Type"].text();
    const std::optional<glue::EntityKind> kind = TRY(KindOfRecord(type));
    if (TableImport::Takes(type)) {
      return table ? table->Add(record) : Fail(ErrorKind::kCorruptObject, "a {} must follow its table", type);
    }
    if (table) TRY(table->Finish());
    table.reset();
    if (!kind) return type == "Stack" ? ImportStack(importer, record) : importer.AddTags("catalog", record["Tags"]);
    if (kind == glue::EntityKind::kConnection) return ImportConnection(importer, record);
    if (kind != glue::EntityKind::kTable) return ImportEntity(importer, *kind, record);
    table.emplace(TRY(TableImport::Begin(importer, std::move(record))));
    return {};
  }));
  return table ? table->Finish() : Result<>();
}

}  // namespace

Result<> CheckDump(const ByteSource& source) {
  return ReadDump(source, [](Json& record) -> Result<> {
    if (const auto kind = TRY(KindOfRecord(record["Type"].text()))) TRY(CheckedEntity(*kind, record["Entity"]));
    return {};
  });
}

Result<ImportReport> ImportDump(glue::Client& catalog, const ImportOptions& options, const ByteSource& source) {
  ImportReport report;
  TRY(glue::ChangeCatalog(catalog, options.is_dry_run,
                          [&](glue::Client& client, catalog::Transaction& notes) -> Result<> {
                            Importer importer{client, notes, glue::LocalSession(client), options,
                                              TRY(glue::Account::Of(client, options.region))};
                            TRY(ImportRecords(importer, source));
                            report = std::move(importer.report);
                            return {};
                          }));
  return report;
}

}  // namespace limno::dump
