#pragma once

#include "crawl/scan/scan.h"

namespace limno {

// Whether a survey that found no table or partition at a location shows that there is none. It does not if anything
// at, below or above the location went unread. `location` ends in a slash, even if it is a file's.
bool IsKnownToBeGone(const Survey& survey, const std::string& location);

}  // namespace limno
