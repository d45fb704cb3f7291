#pragma once

#include <string_view>
#include <vector>

#include "base/result.h"
#include "classify/classification.h"

namespace limno::classify {

// What every file with this encoded schema is.
// Columns that have the null type, or that `null_leaves` marks, are listed by index in the setting `null_columns`.
Result<Classification> DescribeParquetSchema(std::string_view schema, const std::vector<bool>& null_leaves = {});

}  // namespace limno::classify
