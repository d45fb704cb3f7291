#pragma once

#include "crawl/describe/column_union.h"
#include "crawl/describe/inferred_table.h"

namespace limno::crawl {

// Gives a table, whose keys and partitions are known, the columns that engines accept and read correctly.
void DeclareColumns(InferredTable& table, const ColumnUnion& columns);

}  // namespace limno::crawl
