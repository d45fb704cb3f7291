#pragma once

#include "catalog/tables.h"

namespace limno::catalog {

Result<std::int64_t> ParseVersionId(std::string_view text);

// Keeps the table's present definition as an earlier version, and lets go of those past the retention setting.
Result<> ArchiveVersion(Session& session, const Table& table);

Result<Json> GetTableVersion(Session& session, Json& request);
Result<Json> GetTableVersions(Session& session, Json& request);
Result<Json> DeleteTableVersion(Session& session, Json& request);
Result<Json> BatchDeleteTableVersion(Session& session, Json& request);

}  // namespace limno::catalog
