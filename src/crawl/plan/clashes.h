#pragma once

#include "crawl/describe/inferred_table.h"
#include "crawl/plan/edits.h"

namespace limno::crawl {

// Reports the edits that were kept although the data contradicts them. `sources` is for the columns of `merged`.
void ReportClashes(const Json& merged, const Json& inferred, const Sources& sources, InferredTable& table);

// Reports the columns that a person added, in whose places the files now have a column of another name.
// The last crawl inferred `known` columns.
void ReportTakenPlaces(const Json& merged, const Sources& sources, std::size_t known, InferredTable& table);

// Reports the keys that no folder fills and, if a person made the table, those that folders of another name fill.
void ReportKeys(const Json& merged, const Sources& key_sources, bool is_adopted, InferredTable& table);

}  // namespace limno::crawl
