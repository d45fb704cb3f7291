#pragma once

#include <span>
#include <vector>

#include "crawl/group/column_sets.h"

namespace limno::crawl {

// The column names of one folder tree. One with unrelated files offers several, so that a stray file cannot hide
// what it has in common with its siblings.
using Offers = std::vector<ColumnSet>;

// The siblings that are partitions of one table: a cluster of over 70% of them that shares over 70% of the column
// names that its members have in all. Empty if there is no such cluster of at least two.
std::vector<std::size_t> AgreeingSiblings(std::span<const Offers> siblings);

// Whether any two offers share over 70% of their names.
bool Agree(const Offers& a, const Offers& b);

}  // namespace limno::crawl
