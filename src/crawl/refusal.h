#pragma once

#include "crawl/matching.h"

namespace limno::crawl {

// Why nothing of one database's sources may be written, if there is a reason. It adds the findings that show it.
std::optional<Error> RefusalOf(std::deque<MatchedSource>& sources, const CrawlSettings& settings);

}  // namespace limno::crawl
