#pragma once

#include "catalog/tables.h"

namespace limno::catalog {

// Gives a partition's column statistics to the partition with the values `to`, or drops them if that is null.
Result<> MovePartitionStatistics(Session& session, const Table& table, const Json& from, const Json& to);

// Each serves a table, or a partition if the request has PartitionValues.
Result<Json> GetColumnStatistics(Session& session, Json& request);
Result<Json> UpdateColumnStatistics(Session& session, Json& request);
Result<Json> DeleteColumnStatistics(Session& session, Json& request);

}  // namespace limno::catalog
