#pragma once

#include "catalog/stored_table.h"

namespace limno::catalog {

struct TableVersion {
  std::int64_t version = 0;
  Document<Table> table;
};

Result<std::int64_t> ParseVersionId(std::string_view text);

// Keeps the table's present definition as an earlier version, and lets go of those past the retention setting.
Result<> ArchiveVersion(Session& session, const StoredTable& table);

Result<TableVersion> GetTableVersion(Session& session, const StoredTable& table, std::int64_t version);

// The newest first, which is the present one.
Result<Page<TableVersion>> ListTableVersions(Session& session, const StoredTable& table, const PageRequest& request);

Result<> DeleteTableVersion(Session& session, const StoredTable& table, std::int64_t version);

}  // namespace limno::catalog
