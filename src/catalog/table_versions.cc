#include "catalog/table_versions.h"

#include "base/bytes.h"
#include "base/text.h"
#include "catalog/errors.h"
#include "catalog/paging.h"

namespace limno::catalog {
namespace {

std::string VersionKey(std::int64_t version) { return SortableBytes(static_cast<std::uint64_t>(version)); }

Json Render(std::int64_t version, std::string_view document) {
  return Json::Object{{"Table", Json::Raw(std::string(document))}, {"VersionId", std::to_string(version)}};
}

Failure NoSuchVersion() { return Fail(ErrorKind::kNotFound, "Version not found."); }

Result<> Delete(Session& session, const Table& table, std::string_view id) {
  const std::int64_t version = TRY(ParseVersionId(id));
  if (version == table.version) return Fail(ErrorKind::kInvalidInput, "Cannot delete the current version of a table");
  if (!TRY(session.store.Erase(table.versions(), VersionKey(version)))) return NoSuchVersion();
  return {};
}

}  // namespace

Result<std::int64_t> ParseVersionId(std::string_view text) {
  const auto version = ParseNumber(text);
  if (!version || *version < 0)
    return Fail(ErrorKind::kInvalidInput, "VersionId must be a whole number, not '{}'", text);
  return *version;
}

Result<> ArchiveVersion(Session& session, const Table& table) {
  TRY(session.store.Put(table.versions(), VersionKey(table.version), table.document));
  if (session.settings.kept_table_versions == 0) return {};
  std::int64_t kept = 0;
  KeyRange expired;
  TRY(session.store.Scan(table.versions(), {}, Order::kDescending, [&](std::string_view key, auto) -> Result<bool> {
    expired.end = key;
    return ++kept < session.settings.kept_table_versions;
  }));
  return session.store.EraseRange(table.versions(), expired);
}

Result<Json> GetTableVersion(Session& session, Json& request) {
  const Table table = TRY(ResolveTable(session, request));
  const std::int64_t version = request["VersionId"] ? TRY(ParseVersionId(request["VersionId"].text())) : table.version;
  if (version == table.version) return Reply("TableVersion", Render(version, table.document));
  const auto document = TRY(session.store.Get(table.versions(), VersionKey(version)));
  if (!document) return NoSuchVersion();
  return Reply("TableVersion", Render(version, *document));
}

Result<Json> GetTableVersions(Session& session, Json& request) {
  const Table table = TRY(ResolveTable(session, request));
  const KeyRange older{.end = TRY(PagePosition(request))};
  Page page(request, 100);
  if (!older.end) page.Add(VersionKey(table.version), Render(table.version, table.document));
  TRY(session.store.Scan(table.versions(), older, Order::kDescending,
                         [&](std::string_view key, std::string_view document) -> Result<bool> {
                           return page.Add(key, Render(BigEndian<std::int64_t>(key), document));
                         }));
  return std::move(page).Finish("TableVersions");
}

Result<Json> DeleteTableVersion(Session& session, Json& request) {
  TRY(Delete(session, TRY(ResolveTable(session, request)), request["VersionId"].text()));
  return Done();
}

Result<Json> BatchDeleteTableVersion(Session& session, Json& request) {
  const Table table = TRY(ResolveTable(session, request));
  Json::Array errors;
  for (const Json& id : request["VersionIds"].items()) {
    if (const Result<> deleted = Delete(session, table, id.text()); !deleted) {
      Json detail = TRY(EntryError(deleted.error()));
      errors.emplace_back(
          Json::Object{{"TableName", table.name}, {"VersionId", id}, {"ErrorDetail", std::move(detail)}});
    }
  }
  return Reply("Errors", std::move(errors));
}

}  // namespace limno::catalog
