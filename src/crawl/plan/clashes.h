#pragma once

#include "crawl/describe/inferred_table.h"
#include "crawl/plan/edits.h"

namespace limno {

// Reports the edits that were kept although the data contradicts them. `sources` is for the columns of `merged`.
void ReportClashes(const Json& merged, const Json& inferred, const Sources& sources, InferredTable& table);

}  // namespace limno
