#pragma once

#include "catalog/record.h"
#include "catalog/session.h"

namespace limno::catalog {

struct Database {
  std::string name;
  Record record;

  [[nodiscard]] Shelf tables() const { return {Space::kTables, record.facts["Id"].integer()}; }
  [[nodiscard]] Shelf functions() const { return {Space::kFunctions, record.facts["Id"].integer()}; }
};

// The database of this name or, if that is a resource link, its target.
Result<Database> ResolveDatabase(Session& session, std::string_view name);

// One page of what all databases hold, or `only` one, in order of database and name. Links are passed over.
Result<Json> ListAcrossDatabases(Session& session, const Json& request, std::string_view only,
                                 Shelf (Database::*shelf)() const, std::string_view list_name,
                                 std::int64_t default_size,
                                 const std::function<Result<Json>(std::string_view key, std::string_view row)>& render);

Result<Json> CreateDatabase(Session& session, Json& request);
Result<Json> GetDatabase(Session& session, Json& request);
Result<Json> GetDatabases(Session& session, Json& request);
Result<Json> UpdateDatabase(Session& session, Json& request);
Result<Json> DeleteDatabase(Session& session, Json& request);

}  // namespace limno::catalog
