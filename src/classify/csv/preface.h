#pragma once

#include "classify/csv/rows.h"

namespace limno::classify::csv {

constexpr std::size_t kRowsOfProof = 5;  // So many rows under a header make it a table, whatever follows.

// Returns the first row below the titles, prose and settings that are plainly no part of the table.
std::size_t SkipPreface(const Rows& top, const Syntax& syntax);

}  // namespace limno::classify::csv
