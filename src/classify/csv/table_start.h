#pragma once

#include "classify/csv/header_judge.h"
#include "classify/csv/sniffer.h"

namespace limno::classify::csv {

// The first row of a table, below any titles, notes and comments.
struct TableStart {
  std::size_t index = 0;
  Header header = Header::kAbsent;
  HeaderJudge judge;  // It has learnt the table's columns.
};

// The reading must have a row with values, and outlive the result.
TableStart FindTableStart(const Reading& reading);

}  // namespace limno::classify::csv
