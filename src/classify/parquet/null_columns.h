#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

namespace limno::classify {

// For each column of values, nested ones included, whether the statistics of every row group count only nulls.
// Empty if there are no rows, or the footer cannot be decoded.
std::vector<bool> FindNullLeaves(std::string_view footer);

}  // namespace limno::classify
