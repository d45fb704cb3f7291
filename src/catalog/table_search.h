#pragma once

#include "catalog/session.h"

namespace limno {

Result<Json> SearchTables(Session& session, Json& request);

}  // namespace limno
