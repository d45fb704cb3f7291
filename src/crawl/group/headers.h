#pragma once

#include <deque>

#include "crawl/group/tree.h"

namespace limno::crawl {

// Decides, from their siblings, whether the first rows of all-text delimited files are headers, and gives every
// delimited part its reason. The classifications that this makes are kept in `settled`.
void SettleHeaders(std::deque<Node>& nodes, std::deque<classify::Classification>& settled);

}  // namespace limno::crawl
