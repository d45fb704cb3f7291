#pragma once

#include "catalog/tables.h"

namespace limno::catalog {

Failure NoSuchPartition();

Result<Json> GetPartition(Session& session, Json& request);
Result<Json> GetPartitions(Session& session, Json& request);
Result<Json> BatchGetPartition(Session& session, Json& request);

}  // namespace limno::catalog
