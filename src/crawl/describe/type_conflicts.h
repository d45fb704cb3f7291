#pragma once

#include <functional>
#include <string>

#include "crawl/describe/inferred_table.h"

namespace limno::crawl {

// Calls `visit` for each column, and each nested field under a dotted name, of each part of a table.
// Columns without a name of their own go by the table's name for their position.
void VisitFieldTypes(const InferredTable& table,
                     const std::function<void(const std::string& path, const schema::Type&, const Part&)>& visit);

// Where files disagree on a type so that it falls back to string, names the most common type and the outlying files.
void ReportTypeConflicts(InferredTable& table);

}  // namespace limno::crawl
