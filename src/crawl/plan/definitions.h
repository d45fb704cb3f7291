#pragma once

#include "crawl/describe/inferred_table.h"
#include "crawl/plan/policy.h"

namespace limno {

// Glue's TableInput for a table as it was inferred. `marks` are further table parameters.
Json TableDefinition(const InferredTable& table, const std::string& name, const ChangePolicy& policy,
                     const Parameters& marks);

// A storage descriptor without its columns, location and counts.
Json StorageOf(const Classification& layout, const InferredTable& table);

void SetCounts(Json& parameters, const Totals& totals);
bool IsCount(std::string_view parameter);

}  // namespace limno
