#pragma once

#include "crawl/plan/plan.h"

namespace limno::crawl {

// An engine reads a table first and its partitions a moment later, and fails if they are wider than the table was.
// So a table whose copy has been written with wider types gets them ahead of its partitions.
// Nothing if there is no need.
Result<std::optional<TablePlan>> PlanEarlyWidening(Snapshot& snapshot, const PlanContext& context,
                                                   const InferredTable& table, const std::string& name);

}  // namespace limno::crawl
