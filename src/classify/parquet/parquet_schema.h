#pragma once

#include <string_view>

#include "base/result.h"
#include "classify/classification.h"

namespace limno::classify {

// What every file with this encoded schema is.
Result<Classification> DescribeParquetSchema(std::string_view schema);

}  // namespace limno::classify
