#pragma once

#include "catalog/types.h"

namespace limno::crawl {

// What differs between two definitions of a table, in words, but for the counts.
std::vector<std::string> DescribeChanges(const catalog::Table& before, const catalog::Table& after);

}  // namespace limno::crawl
