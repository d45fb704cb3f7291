#include "dump/history.h"

#include "catalog/connections.h"
#include "catalog/definitions.h"
#include "catalog/partitions.h"
#include "catalog/table_versions.h"
#include "crawlers/records.h"

namespace limno::dump {
namespace {

// Clients fail on a reply with a time that is no number, or is past the year 9999.
bool IsTime(const Json& value) {
  return value.is_number() && value.number() >= 0 && value.number() < 253'402'300'800.0;
}

void CopyHistory(const Json& shown, Json& stored) {
  for (const char* name : {"CreateTime", "CreationTime", "UpdateTime", "LastUpdated", "LastUpdatedTime", "Version"}) {
    if (IsTime(shown[name]) && stored[name]) stored.Set(name, shown[name]);
  }
  for (const char* name : {"CreatedBy", "LastUpdatedBy", "VersionId"}) {
    if (shown[name].is_string() && stored[name]) stored.Set(name, shown[name]);
  }
}

Result<> RestoreTable(catalog::Session& session, const Json& shown) {
  constexpr std::int64_t kMaxVersion = std::int64_t{1} << 62;
  catalog::StoredTable table = TRY(catalog::ResolveTable(session, shown["DatabaseName"].text(), shown["Name"].text()));
  if (shown["VersionId"]) {
    const std::int64_t version = TRY(catalog::ParseVersionId(shown["VersionId"].text()));
    if (version < table.version || version > kMaxVersion) {
      return Fail(ErrorKind::kCorruptObject, "the version {} is out of order", version);
    }
    table.version = version;
  }
  Json document = TRY(catalog::ParseStored<Json>(table.document.text));
  CopyHistory(shown, document);
  table.document.text = document.Dump();
  return catalog::SaveTable(session.store, table, table.place);
}

Result<> Amend(catalog::Session& session, catalog::DefinitionKind kind, const Json& shown,
               const std::function<Result<>(Json&)>& amend) {
  catalog::Definitions<Json> definitions(session.store, kind);
  Json stored = TRY(definitions.Get(shown["Name"].text()));
  TRY(amend(stored));
  return definitions.Put(shown["Name"].text(), stored);
}

Result<> RestoreConnection(catalog::Session& session, const Json& shown) {
  Json whole = AsJson(TRY(catalog::GetConnection(session, shown["Name"].text(), catalog::Secrets::kShown)));
  CopyHistory(shown, whole);
  return catalog::SaveConnection(session, TRY(FromJson<catalog::Connection>(std::move(whole))));
}

}  // namespace

Result<> RestoreHistory(catalog::Session& session, glue::EntityKind kind, const Json& shown) {
  switch (kind) {
    case glue::EntityKind::kTable:
      return shown["TargetTable"] ? Result<>() : RestoreTable(session, shown);
    case glue::EntityKind::kConnection:
      return RestoreConnection(session, shown);
    case glue::EntityKind::kClassifier:
      for (const auto& [type, classifier] : shown.members()) {
        TRY(Amend(session, catalog::DefinitionKind::kClassifier, classifier, [&](Json& stored) {
          if (Json* own = stored.Find(type)) CopyHistory(classifier, *own);
          return Result<>();
        }));
      }
      return {};
    case glue::EntityKind::kCrawler:
      return Amend(session, catalog::DefinitionKind::kCrawler, shown, [&](Json& stored) {
        CopyHistory(shown, stored.At("Crawler"));
        if (IsTime(shown["LastCrawl"]["StartTime"]) && FromJson<crawlers::LastCrawl>(shown["LastCrawl"]))
          stored.Set("LastCrawl", shown["LastCrawl"]);
        return Result<>();
      });
    default:
      return {};  // The others have a creation time alone, which Backdating gives them.
  }
}

Result<bool> RestoreStrandedPartition(catalog::Session& session, const glue::Entity& partition,
                                      const Json& creation_time) {
  const Json& request = partition.request;
  const catalog::StoredTable table =
      TRY(catalog::ResolveTable(session, request["DatabaseName"].text(), request["TableName"].text()));
  auto definition = TRY(FromJson<catalog::Partition>(request["PartitionInput"]));
  if (IsTime(creation_time)) definition.creation_time = creation_time.number();
  const Result<> created = TRY(catalog::PartitionWriter::Open(session, table)).Create(std::move(definition));
  if (!created && created.error().kind != ErrorKind::kAlreadyExists) return std::unexpected(created.error());
  return created.has_value();
}

Backdating::Backdating(catalog::Session* session, const Json& shown) : session_(session) {
  if (session_ == nullptr) return;
  present_ = session_->now;
  const Json& time = shown[shown["CreateTime"] ? "CreateTime" : "CreationTime"];
  if (IsTime(time)) session_->now = static_cast<Millis>(time.number()) * kSecond;
}

Backdating::~Backdating() {
  if (session_ != nullptr) session_->now = present_;
}

}  // namespace limno::dump
