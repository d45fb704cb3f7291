#pragma once

#include "catalog/session.h"

namespace limno::catalog {

Result<Json> SearchTables(Session& session, Json& request);

}  // namespace limno::catalog
