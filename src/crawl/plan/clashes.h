#pragma once

#include "crawl/describe/inferred_table.h"
#include "crawl/plan/edits.h"

namespace limno {

// Reports the edits that were kept although the data contradicts them. `sources` is for the columns of `merged`.
void ReportClashes(const Json& merged, const Json& inferred, const Sources& sources, InferredTable& table);

// What differs between two definitions of a table, in words, but for the counts.
std::vector<std::string> DescribeChanges(const Json& before, const Json& after);

}  // namespace limno
