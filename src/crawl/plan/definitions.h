#pragma once

#include <functional>

#include "crawl/describe/inferred_table.h"
#include "crawl/plan/policy.h"

namespace limno::crawl {

// Glue's TableInput for a table as it was inferred. `marks` are further table parameters.
Json TableDefinition(const InferredTable& table, const std::string& name, const ChangePolicy& policy,
                     const Parameters& marks);

// A storage descriptor without its columns, location and counts.
Json StorageOf(const classify::Classification& layout, const InferredTable& table);

// A crawl keeps its parameters twice, as Glue's does: on the table and on its storage descriptor. This edits both.
void EditParameters(Json& table, const std::function<void(Json& parameters)>& edit);

void SetCounts(Json& parameters, const Totals& totals);
bool IsCount(std::string_view parameter);

}  // namespace limno::crawl
