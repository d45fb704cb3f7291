#pragma once

#include <vector>

#include "crawl/group/group.h"
#include "crawl/scan/scan.h"

namespace limno::crawl {

// Sorts targets and drops those that repeat another. A target inside another is crawled on its own, and left out of
// the outer one; but one that is only a partition there is dropped, since its table would lose it.
Result<> SeparateTargets(std::vector<Target>& targets, const GroupingOptions& grouping);

// A target's exclusions, as they read from a folder above it.
std::vector<std::string> ExclusionsFrom(std::string_view folder, const Target& target);

}  // namespace limno::crawl
