#pragma once

#include "catalog/tables.h"

namespace limno::catalog {

// Stores the partitions again if the table's new keys sort differently from `previous_keys`.
Result<> RekeyPartitions(Session& session, Table& table, std::span<const PartitionKey> previous_keys);

Result<Json> CreatePartition(Session& session, Json& request);
Result<Json> BatchCreatePartition(Session& session, Json& request);
Result<Json> UpdatePartition(Session& session, Json& request);
Result<Json> BatchUpdatePartition(Session& session, Json& request);
Result<Json> DeletePartition(Session& session, Json& request);
Result<Json> BatchDeletePartition(Session& session, Json& request);

}  // namespace limno::catalog
