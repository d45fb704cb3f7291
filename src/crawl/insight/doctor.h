#pragma once

#include "crawl/group/group.h"
#include "crawl/scan/scan.h"

namespace limno::crawl {

// What Glue's documented rules would make of a surveyed target: how many tables, which files cause each split, and the
// smallest fix for it; and, beside that, what Limno's own rules make. docs/cli.md describes the document.
Result<Json> Diagnose(const Survey& survey, GroupingOptions options);

}  // namespace limno::crawl
