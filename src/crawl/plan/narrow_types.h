#pragma once

#include "crawl/plan/column_sources.h"
#include "crawl/plan/plan_builder.h"

namespace limno::crawl {

// A person may declare a type that holds less than any which a crawl infers: tinyint, smallint, a decimal, or text of
// some length. No classification tells whether text fits those, so the files are read, each once, and the columns
// that they outgrow are reported. `sources` is for the columns of `merged`.
Result<> CheckNarrowTypes(PlanBuilder& builder, const InferredTable& table, const catalog::Table& merged,
                          const Sources& sources);

}  // namespace limno::crawl
