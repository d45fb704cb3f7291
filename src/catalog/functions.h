#pragma once

#include "catalog/session.h"

namespace limno::catalog {

Result<Json> CreateUserDefinedFunction(Session& session, Json& request);
Result<Json> GetUserDefinedFunction(Session& session, Json& request);
Result<Json> GetUserDefinedFunctions(Session& session, Json& request);
Result<Json> UpdateUserDefinedFunction(Session& session, Json& request);
Result<Json> DeleteUserDefinedFunction(Session& session, Json& request);

}  // namespace limno::catalog
