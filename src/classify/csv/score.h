#pragma once

#include "classify/csv/rows.h"

namespace limno::classify::csv {

// How much the rows look like a table, from 0 to 1: the mean over rows of how well each one's width fits times how
// tidy its cells are, times how common the syntax is. Only the order of scores for the same text means anything.
double Score(const Syntax& syntax, const Rows& top);

}  // namespace limno::classify::csv
