#pragma once

#include "catalog/tables.h"

namespace limno::catalog {

// The index that a crawler asks for. Unlike others it follows edits of the keys instead of forbidding them.
constexpr std::string_view kCrawlerIndexName = "crawler_partition_index";

// Adds an index, given as Glue's PartitionIndex, and fills it at once. The caller saves the table.
Result<> AddPartitionIndex(Session& session, Table& table, const Json& definition);

// False for a failed index, and for one on leading keys, which the partitions' own order serves.
bool HoldsEntries(const PartitionIndex& index);

// An entry's key is the segments of the indexed values, then the partition's own key.
Result<> AddIndexEntries(Session& session, const Table& table, std::string_view partition_key);
Result<> RemoveIndexEntries(Session& session, const Table& table, std::string_view partition_key);
std::string_view PartitionKeyOfEntry(const PartitionIndex& index, std::string_view entry);

// Glue's rules for a table that has an index.
Result<> CheckIndexedValues(const Table& table, std::span<const std::string> values);
Result<> CheckIndexedKeysKept(Table& table, std::span<const PartitionKey> previous_keys);

Result<Json> CreatePartitionIndex(Session& session, Json& request);
Result<Json> GetPartitionIndexes(Session& session, Json& request);
Result<Json> DeletePartitionIndex(Session& session, Json& request);

}  // namespace limno::catalog
