#pragma once

#include <vector>

#include "crawl/describe/inferred_table.h"
#include "crawl/describe/layouts.h"
#include "crawl/group/group.h"

namespace limno::crawl {

// Makes one table of a unit, or more where engines could not read it as one.
std::vector<InferredTable> TablesOfUnit(const Unit& unit, const GroupingOptions& options, ColumnSets& sets,
                                        Layouts& layouts);

// What tells its tables from those of other units with the same root. Mostly it is empty.
std::string SourceNameOf(const Unit& unit);

}  // namespace limno::crawl
