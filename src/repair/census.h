#pragma once

#include "crawl/scan/scan.h"
#include "repair/plan.h"

namespace limno::repair {

// Gives each file of the plan its `contents`. Most need only their classification. A file is read where that leaves
// open what its values mostly are, or how its numbers and dates are spelled.
Result<> TakeCensus(objects::ObjectStore& objects, Plan& plan, crawl::Progress& progress, unsigned threads);

}  // namespace limno::repair
