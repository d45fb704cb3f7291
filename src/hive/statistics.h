#pragma once

#include "hive/rows.h"

namespace limno::hive {

// For each owner in TAB_COL_STATS or PART_COL_STATS, an object of Glue's ColumnStatistics by column name.
// A member is null where Hive lacks a figure that Glue demands.
Result<JsonById> ReadStatistics(Rows& rows, std::string_view table, std::string_view owner, std::span<const Id> owners);

}  // namespace limno::hive
