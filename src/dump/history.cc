#include "dump/history.h"

#include "catalog/definitions.h"
#include "catalog/partition_indexes.h"
#include "catalog/partition_rows.h"
#include "catalog/table_versions.h"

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
  catalog::Table table = TRY(catalog::ResolveTable(
      session, Json::Object{{"DatabaseName", shown["DatabaseName"]}, {"TableName", shown["Name"]}}));
  if (shown["VersionId"]) {
    const std::int64_t version = TRY(catalog::ParseVersionId(shown["VersionId"].text()));
    if (version < table.version || version > kMaxVersion) {
      return Fail(ErrorKind::kCorruptObject, "the version {} is out of order", version);
    }
    table.version = version;
  }
  Json document = TRY(catalog::Record::ParseStored(table.document));
  CopyHistory(shown, document);
  table.document = document.Dump();
  return catalog::SaveTable(session, table);
}

Result<> Amend(catalog::Session& session, catalog::DefinitionKind kind, const Json& shown,
               const std::function<Result<>(Json&)>& amend) {
  catalog::Definitions definitions(session.store, kind);
  Json stored = TRY(definitions.Get(shown["Name"].text()));
  TRY(amend(stored));
  return definitions.Put(shown["Name"].text(), stored);
}

Result<> RestoreConnection(catalog::Session& session, const Json& shown) {
  return Amend(session, catalog::DefinitionKind::kConnection, shown, [&](Json& stored) -> Result<> {
    CopyHistory(shown, stored.At("Public"));
    if (!stored["Sealed"]) return {};
    Json whole = TRY(catalog::Record::ParseStored(TRY(session.settings.vault->Open(stored["Sealed"].text()))));
    CopyHistory(shown, whole);
    stored.Set("Sealed", TRY(session.settings.vault->Seal(whole.Dump())));
    return {};
  });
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
        if (IsTime(shown["LastCrawl"]["StartTime"])) stored.Set("LastCrawl", shown["LastCrawl"]);
        return Result<>();
      });
    default:
      return {};  // The others have a creation time alone, which Backdating gives them.
  }
}

Result<bool> RestoreStrandedPartition(catalog::Session& session, const glue::Entity& partition,
                                      const Json& creation_time) {
  const catalog::Table table = TRY(catalog::ResolveTable(session, partition.request));
  Json input = partition.request["PartitionInput"];
  catalog::NormalizeStorageDescriptor(input);
  input.Set("CreationTime", IsTime(creation_time) ? creation_time : session.seconds());
  const std::vector<std::string> values = input["Values"].texts();
  TRY(catalog::CheckIndexedValues(table, values));
  const std::string key = catalog::EncodePartitionKey(table.keys, values);
  if (!TRY(session.store.Insert(table.partitions(), key, TRY(catalog::PartitionRows(session, table).Encode(input)))))
    return false;
  TRY(catalog::AddIndexEntries(session, table, key));
  return true;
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
