#pragma once

#include "catalog/session.h"

namespace limno::catalog {

// A URL without the password in its user part or among its parameters.
std::string WithoutPassword(std::string_view url);

Result<Json> CreateConnection(Session& session, Json& request);
Result<Json> GetConnection(Session& session, Json& request);
Result<Json> GetConnections(Session& session, Json& request);
Result<Json> UpdateConnection(Session& session, Json& request);
Result<Json> DeleteConnection(Session& session, Json& request);
Result<Json> BatchDeleteConnection(Session& session, Json& request);

}  // namespace limno::catalog
