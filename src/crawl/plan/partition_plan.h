#pragma once

#include "crawl/plan/partition_descriptors.h"
#include "crawl/plan/plan_builder.h"

namespace limno::crawl {

struct PartitionOutcome {
  std::vector<RememberedPartition> remembered;  // Sorted. It points into the plan and into the table's memory.
  Placement placement;
};

// Adds to the plan the changes of the table's partitions, their counts and their findings.
Result<PartitionOutcome> PlanPartitions(Snapshot& snapshot, PlanBuilder& builder, const InferredTable& table,
                                        const TableState& state);

}  // namespace limno::crawl
