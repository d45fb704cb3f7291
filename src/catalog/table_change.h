#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "catalog/partition_rows.h"

// A change of one table and any number of its partitions that was worked out from an earlier read. Readers see all of
// it or none. It applies only if what it was worked out from is still so; otherwise it fails with kConflict.
namespace limno::catalog {

// The digest of a partition's row, by which a change tells that nobody has written it since.
std::uint64_t DigestOfPartition(std::string_view row);

// With only `after` it adds a partition, with only `before` it removes one, and with both it replaces or moves one.
struct PartitionChange {
  struct Seen {
    Values values;
    std::uint64_t digest = 0;
  };

  std::optional<Seen> before;
  std::optional<Partition> after;
  // Those that an added or moved partition gets, and that a removed or moved one is known to have. Any that were
  // written since stay stored, and are the partition's again if it returns.
  std::vector<ColumnStatistics> statistics;
};

struct TableChange {
  std::string database;
  std::string name;
  std::optional<std::uint64_t> seen;  // The table's digest; nothing for a table that is to be created.
  std::optional<Table> definition;    // Nothing if it stays. Keys may be appended, or all be removed.
  bool archives = true;
  std::vector<IndexDefinition> indexes;  // Of a new table.

  ColumnsChange columns;  // If set, it applies to all partitions before their own changes do.

  // A million changes would take too much memory, so each is made when it is needed.
  std::size_t partition_count = 0;
  std::function<PartitionChange(std::size_t index)> partition;
};

enum class Outcome : std::uint8_t { kApplied, kConflict, kTooLarge };

// Applies a change that takes a short time. With any other outcome nothing was written, so the transaction can go on.
Result<Outcome> ApplySmallChange(Session& session, const TableChange& change);

// Applies any change, through a draft. `also` runs in the transaction that makes it visible, and may fail it.
Result<> ApplyLargeChange(const Catalog& catalog, const TableChange& change,
                          const std::function<Result<>(Session&)>& also);

}  // namespace limno::catalog
