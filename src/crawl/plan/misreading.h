#pragma once

#include "catalog/types.h"
#include "crawl/describe/inferred_table.h"

namespace limno::crawl {

// Reports the files that the table's settings make engines misread: settings that were edited, kept under
// UpdateBehavior LOG, or inherited. A table's parameters override those of every partition.
enum class PartitionSettings : std::uint8_t {
  kOwn,
  kEditedLikeTheTable,  // Those of the table's layout share its SerDe.
  kInherited,
};
void ReportMisreadFiles(const catalog::Table& definition, PartitionSettings settings, const InferredTable& table,
                        FindingList& findings);

}  // namespace limno::crawl
