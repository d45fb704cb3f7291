#pragma once

#include "crawl/plan/edits.h"
#include "crawl/plan/sync.h"

namespace limno::crawl {

struct TableState {
  const Json& before;  // Null for a new table.
  const Json& after;
  const Json& base;  // What `after` would be without edits.
  Sources key_sources;
};

// Adds, updates and removes a table's partitions, and counts them in `report`.
Result<> SyncPartitions(const SyncContext& context, InferredTable& table, const TableState& state, TableReport& report);

}  // namespace limno::crawl
