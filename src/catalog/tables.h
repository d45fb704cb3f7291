#pragma once

#include <vector>

#include "catalog/databases.h"
#include "catalog/partition_key.h"

namespace limno::catalog {

struct PartitionIndex {
  std::string name;
  std::int64_t id = 0;
  std::vector<std::size_t> keys;  // Positions among the table's partition keys.
  Json backfill_errors;           // Set if the index has failed, and holds nothing.

  [[nodiscard]] Shelf entries() const { return {Space::kIndexEntries, id}; }
};

// A stored table, with the facts that rules need decoded.
struct Table {
  std::string database;
  std::string name;
  Shelf shelf{Space::kTables};  // Where the table itself lies.
  std::int64_t id = 0;
  std::int64_t partitions_id = 0;  // Changes when the partitions are stored again under new key types.
  std::int64_t version = 0;
  std::string location;
  std::vector<PartitionKey> keys;
  std::vector<PartitionIndex> indexes;
  Json target;  // Of a resource link.
  std::string document;

  [[nodiscard]] Shelf versions() const { return {Space::kTableVersions, id}; }
  [[nodiscard]] Shelf statistics() const { return {Space::kStatistics, id}; }
  [[nodiscard]] Shelf templates() const { return {Space::kPartitionTemplates, id}; }
  [[nodiscard]] Shelf partitions() const { return {Space::kPartitions, partitions_id}; }
};

// The table that a request's DatabaseName and TableName lead to, through resource links.
Result<Table> ResolveTable(Session& session, const Json& request);
Result<> SaveTable(Session& session, const Table& table);
Result<> DropAllTables(Session& session, const Database& database);
// Discards the partitions, versions and all else that the table in this row owns.
Result<> DiscardContentsOfTable(Transaction& store, std::string_view row);

// Lower-cases column names and fills in the members that engines unbox without a check.
void NormalizeStorageDescriptor(Json& entity);

// Where a crawl keeps what it last inferred for a table. It goes when the table does.
constexpr Shelf kInferredTables{Space::kCrawlMemory};
std::string InferredTableKey(std::string_view database, std::string_view table);

Result<Json> CreateTable(Session& session, Json& request);
Result<Json> GetTable(Session& session, Json& request);
Result<Json> GetTables(Session& session, Json& request);
Result<Json> UpdateTable(Session& session, Json& request);
Result<Json> DeleteTable(Session& session, Json& request);
Result<Json> BatchDeleteTable(Session& session, Json& request);

}  // namespace limno::catalog
