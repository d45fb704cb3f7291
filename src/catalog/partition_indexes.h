#pragma once

#include <span>

#include "catalog/stored_table.h"

namespace limno::catalog {

// The index that a crawler asks for. Unlike others it follows edits of the keys instead of forbidding them.
constexpr std::string_view kCrawlerIndexName = "crawler_partition_index";

// Adds the index and fills it: in this transaction, or in as many short ones as it takes. If a partition's values do
// not fit it, the index is listed as failed.
Result<> CreateIndex(Session& session, std::string_view database, std::string_view table,
                     const IndexDefinition& definition);
Result<> CreateIndex(const Catalog& catalog, std::string_view database, std::string_view table,
                     const IndexDefinition& definition);

Result<> DeleteIndex(Session& session, StoredTable table, std::string_view name);

// An empty index, if the table may have it. It is not added.
Result<PartitionIndex> NewIndex(Session& session, const StoredTable& table, const IndexDefinition& definition);

// False for a failed index, and for one on leading keys, which the partitions' own order serves.
bool HoldsEntries(const PartitionIndex& index);

// An entry's key is the segments of the indexed values, then the partition's own key.
Result<> AddIndexEntries(Transaction& store, const StoredTable& table, std::string_view partition_key);
Result<> RemoveIndexEntries(Transaction& store, const StoredTable& table, std::span<const std::string> partition_keys);
std::string_view PartitionKeyOfEntry(const PartitionIndex& index, std::string_view entry);

// Glue's rules for a table that has an index.
Result<> CheckIndexedValues(const StoredTable& table, const Values& values);
Result<> CheckIndexedKeysKept(StoredTable& table, std::span<const PartitionKey> previous_keys);

}  // namespace limno::catalog
