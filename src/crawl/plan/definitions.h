#pragma once

#include "crawl/describe/inferred_table.h"
#include "crawl/plan/policy.h"

namespace limno {

// Glue's TableInput for a table as it was inferred. `marks` are further table parameters.
Json TableDefinition(const InferredTable& table, const std::string& name, const ChangePolicy& policy,
                     const Parameters& marks);

// A storage descriptor without its columns, location and counts.
Json StorageOf(const Classification& layout, const InferredTable& table);

// A partition's columns: the table's, but with its own scalar types where its files fix them.
Json PartitionColumns(const Json& table_columns, const Classification& layout);

void SetCounts(Json& parameters, const Totals& totals);
bool IsCount(std::string_view parameter);

}  // namespace limno
