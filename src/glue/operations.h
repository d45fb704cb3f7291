#pragma once

#include "catalog/stored_table.h"

// Glue's operations on the catalog. Each decodes its request, calls the catalog and encodes the reply. The request
// already has the shape of Glue's model, and may be consumed.
namespace limno::glue {

using catalog::Session;

// The table of a request's DatabaseName and TableName.
Result<catalog::StoredTable> TableOf(Session& session, const Json& request);

Result<Json> CreateDatabase(Session& session, Json& request);
Result<Json> GetDatabase(Session& session, Json& request);
Result<Json> GetDatabases(Session& session, Json& request);
Result<Json> UpdateDatabase(Session& session, Json& request);
Result<Json> DeleteDatabase(Session& session, Json& request);

Result<Json> CreateTable(Session& session, Json& request);
Result<Json> GetTable(Session& session, Json& request);
Result<Json> GetTables(Session& session, Json& request);
Result<Json> UpdateTable(Session& session, Json& request);
Result<Json> DeleteTable(Session& session, Json& request);
Result<Json> BatchDeleteTable(Session& session, Json& request);
Result<Json> RenameTable(Session& session, Json& request);  // Limno's own.
Result<Json> SearchTables(Session& session, Json& request);

Result<Json> GetTableVersion(Session& session, Json& request);
Result<Json> GetTableVersions(Session& session, Json& request);
Result<Json> DeleteTableVersion(Session& session, Json& request);
Result<Json> BatchDeleteTableVersion(Session& session, Json& request);

Result<Json> CreatePartition(Session& session, Json& request);
Result<Json> BatchCreatePartition(Session& session, Json& request);
Result<Json> GetPartition(Session& session, Json& request);
Result<Json> GetPartitions(Session& session, Json& request);
Result<Json> BatchGetPartition(Session& session, Json& request);
Result<Json> UpdatePartition(Session& session, Json& request);
Result<Json> BatchUpdatePartition(Session& session, Json& request);
Result<Json> DeletePartition(Session& session, Json& request);
Result<Json> BatchDeletePartition(Session& session, Json& request);

// The second way holds up no other writer.
Result<Json> CreatePartitionIndex(Session& session, Json& request);
Result<Json> CreatePartitionIndexInSteps(const catalog::Catalog& catalog, Json& request);
Result<Json> GetPartitionIndexes(Session& session, Json& request);
Result<Json> DeletePartitionIndex(Session& session, Json& request);

// Each serves a table, or a partition if the request has PartitionValues.
Result<Json> GetColumnStatistics(Session& session, Json& request);
Result<Json> UpdateColumnStatistics(Session& session, Json& request);
Result<Json> DeleteColumnStatistics(Session& session, Json& request);

Result<Json> CreateUserDefinedFunction(Session& session, Json& request);
Result<Json> GetUserDefinedFunction(Session& session, Json& request);
Result<Json> GetUserDefinedFunctions(Session& session, Json& request);
Result<Json> UpdateUserDefinedFunction(Session& session, Json& request);
Result<Json> DeleteUserDefinedFunction(Session& session, Json& request);

Result<Json> CreateConnection(Session& session, Json& request);
Result<Json> GetConnection(Session& session, Json& request);
Result<Json> GetConnections(Session& session, Json& request);
Result<Json> UpdateConnection(Session& session, Json& request);
Result<Json> DeleteConnection(Session& session, Json& request);
Result<Json> BatchDeleteConnection(Session& session, Json& request);

Result<Json> TagResource(Session& session, Json& request);
Result<Json> UntagResource(Session& session, Json& request);
Result<Json> GetTags(Session& session, Json& request);

}  // namespace limno::glue
