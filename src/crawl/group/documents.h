#pragma once

#include <deque>

#include "crawl/group/tree.h"

namespace limno::crawl {

// Decides whether JSON documents that wrap a list are one row or a row a record, in the same way for all that are
// alike. The classifications that this makes are kept in `settled`.
void SettleDocuments(std::deque<Node>& nodes, std::deque<classify::Classification>& settled);

}  // namespace limno::crawl
