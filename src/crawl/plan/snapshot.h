#pragma once

#include <set>

#include "crawl/memory/table_memory.h"

namespace limno::crawl {

struct SeenTable {
  catalog::Table definition;
  std::uint64_t digest = 0;  // By which a change tells that the table is still so.
};

struct SeenPartition {
  catalog::Values values;
  std::string location;
  std::uint64_t digest = 0;
  const catalog::Storage& shared;  // Its descriptor, but for the location and the counts.
};

// One database as a plan reads it, and the crawls' memory. A database that does not exist is empty.
// A local catalog is read at one moment, and without any lock.
class Snapshot {
 public:
  virtual ~Snapshot() = default;

  // Where a resource link was named, this is its target.
  [[nodiscard]] virtual const std::string& database() const = 0;
  virtual catalog::Transaction& memory() = 0;

  // These add the names of the tables whose place is this one, or starts so; perhaps with a few more.
  virtual Result<> FindTablesAt(std::string_view place, std::set<std::string>& names) = 0;
  virtual Result<> FindTablesBelow(std::string_view start, std::set<std::string>& names) = 0;
  virtual Result<std::optional<SeenTable>> FindTable(const std::string& name) = 0;
  virtual Result<TableMemory> Recall(const std::string& table, TableMemory::Extent extent) = 0;

  // Whether one rule can change the columns of all partitions. If not, VisitPartitions does not show them.
  [[nodiscard]] virtual bool shares_columns() const = 0;
  virtual Result<> VisitPartitions(const std::string& table, const std::function<void(SeenPartition)>& visit) = 0;
  // Of those that exist, in any order. At most kPartitionsAtOnce.
  static constexpr std::size_t kPartitionsAtOnce = 100;
  virtual Result<std::vector<catalog::Partition>> GetPartitions(const std::string& table,
                                                                std::span<const catalog::Values> wanted) = 0;
  virtual Result<std::vector<catalog::ColumnStatistics>> StatisticsOf(const catalog::Table& table,
                                                                      const catalog::Values& partition) = 0;
};

}  // namespace limno::crawl
