#pragma once

#include <string>
#include <vector>

#include "base/json.h"

namespace limno::crawl {

// What differs between two definitions of a table, in words, but for the counts.
std::vector<std::string> DescribeChanges(const Json& before, const Json& after);

}  // namespace limno::crawl
